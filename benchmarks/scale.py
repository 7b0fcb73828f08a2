"""One user's recall while other users' messages grow tenfold, and the server's memory.

The two sizes are two stores, asked in turn, so that both are measured under the same conditions.
"""

import random
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import psutil

from benchmarks import filler, recall_sets
from benchmarks.harness import interleaved, p50, parser, temporary_folder
from graphmem import GraphMemory, Policy, UserMemory
from graphmem.local.server import LocalServer

_MESSAGES_A_USER = 1000
_TURNS_A_SESSION = 20


def fill(memory: GraphMemory, size: int) -> None:
    known = set(memory.users())
    for number in range(size // _MESSAGES_A_USER):
        chance, name = random.Random(number), f"other-{number}"
        turns = [
            {"content": filler.turn(chance), "session": f"s{n // _TURNS_A_SESSION}"}
            for n in range(_MESSAGES_A_USER)
        ]
        if name not in known:
            memory.user(name).add(turns)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--sizes", type=int, nargs=2, default=[10_000, 100_000])
    arguments.add_argument(
        "--store", type=Path, help="keep the stores here, so that a second run loads nothing"
    )
    chosen = arguments.parse_args()
    case = next(iter(recall_sets.cases(chosen.data, "locomo").values()))
    users: dict[str, UserMemory] = {}
    with ExitStack() as stack:
        for size in chosen.sizes:
            folder = stack.enter_context(temporary_folder(chosen.store and chosen.store / str(size)))
            memory = stack.enter_context(filler.opened(folder, Policy(maintain_every=None)))
            start = time.perf_counter()
            fill(memory, size)
            print(f"{size:,} messages of others, loaded in {time.perf_counter() - start:.0f} s", flush=True)
            users[str(size)] = memory.user("measured")
            users[str(size)].add(case["messages"])
        asked = [question["text"] for question in case["questions"]]
        works = {size: partial(UserMemory.recall, user) for size, user in users.items()}
        interleaved(works, asked * 2)
        small, large = (p50(times) for times in interleaved(works, asked).values())
        print(f"recall p50 {small:.1f} ms and {large:.1f} ms: {large / small:.2f} x")
        server = psutil.Process(LocalServer(folder).status().pid)
        print(f"the larger server holds {server.memory_info().rss / 1e9:.2f} GB")


if __name__ == "__main__":
    main()
