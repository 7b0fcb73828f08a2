"""One memory system in a process of its own. It takes requests as lines of JSON, and times itself.

This runs in the peers' environment too, so it imports nothing of graphmem's.
"""

import json
import sys
import time
from importlib import import_module
from typing import Any, Protocol

MODEL = "intfloat/e5-small-v2"
DIMENSIONS = 384
QUERY, PASSAGE = "query: ", "passage: "
"""The model needs these prefixes. No peer adds them, so each adapter does."""

Turn = dict[str, Any]


class System(Protocol):
    def clear(self) -> None: ...

    def load(self, turns: list[Turn]) -> None: ...

    def search(self, text: str, k: int) -> list[str]:
        """The ids of the messages behind its best `k` results."""


def spoken(turn: Turn) -> str:
    """With its speaker's name, as graphmem embeds it."""
    return f"{turn['name']}: {turn['content']}" if turn["name"] else str(turn["content"])


def main() -> None:
    answers, sys.stdout = sys.stdout, sys.stderr
    system: System = import_module(f"benchmarks.peers.{sys.argv[1]}").Adapter(**json.loads(input()))
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        start = time.perf_counter()
        result = getattr(system, method)(*arguments)
        print(json.dumps([result, time.perf_counter() - start]), file=answers, flush=True)


if __name__ == "__main__":
    main()
