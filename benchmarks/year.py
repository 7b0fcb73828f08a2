"""A simulated year in bounded mode: do the store, recall and the worker's memory level off?"""

import random
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

import psutil

from benchmarks import filler
from benchmarks.harness import FastEmbedder, interleaved, p50, parser, temporary_store
from graphmem import GraphMemory, Policy, UserMemory

_DAYS = 365
_SESSIONS_A_DAY = 4
_LABELS = "MATCH (n) UNWIND labels(n) AS label RETURN label, count(*) AS nodes ORDER BY label"


def live_a_day(user: UserMemory, day: int, writes: int, chance: random.Random) -> None:
    turns = [
        {
            "role": ("user", "assistant")[n % 2],
            "content": filler.turn(chance),
            "session": f"{day}-{n * _SESSIONS_A_DAY // writes}",
        }
        for n in range(writes)
    ]
    user.add(turns, background=True)
    user.tool_calls.record_many(
        {"tool": "look", "args": [day, n], "result": n} for n in range(writes * 2 // 3)
    )


def report(memory: GraphMemory, day: int, queries: list[str]) -> None:
    # A fixed statement, timed in turn, shows how busy the machine was.
    works: dict[str, Callable[[str], object]] = {
        "recall": memory.user("u").recall,
        "control": lambda _: memory.cypher("UNWIND range(1, 20000) AS n RETURN sum(n)"),
    }
    times = {name: p50(each) for name, each in interleaved(works, queries).items()}
    counts = ", ".join(f"{row['label']} {row['nodes']}" for row in memory.cypher(_LABELS))
    print(
        f"day {day}: {counts}; "
        f"recall p50 {times['recall']:.1f} ms "
        f"(control {times['control']:.1f}); worker {psutil.Process().memory_info().rss / 1e6:.0f} MB",
        flush=True,
    )


def main() -> None:
    arguments = parser(__doc__, data=False)
    arguments.add_argument("--writes", type=int, default=50_000)
    total = arguments.parse_args().writes
    writes = -(-total // _DAYS)
    chance, now = random.Random(0), datetime(2026, 1, 1, tzinfo=UTC)
    options: dict[str, Any] = {
        "embedder": FastEmbedder(),
        "extractor": filler.FillerExtractor(),
        "policy": Policy.bounded(max_messages=total // 5, maintain_every=total // 50),
    }
    with temporary_store(clock=lambda: now, **options) as memory:
        user = memory.user("u")
        pinned, often = (
            [f"{label} {n}: {filler.words(chance, 8)}" for n in range(10)] for label in ("Pinned", "Often")
        )
        user.add(pinned, retention="pinned")
        user.add(often)
        for day in range(1, _DAYS + 1):
            now += timedelta(days=1)
            live_a_day(user, day, writes, chance)
            user.recall(often[day % len(often)])
            memory.flush()
            if day * 10 // _DAYS > (day - 1) * 10 // _DAYS:
                report(memory, day, [filler.words(chance, 6) for _ in range(40)])
        for label, kept in (("pinned", pinned), ("often used", often)):
            found = sum(text in [hit.text for hit in user.recall(text)] for text in kept)
            print(f"{label}: {found} of {len(kept)} recalled")
        print(f"violations: {memory.check()}")


if __name__ == "__main__":
    main()
