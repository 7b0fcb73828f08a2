"""The time from starting `graphmem mcp` on a stopped store to its answers."""

import asyncio
import json
import sys
import time
from pathlib import Path

from mcp import Client, StdioServerParameters

from benchmarks.harness import parser, temporary_folder
from graphmem import GraphMemory


async def start(path: Path) -> None:
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "graphmem.cli", "mcp", "--path", str(path)]
    )
    began = time.monotonic()
    async with Client(command, mode="legacy") as client:
        initialized = time.monotonic() - began
        tools = (await client.list_tools()).tools
        listed = time.monotonic() - began
        await client.call_tool("read_context", {})
        size = len(
            json.dumps(
                [[each.name, each.description, each.input_schema] for each in tools], separators=(",", ":")
            )
        )
        print(
            f"initialize {initialized:.1f} s, tools/list {listed:.1f} s ({size:,} bytes),",
            f"a call {time.monotonic() - began:.1f} s",
        )


def main() -> None:
    parser(__doc__, data=False).parse_args()
    with temporary_folder() as folder:
        for _ in range(3):
            GraphMemory(path=folder).close(stop_server=True)
            asyncio.run(start(folder))
        GraphMemory(path=folder).close(stop_server=True)


if __name__ == "__main__":
    main()
