"""The prompt."""

from contextlib import suppress
from pathlib import Path

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.filters import is_searching
from prompt_toolkit.history import FileHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.lexers import PygmentsLexer
from prompt_toolkit.styles import Style
from pygments.lexers.graph import CypherLexer

from graphmem.cli.console.completion import CypherCompleter
from graphmem.cli.console.execution import Cancelled
from graphmem.cli.console.script import pieces
from graphmem.cli.console.shell import Exit, Shell
from graphmem.cli.output import printable
from graphmem.local.folders import default_store

_BARE_COMMANDS = ("help", "exit", "quit")
# The terminal's own colours suit both a dark and a light background.
_COLOURS = {
    "prompt": "bold",
    "pygments.keyword": "ansiblue bold",
    "pygments.name.function": "ansicyan",
    "pygments.literal.string": "ansigreen",
    "pygments.literal.number": "ansimagenta",
    "pygments.comment": "ansibrightblack",
}


def converse(shell: Shell) -> None:
    prompt = "write> " if shell.write else "cypher> "
    session: PromptSession[str] = PromptSession(
        [("class:prompt", prompt)],
        multiline=True,
        prompt_continuation="...> ".rjust(len(prompt)),
        history=FileHistory(_history_file(shell)),
        lexer=PygmentsLexer(CypherLexer),
        style=Style.from_dict(_COLOURS),
        include_default_pygments_style=False,
        completer=CypherCompleter(shell),
        complete_in_thread=True,
        complete_while_typing=False,
        key_bindings=_keys(),
    )
    mode = "with writes allowed" if shell.write else "read-only"
    click.echo(printable(f"Connected to {shell.database.connection.address}, {mode}."))
    click.echo("End a statement with a semicolon. Try :queries, or :help.")
    with suppress(EOFError, Exit):
        while True:
            with suppress(KeyboardInterrupt):
                _answer(shell, session.prompt())


def _answer(shell: Shell, typed: str) -> None:
    try:
        shell.run(f":{typed.strip()}" if _is_bare_command(typed) else typed)
    except Cancelled:
        click.echo("\rCancelled.", err=True)
    except KeyboardInterrupt:
        click.echo("\rInterrupted. A statement that had not ended may run on.", err=True)


def _is_bare_command(typed: str) -> bool:
    return typed.strip().removesuffix(";").lower() in _BARE_COMMANDS


def _keys() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter", filter=~is_searching)
    def run_or_go_on(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if _is_bare_command(buffer.text) or all(piece.finished for piece in pieces(buffer.text)):
            buffer.validate_and_handle()
        else:
            buffer.newline()

    return keys


def _history_file(shell: Shell) -> Path:
    """Statements can quote memories, so only their owner may read the file."""
    server = shell.database.connection.server
    file = (server.path if server else default_store()) / "console_history"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.touch(mode=0o600)
    return file
