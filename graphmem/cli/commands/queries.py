"""`graphmem queries`"""

import json
from dataclasses import asdict
from typing import Any

import click

from graphmem.cli.options import FORMAT, SERVER_OPTIONS, USER, DefaultGroup, open_bare_database
from graphmem.cli.output import Shown, show, table
from graphmem.db.ready_made import named, ready_made


def _names(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    return [name for name in ready_made() if name.startswith(typed)]


_name = click.argument("name", shell_complete=_names)
_values = click.argument("values", nargs=-1, metavar="[KEY=VALUE]...")
_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.group(cls=DefaultGroup)
def queries() -> None:
    """List, run and print the ready-made Cypher queries."""


@queries.command("list")
@_json
def list_queries(as_json: bool) -> None:
    """List them with their parameters."""
    every = ready_made().values()
    rows = [{"name": query.name, "parameters": query.usage, "shows": query.summary} for query in every]
    show(Shown([asdict(query) for query in every], table(rows)), as_json)


@queries.command()
@_name
@_values
@_json
def run(name: str, values: tuple[str, ...], as_json: bool, format: str, user: str, **server: Any) -> None:
    """Run one, as in: graphmem queries run facts_as_of as_of=2025-03-01 --user alice"""
    from graphmem.cli.console.shell import Shell, assignments

    # Bound first, so that a mistake starts no server.
    bound = named(name).bind(assignments(values), {"user": user})
    shell = Shell(open_bare_database(**server), format="json" if as_json else format, parameters={})
    shell.run_ready_made(name, bound)


@queries.command("show")
@_name
@_values
def show_query(name: str, values: tuple[str, ...], user: str) -> None:
    """Print one after a :param line, ready for cypher-shell or Neo4j Browser."""
    from graphmem.cli.console.shell import assignments

    query = named(name)
    blanks = {parameter.name: "" for parameter in query.parameters if not parameter.optional}
    bound = query.bind(assignments(values), blanks | {"user": user})
    literals = ", ".join(f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in bound.items())
    show(Shown(None, f":param {{{literals}}};\n{query.text.rstrip()}"), json=False)


run.params += [FORMAT, USER, *SERVER_OPTIONS]
show_query.params.append(USER)
COMMANDS = [queries]
