"""Does `lookup` find exactly the repeated tool calls, and does it stay quick as the ledger grows?

The runs are tau-bench's airline trajectories (Yao et al., MIT).
"""

import json
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.harness import FastEmbedder, NoExtraction, interleaved, p50, parser, temporary_store
from graphmem import UserMemory

_SMALL = 1000
_LOOKUPS = 500


class CountingEmbedder(FastEmbedder):
    calls = 0

    def embed_query(self, text: str) -> list[float]:
        self.calls += 1
        return super().embed_query(text)


def calls_of(messages: list[dict[str, Any]]) -> Iterator[tuple[dict[str, Any], str]]:
    """Each call with its result. Ids are reused within a run, so a result belongs to the latest call."""
    open_calls: dict[str, dict[str, Any]] = {}
    for message in messages:
        open_calls |= {call["id"]: call["function"] for call in message.get("tool_calls") or ()}
        if message["role"] == "tool":
            yield open_calls.pop(message["tool_call_id"]), message["content"]


def replay(user: UserMemory, file: Path) -> None:
    calls = repeats = found = wrong = 0
    for number, line in enumerate(file.read_text("utf-8").splitlines()):
        project = f"run {number}"
        succeeded: list[tuple[str, Any]] = []
        for call, result in calls_of(json.loads(line)["messages"]):
            tool, args, failed = call["name"], call["arguments"], result.startswith("Error")
            is_repeat = (tool, json.loads(args)) in succeeded
            is_found = user.tool_calls.lookup(tool, args, project=project) is not None
            user.tool_calls.record(tool, args, result, error=result if failed else None, project=project)
            succeeded += [] if failed else [(tool, json.loads(args))]
            calls, repeats = calls + 1, repeats + is_repeat
            found, wrong = found + (is_found and is_repeat), wrong + (is_found and not is_repeat)
    print(f"{calls} calls, {repeats} repeats of a success: lookup found {found}, and {wrong} wrongly")


def fill(user: UserMemory, count: int) -> None:
    """Every tenth call polls with the same arguments."""
    user.tool_calls.record_many(
        {"tool": "fetch", "args": {"page": n if n % 10 else 0}, "result": {"n": n}} for n in range(count)
    )


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--calls", type=int, default=100_000, help="the size of the large ledger")
    options = arguments.parse_args()
    embedder = CountingEmbedder()
    models: dict[str, Any] = {"embedder": embedder, "extractor": NoExtraction()}
    with temporary_store(**models) as first, temporary_store(**models) as second:
        small, large = first.user("agent"), second.user("agent")
        fill(small, _SMALL)
        fill(large, options.calls)
        before, draw = embedder.calls, random.Random(0)
        cases: dict[str, Callable[[int], int]] = {
            "a call made once": lambda size: draw.randrange(size) | 1,
            "a tenth of all calls": lambda _: 0,
            "a call never made": lambda size: size + 1,
        }
        for case, page in cases.items():
            times = interleaved(
                {
                    "small": lambda pages: small.tool_calls.lookup("fetch", {"page": pages[0]}),
                    "large": lambda pages: large.tool_calls.lookup("fetch", {"page": pages[1]}),
                },
                [(page(_SMALL), page(options.calls)) for _ in range(2 * _LOOKUPS)],
            )
            # The first half warms both servers up.
            few, many = p50(times["small"][_LOOKUPS:]), p50(times["large"][_LOOKUPS:])
            print(
                f"lookup p50 of {case}: {few:.2f} ms among {_SMALL:,} calls, "
                f"{many:.2f} ms among {options.calls:,}, ratio {many / few:.2f}"
            )
        print(f"model calls during lookups: {embedder.calls - before}")
        replay(first.user("airline"), options.data / "tool-calls" / "airline.jsonl")


if __name__ == "__main__":
    main()
