"""`graphmem server`: start, stop and inspect the local store's Neo4j."""

import json
import shlex
from dataclasses import asdict
from pathlib import Path

import click

from graphmem.local.folders import default_store
from graphmem.local.runtime import RELEASES
from graphmem.local.server import LocalServer, ServerStatus

_path_option = click.option(
    "--path",
    type=click.Path(path_type=Path),
    help="The local store's folder. Default: GRAPHMEM_HOME, else your data folder.",
)


@click.group()
def server() -> None:
    """Start, stop and inspect the local Neo4j server."""


@server.command()
@_path_option
def start(path: Path | None) -> None:
    """Start the server and keep it up, for outside tools, until `server stop`."""
    local = _local_server(path)
    # Starting a store for an outside tool must not upgrade it.
    if (version := local.status().version) in RELEASES:
        local = LocalServer(local.path, version=version)
    local.start()
    click.echo(_describe(local.status(), show_password=False))


@server.command()
@_path_option
def stop(path: Path | None) -> None:
    """Stop the server. The memories stay in the store."""
    local = _local_server(path)
    before = local.status()
    local.stop()
    click.echo(
        f"Stopped the server of {local.path}." if before.running else f"No server runs for {local.path}."
    )
    if before.running and before.clients:
        click.echo(f"Clients still attached: {before.clients}. They will start it again when they need it.")


@server.command()
@_path_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--show-password", is_flag=True, help="Print the password too.")
def status(path: Path | None, as_json: bool, show_password: bool) -> None:
    """Say whether the server runs, and how to connect to it."""
    found = _local_server(path).status()
    if as_json:
        fields = {name: value for name, value in asdict(found).items() if show_password or name != "password"}
        click.echo(json.dumps(fields, indent=2, default=str))
    else:
        click.echo(_describe(found, show_password=show_password))


@server.command()
@_path_option
def compact(path: Path | None) -> None:
    """Rebuild the store from its live nodes, so that deleted text leaves its files. Clients wait."""
    from graphmem.lifecycle.compaction import compact

    folder = _local_server(path).path
    click.echo(f"Rebuilding {folder}. It is safe to interrupt this.", err=True)
    nodes, links = compact(folder)
    click.echo(f"Rebuilt with {nodes:,} nodes and {links:,} relationships.")


def _local_server(path: Path | None) -> LocalServer:
    return LocalServer(path or click.get_current_context().find_root().params.get("path") or default_store())


def _describe(status: ServerStatus, *, show_password: bool) -> str:
    if status.uri is None:
        return f"Not running: {status.path} holds no store yet. `graphmem server start` makes one."
    if not status.running:
        headline = "Not running. Start it with `graphmem server start`."
    elif not status.answers:
        headline = (
            f"Not answering: process {status.pid} is starting or frozen. `graphmem server stop` ends it."
        )
    elif status.kept:
        headline = f"Running as process {status.pid}, until `graphmem server stop`."
    else:
        headline = (
            f"Running as process {status.pid}, until it is left idle. `graphmem server start` keeps it up."
        )
    hidden = f"kept in {status.password_file} (`graphmem server status --show-password` prints it)"
    rows: dict[str, object] = {
        "Store": status.path,
        "Neo4j": status.version,
        "Clients": status.clients,
        "URI": status.uri,
        "Username": status.username,
        "Password": status.password if show_password else hidden,
        "Log": status.log_file,
    }
    if status.running:
        rows["Console"] = f"graphmem console --path {shlex.quote(str(status.path))}"
        rows["Shell"] = f"cypher-shell -a {status.uri} -u {status.username}"
        rows["Browser"] = (
            "in Neo4j Browser or Neo4j Desktop, connect with the URI, username and password above"
        )
        rows["Queries"] = (
            "`graphmem queries` lists some, and `graphmem queries show NAME` prints one to paste"
        )
    return "\n".join([headline, *(f"  {name:<9} {value}" for name, value in rows.items())])


COMMANDS = [server]
