"""`graphmem console`"""

import sys
from typing import Any

import click

from graphmem.cli.options import FORMAT, JSON, SERVER_OPTIONS, USER, open_bare_database


@click.command()
@click.option("--write", is_flag=True, help="Allow writes. They bypass graphmem's own rules.")
@click.option("--params", type=JSON, default="{}", help='Parameters, such as \'{"name": "Busan"}\'.')
@click.option(
    "--timeout", type=click.FloatRange(0, min_open=True), metavar="SECONDS", help="For each statement."
)
def console(write: bool, params: Any, timeout: float | None, format: str, user: str, **server: Any) -> None:
    """Type Cypher at a prompt, or pipe a script in. It reads every user's memory; --user sets $user."""
    if not isinstance(params, dict):
        raise click.BadParameter("it must be a JSON object of names and values.", param_hint="--params")
    database = open_bare_database(**server)
    from graphmem.cli.console.script import decoded
    from graphmem.cli.console.shell import Shell

    script = None if sys.stdin.isatty() else decoded(sys.stdin.buffer.read())
    shell = Shell(
        database,
        format=format,
        parameters={"user": user} | params,
        write=write,
        timeout=timeout,
        interactive=script is None,
    )
    if script is None:
        from graphmem.cli.console.terminal import converse

        converse(shell)
    elif not shell.run(script):
        click.get_current_context().exit(1)


console.params += [FORMAT, USER, *SERVER_OPTIONS]
COMMANDS = [console]
