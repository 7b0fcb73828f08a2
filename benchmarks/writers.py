"""The cost of a background add, and eight processes writing at once."""

import multiprocessing
import random
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from neo4j import GraphDatabase

from benchmarks import filler
from benchmarks.harness import interleaved, p50, parser, temporary_folder
from graphmem.local.server import LocalServer

_PROCESSES = 8


def measure_background_add(folder: Path) -> None:
    chance, endpoint = random.Random(0), LocalServer(folder).attach()
    auth = endpoint.username, endpoint.password
    with (
        filler.opened(folder) as memory,
        GraphDatabase.driver(endpoint.uri, auth=auth, telemetry_disabled=True) as driver,
    ):

        def autocommit(text: str) -> None:
            with driver.session() as session:
                session.run("CREATE (:Bare {text: $text})", text=text).consume()

        works = {
            "add": lambda text: memory.user("u").add(text, session="s", background=True),
            "execute_query": lambda text: driver.execute_query("CREATE (:Bare {text: $text})", text=text),
            "auto-commit": autocommit,
        }
        interleaved(works, [filler.turn(chance) for _ in range(1000)])
        times = {
            name: p50(each)
            for name, each in interleaved(works, [filler.turn(chance) for _ in range(500)]).items()
        }
        memory.flush()
    add = times.pop("add")
    print(f"background add p50 {add:.1f} ms, with the worker running")
    for name, bare in times.items():
        print(f"  bare one-node write ({name}) {bare:.1f} ms: {add / bare:.2f} x")


def write(folder: Path, user: str, seed: int, adds: int) -> tuple[float, float]:
    chance = random.Random(seed)
    with filler.opened(folder) as memory:
        start = time.time()
        for _ in range(adds):
            memory.user(user).add(filler.turn(chance), session="s")
        return start, time.time()


def measure_parallel(folder: Path, adds: int) -> None:
    with ProcessPoolExecutor(_PROCESSES, mp_context=multiprocessing.get_context("spawn")) as pool:
        for label, users in (
            ("one user", ["all"] * _PROCESSES),
            ("eight users", [f"u{n}" for n in range(_PROCESSES)]),
        ):
            jobs = [pool.submit(write, folder, user, seed, adds) for seed, user in enumerate(users)]
            starts, ends = zip(*(job.result() for job in jobs), strict=True)
            rate = _PROCESSES * adds / (max(ends) - min(starts))
            print(f"{_PROCESSES} processes, {label}: no error, {rate:.0f} single adds a second")
    with filler.opened(folder) as memory:
        print(f"violations: {memory.check()}")


def main() -> None:
    arguments = parser(__doc__, data=False)
    arguments.add_argument("--adds", type=int, default=100, help="by each process")
    adds = arguments.parse_args().adds
    with temporary_folder() as folder:
        measure_background_add(folder)
        measure_parallel(folder, adds)


if __name__ == "__main__":
    main()
