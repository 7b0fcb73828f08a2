"""The console's state, and what it does with a statement or a command."""

import re
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import click

from graphmem.cli.console.execution import Answer, Execution
from graphmem.cli.console.formats import FORMATS, Rows, plan_rows
from graphmem.cli.console.problems import described
from graphmem.cli.console.schema import Schema
from graphmem.cli.console.script import Piece, pieces
from graphmem.cli.output import printable
from graphmem.core.errors import GraphMemError, InvalidInput
from graphmem.db.database import Database
from graphmem.db.ready_made import named, ready_made

_TABLE_ROWS = 200
_ONE_PARAMETER = re.compile(r"\$?(\w+|`[^`]+`)\s*(?:=>|=|:)\s*(.+)", re.DOTALL)


class Exit(Exception):
    """The user has asked to leave."""


def assignments(words: Iterable[str]) -> dict[str, str]:
    found = {}
    for word in words:
        name, equals, found[name] = word.partition("=")
        if not (name and equals):
            raise InvalidInput(f"{word!r:.60} is not of the form NAME=VALUE.")
    return found


class Shell:
    def __init__(
        self,
        database: Database,
        *,
        format: str,
        parameters: Mapping[str, Any],
        write: bool = False,
        timeout: float | None = None,
        interactive: bool = False,
    ) -> None:
        self.database = database
        self.schema = Schema(database)
        self.parameters = dict(parameters)
        self.write = write
        self._format = format
        self._timeout = timeout
        self._interactive = interactive
        self._table_rows = _TABLE_ROWS if interactive else None

    def run(self, source: str) -> bool:
        """Whether all went well. With writes allowed, nothing runs after an error: it may build on it."""
        sound = True
        for piece in pieces(source):
            try:
                self._run_piece(piece)
            except Exit:
                if self._interactive:
                    raise
                break
            except GraphMemError as error:
                click.secho(described(error, piece, in_script=not self._interactive), err=True, fg="red")
                sound = False
                if self.write:
                    break
        return sound

    def run_ready_made(self, name: str, given: Mapping[str, Any]) -> None:
        query = named(name)
        values = query.bind(given, self.parameters)
        answer = self._execute(query.text, values, self._most_rows())
        # Its warnings would only say that this store has nothing of some kind yet.
        self._show(answer)
        if not answer.rows and "user" in values:
            _note(f"That was for the user {values['user']!r}.")

    def _run_piece(self, piece: Piece) -> None:
        if piece.is_command:
            name, rest = [*piece.text.split(maxsplit=1), ""][:2]
            if not (command := COMMANDS.get(name.lower().replace(":quit", ":exit"))):
                raise InvalidInput(f"There is no command {name:.40}. :help lists them.")
            if rest and not command.arguments:
                raise InvalidInput(f"{name} takes no argument.")
            command.run(self, rest.strip())
            return
        answer = self._execute(piece.text, self.parameters, self._most_rows())
        self._show(answer)
        for status in answer.summary.gql_status_objects:
            if status.is_notification:
                _note(f"Warning: {status.status_description.removeprefix('warn: ')}")
        self.schema.forget()

    def _most_rows(self) -> int | None:
        return self._table_rows if self._format == "table" else None

    def _execute(self, query: str, parameters: Mapping[str, Any], most_rows: int | None = None) -> Answer:
        execution = Execution(self.database, write=self.write, timeout=self._timeout)
        return execution.run(query, parameters, most_rows)

    def _show(self, answer: Answer) -> None:
        summary, count = answer.summary, len(answer.rows)
        has_rows = answer.columns and (summary.profile or not summary.plan)
        if has_rows:
            self._print(answer.columns, answer.rows)
        if plan := summary.profile or summary.plan:
            self._print(*plan_rows(plan, profiled=bool(summary.profile)))
        notes = [
            f"{name.replace('_', ' ')}: {number}"
            for name, number in vars(summary.counters).items()
            if type(number) is int and number
        ]
        if answer.has_more:
            notes.insert(0, f"the first {count:,} rows (:limit shows more)")
        elif has_rows and (self._interactive or (self._format == "table" and not count)):
            notes.insert(0, "1 row" if count == 1 else f"{count:,} rows")
        if self._interactive:
            notes.append(f"{answer.seconds * 1000:,.0f} ms")
        if notes:
            _note(", ".join(notes))

    def _print(self, columns: Sequence[str], rows: Rows) -> None:
        if text := FORMATS[self._format](columns, rows):
            click.echo(text)

    def _help(self, _: str) -> None:
        for name, command in COMMANDS.items():
            click.echo(f"  {name + ' ' + command.arguments:<28}{command.help}")
        click.echo(
            "Enter runs a statement that ends in a semicolon, and Alt-Enter any other.\n"
            "Tab completes, Up and Ctrl-R recall the history, Ctrl-C cancels, Ctrl-D leaves."
        )

    def _list_queries(self, _: str) -> None:
        rows = [(query.name, query.usage, query.summary) for query in ready_made().values()]
        self._print(["name", "parameters", "shows"], rows)

    def _run_query(self, rest: str) -> None:
        try:
            name, *words = shlex.split(rest) or [""]
        except ValueError as error:
            raise InvalidInput(f'{error}. Quote a value as in to="Nuri Bank".') from None
        self.run_ready_made(name, assignments(words))

    def _show_query(self, name: str) -> None:
        click.echo(named(name).text, nl=False)

    def _set_parameter(self, rest: str) -> None:
        if one := _ONE_PARAMETER.fullmatch(rest):
            rest = f"{{{one[1]}: {one[2]}\n}}"
        elif not rest.startswith("{"):
            raise InvalidInput("Write :param name => 'value', or :param {a: 1, b: 2}.")
        values = self._execute(f"RETURN {rest}\nAS parameters", self.parameters).rows
        if len(values) != 1 or not isinstance(values[0][0], dict):
            raise InvalidInput("That is not a map. Write :param {a: 1, b: 2}.")
        self.parameters |= values[0][0]

    def _list_parameters(self, rest: str) -> None:
        if rest == "clear":
            self.parameters.clear()
        elif rest:
            self._set_parameter(rest)
        else:
            self._print(["name", "value"], sorted(self.parameters.items()))

    def _set_format(self, name: str) -> None:
        if name.lower() not in FORMATS:
            raise InvalidInput(f"Write :format and one of {', '.join(FORMATS)}.")
        self._format = name.lower()

    def _set_limit(self, number: str) -> None:
        if not re.fullmatch(r"[0-9]{1,9}", number):
            raise InvalidInput("Write :limit and a number of rows, or 0 for all.")
        self._table_rows = int(number) or None

    def _show_schema(self, label: str) -> None:
        self.schema.forget()
        if label:
            self._print(["property"], [[key] for key in self.schema.keys_of(label.removeprefix(":"))])
        else:
            names = self.schema.names()
            self._print(["labels", "relationships"], [(names.labels, names.types)])

    def _exit(self, _: str) -> None:
        raise Exit


def _note(text: str) -> None:
    click.secho(printable(text), err=True, dim=True)


class Command(NamedTuple):
    arguments: str
    help: str
    run: Callable[[Shell, str], None]


COMMANDS = {
    ":queries": Command("", "List the ready-made queries", Shell._list_queries),
    ":run": Command("NAME [KEY=VALUE ...]", "Run one", Shell._run_query),
    ":show": Command("NAME", "Print its Cypher", Shell._show_query),
    ":param": Command(
        "KEY => EXPRESSION", "Set $KEY; or set several with {a: 1, b: 2}", Shell._set_parameter
    ),
    ":params": Command("[clear]", "List the parameters, or clear them", Shell._list_parameters),
    ":format": Command("table|json|csv", "Choose the output", Shell._set_format),
    ":limit": Command("ROWS", "The most rows that a table shows; 0 is all", Shell._set_limit),
    ":schema": Command("[LABEL]", "List labels and types, or a label's properties", Shell._show_schema),
    ":help": Command("", "Print this", Shell._help),
    ":exit": Command("", "Leave", Shell._exit),
}
