"""`graphmem serve`"""

from datetime import timedelta
from typing import Any

import click

from graphmem.cli.options import STORE_OPTIONS, open_memory

_LINK_LASTS = timedelta(days=1)


@click.command(params=list(STORE_OPTIONS))
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True)
@click.option(
    "--rate-limit", type=int, default=12_000, show_default=True, help="Requests a minute for each key."
)
@click.option("--link/--no-link", default=True, help="Print a link that signs the operator in for a day.")
def serve(host: str, port: int, rate_limit: int, link: bool, **store: Any) -> None:
    """Serve the HTTP API, MCP and the web console."""
    from graphmem import server
    from graphmem.api.facade import backend_of
    from graphmem.mcp import Keys

    memory = open_memory(**store)
    memory.warm_up()

    def announce(url: str) -> None:
        end = backend_of(memory).now() + _LINK_LASTS
        key = (
            f"#key={Keys(memory).create_operator(name='sign-in link', expires_at=end).secret}" if link else ""
        )
        click.echo(f"Console  {url}/{key}\nAPI      {url}/docs\nMCP      {url}/mcp")

    server.serve(memory, host=host, port=port, rate_limit=rate_limit, on_listening=announce)


COMMANDS = [serve]
