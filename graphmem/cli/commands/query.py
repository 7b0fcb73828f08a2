"""`graphmem cypher`"""

from typing import TYPE_CHECKING, Any

import click

from graphmem.cli.options import JSON, store_command
from graphmem.cli.output import Shown, table

if TYPE_CHECKING:
    from graphmem import GraphMemory


@store_command()
@click.argument("query")
@click.option("--params", type=JSON, help='Parameters, such as \'{"name": "Busan"}\'.')
@click.option("--timeout", type=float, help="In seconds.")
def cypher(memory: "GraphMemory", query: str, params: Any, timeout: float | None) -> Shown:
    """Run a read-only QUERY over the whole database."""
    rows = memory.cypher(query, params, timeout=timeout)
    return Shown(rows, table(rows) if rows else "No rows.")


COMMANDS = [cypher]
