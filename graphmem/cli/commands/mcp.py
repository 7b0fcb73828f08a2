"""`graphmem mcp`: the memory tools for MCP clients, and the keys to them."""

import json
import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from graphmem.cli.options import (
    STORE_OPTIONS,
    USER,
    DefaultGroup,
    open_memory,
    opened,
    store_command,
    store_options,
)
from graphmem.cli.output import Shown, table
from graphmem.core.errors import SetupError
from graphmem.local.folders import default_store

if TYPE_CHECKING:
    from graphmem import GraphMemory
    from graphmem.mcp.keys import Keys

_PASSED_ON = re.compile(r"NEO4J_|GRAPHMEM_|(?:HF_HOME|HF_ENDPOINT|JAVA_HOME|XDG_CACHE_HOME|SSL_CERT_FILE)$")
_SHARED = click.option("--shared", multiple=True, help="A shared space that may be read.")
_WRITABLE = click.option("--writable", multiple=True, help="A shared space that may be written to as well.")


@click.group(cls=DefaultGroup)
def mcp() -> None:
    """Serve memory to MCP clients. With no subcommand, `serve`."""


@mcp.command(params=list(STORE_OPTIONS))
@click.option(
    "--user", "-u", envvar="GRAPHMEM_USER", default="default", show_default=True, help="Whose memory."
)
@click.option("--project", help="Open only this project.")
@_SHARED
@_WRITABLE
@click.option("--http", is_flag=True, help="Serve streamable HTTP. Each request's key chooses the user.")
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True)
def serve(
    user: str,
    project: str | None,
    shared: list[str],
    writable: list[str],
    http: bool,
    host: str,
    port: int,
    **store: Any,
) -> None:
    """Serve one user on standard input and output, or the holders of keys over HTTP."""
    from graphmem.mcp import serve_http, serve_stdio

    for name in ("user", "project", "shared", "writable") if http else ("host", "port"):
        if click.get_current_context().get_parameter_source(name) is ParameterSource.COMMANDLINE:
            fix = "Set it on a key: graphmem mcp keys create." if http else "Add --http."
            raise click.UsageError(f"--{name} does not apply to {'HTTP' if http else 'stdio'}. {fix}")
    if http:
        memory = open_memory(**store)
        memory.warm_up()
        serve_http(
            memory, host=host, port=port, on_listening=lambda url: click.echo(f"Serving {url}", err=True)
        )
    else:
        given, context = store_options(store), click.get_current_context()

        def open_store() -> "GraphMemory":
            try:
                return context.with_resource(opened(given))
            except click.ClickException as error:
                raise SetupError(error.format_message()) from error

        serve_stdio(open_store, user, project=project, shared=shared, writable=writable)


@mcp.command(params=[USER, *STORE_OPTIONS])
@click.option("--project", help="Open only this project.")
@_SHARED
@_WRITABLE
def config(**options: Any) -> None:
    """Print the entry for an MCP client's settings. It holds NEO4J_PASSWORD if that is set."""
    given = store_options(options)
    if not (given.get("uri") or os.environ.get("NEO4J_URI")) or "path" in given:
        given["path"] = given.get("path", default_store()).expanduser().resolve()
    if "embedder" in given and Path(given["embedder"]).exists():
        given["embedder"] = Path(given["embedder"]).resolve()
    arguments = [
        part
        for name, value in given.items()
        for each in (value if isinstance(value, list | tuple) else [value])
        for part in (f"--{name.replace('_', '-')}", str(each))
    ]
    # A client starts it with few variables, and without this environment on its PATH.
    entry = {
        "command": sys.executable,
        "args": ["-m", "graphmem.cli", "mcp", *arguments],
        "env": {name: value for name, value in os.environ.items() if _PASSED_ON.match(name)},
    }
    click.echo(json.dumps({"mcpServers": {"graphmem": entry}}, indent=2, ensure_ascii=False))


@mcp.group(cls=DefaultGroup)
def keys() -> None:
    """List, create and revoke the keys of the HTTP server."""


@store_command(keys, "list")
@click.option("--user", "-u", help="Only this user's.")
def list_keys(memory: "GraphMemory", user: str | None) -> Shown:
    """List the keys, without their secrets."""
    found = _keys(memory).list(user)
    return Shown(found, table([key.model_dump() for key in found]) if found else "No keys.")


@store_command(keys)
@click.option("--user", "-u", help="Whose memory it opens.")
@click.option("--operator", is_flag=True, help="It opens every memory, over HTTP.")
@click.option("--read-only", is_flag=True)
@click.option("--project", help="Open only this project.")
@_SHARED
@_WRITABLE
@click.option("--name", help="A note on what the key is for.")
def create(memory: "GraphMemory", user: str | None, operator: bool, **options: Any) -> Shown:
    """Create a key, and print its secret. That is shown only once."""
    if operator == (user is not None) or (
        operator and any(options[name] for name in ("project", "shared", "writable"))
    ):
        raise click.UsageError("Give either --user, with what it opens, or --operator.")
    if user is None:
        key = _keys(memory).create_operator(name=options["name"], read_only=options["read_only"])
    else:
        key = _keys(memory).create(user, **options)
    return Shown(key, key.secret)


@store_command(keys)
@click.argument("id")
def revoke(memory: "GraphMemory", id: str) -> Shown:
    """Revoke the key with this ID or secret, on running servers too."""
    key = _keys(memory).revoke(id)
    return Shown(key, f"Revoked {key.id}.")


def _keys(memory: "GraphMemory") -> "Keys":
    from graphmem.mcp.keys import Keys

    return Keys(memory)


COMMANDS = [mcp, keys]
