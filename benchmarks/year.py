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
_KINDS = ("message", "chunk", "fact", "claim", "entity", "session", "summary")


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


def report(memory: GraphMemory, day: int, queries: list[str]) -> None:
    # A fixed statement, timed in turn, shows how busy the machine was.
    works: dict[str, Callable[[str], object]] = {
        "recall": memory.user("u").recall,
        "control": lambda _: memory.cypher("UNWIND range(1, 20000) AS n RETURN sum(n)"),
    }
    times = {name: p50(each) for name, each in interleaved(works, queries).items()}
    held = {(each.kind, each.tier): each.records for each in memory.stats().holdings}
    counts = ", ".join(f"{kind} {held.get((kind, 'hot'), 0)}" for kind in _KINDS)
    print(
        f"day {day}: {counts}, archived {held.get(('message', 'cold'), 0)}; "
        f"recall p50 {times['recall']:.1f} ms "
        f"(control {times['control']:.1f}); worker {psutil.Process().memory_info().rss / 1e6:.0f} MB",
        flush=True,
    )


def main() -> None:
    arguments = parser(__doc__, data=False)
    arguments.add_argument("--writes", type=int, default=50_000)
    writes = -(-arguments.parse_args().writes // _DAYS)
    chance, now = random.Random(0), datetime(2026, 1, 1, tzinfo=UTC)
    options: dict[str, Any] = {
        "embedder": FastEmbedder(),
        "extractor": filler.FillerExtractor(),
        "policy": Policy.bounded(),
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
