"""SIGKILL for the writer, the worker and the server, in the middle of their work."""

import multiprocessing
import random
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from multiprocessing.process import BaseProcess
from pathlib import Path

import psutil

from benchmarks import filler
from benchmarks.harness import parser, temporary_folder
from graphmem import GraphMemError, GraphMemory, Policy, Violation
from graphmem.local.server import LocalServer

_LONGEST_LIFE_SECONDS = 1800
_PATIENCE_SECONDS = 300


@dataclass(frozen=True)
class Outcome:
    acknowledged: int
    lost: int
    doubled: int
    violations: list[Violation]


def opened(folder: Path) -> GraphMemory:
    return filler.opened(folder, Policy(in_process_worker=False, maintain_every=None))


def write(folder: Path, life: int) -> None:
    """Adds batches, with and without the queue, and notes each message once its `add` has returned."""
    chance, end = random.Random(life), time.monotonic() + _LONGEST_LIFE_SECONDS
    with opened(folder) as memory, (folder / "acknowledged").open("a", buffering=1) as log:
        for batch in count():
            marks = [f"{life}-{batch}-{number}" for number in range(chance.randint(1, 8))]
            # With no ids of the caller's, nothing but graphmem itself keeps a retry from doubling them.
            turns = [{"content": filler.turn(chance), "metadata": {"mark": mark}} for mark in marks]
            with suppress(GraphMemError):
                memory.user(f"u{batch % 3}").add(turns, session=f"s{life}", background=batch % 4 > 0)
                log.write(" ".join(marks) + "\n")
            if time.monotonic() > end:
                return


def work(folder: Path, _life: int) -> None:
    end = time.monotonic() + _LONGEST_LIFE_SECONDS
    with opened(folder) as memory, (folder / "worked").open("a", buffering=1) as log:
        while time.monotonic() < end:
            with suppress(GraphMemError):
                if memory._services.worker.work_if_due().done:
                    log.write("\n")
                else:
                    time.sleep(0.02)


def _await_growth(log: Path) -> None:
    """So that a kill meets a process at work, and not one that is still starting."""
    size, end = log.stat().st_size, time.monotonic() + _PATIENCE_SECONDS
    while log.stat().st_size == size:
        if time.monotonic() > end:
            raise TimeoutError(f"Nothing was written to {log}")
        time.sleep(0.01)


def run(folder: Path, kills: int) -> Outcome:
    chance, lives = random.Random(0), count()
    logs: dict[Callable[[Path, int], None], Path] = {write: folder / "acknowledged", work: folder / "worked"}

    def started(role: Callable[[Path, int], None]) -> BaseProcess:
        process = multiprocessing.get_context("spawn").Process(target=role, args=(folder, next(lives)))
        process.start()
        return process

    with opened(folder) as memory:
        for log in logs.values():
            log.write_text("")
        running = {role: started(role) for role in logs}
        try:
            for role in [write, work] * kills + [None] * kills:
                _await_growth(logs[role or write])
                time.sleep(chance.uniform(0, 0.3))
                if role:
                    running[role].kill()
                    running[role].join()
                    running[role] = started(role)
                else:
                    psutil.Process(LocalServer(folder).status().pid).kill()
                    time.sleep(0.5)
            _await_growth(logs[write])
        finally:
            for process in running.values():
                process.kill()
                process.join()
        memory.flush()
        rows = memory.cypher("MATCH (m:GraphMem:Message) RETURN m.metadata AS metadata")
        stored = Counter(row["metadata"].split('"')[3] for row in rows)
        acknowledged = logs[write].read_text().split()
        lost = sum(mark not in stored for mark in acknowledged)
        return Outcome(len(acknowledged), lost, sum(times > 1 for times in stored.values()), memory.check())


def main() -> None:
    arguments = parser(__doc__, data=False)
    arguments.add_argument("--kills", type=int, default=20, help="of each of the three")
    kills = arguments.parse_args().kills
    with temporary_folder() as folder:
        print(f"{kills} kills each: {run(folder, kills)}")


if __name__ == "__main__":
    main()
