"""With the real models: a new process's way to its first context, and its first calls beside warm ones."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks.harness import p50, parser, temporary_folder
from graphmem.local.server import LocalServer

_ROUNDS = 2
_OPEN = """
import itertools, json, sys, time
from graphmem import GraphMemory
memory = GraphMemory(path=sys.argv[1])
user = memory.user("u")
"""
_FILL = (
    _OPEN
    + """
user.add(["I live in Ghent, and my brother Tom works at Globex.", "I hate early flights."], session="s")
user.context("Where do I live?")
memory.close()
"""
)
_FIRST_CONTEXT = (
    _OPEN
    + """
assert "Tom" in user.context("Where does my brother work?").text
print(time.time())
memory.close()
"""
)
_FIRST_CALLS = (
    _OPEN
    + """
TOWNS = ["Oslo", "Riga", "Bern", "Graz", "Lyon", "Pisa", "Cork", "Bonn"]
exec(sys.argv[2])
times = {"add": [], "context": []}
for friend, town in itertools.product(["Eva", "Omar", "Ines", "Hugo"], TOWNS):
    start = time.perf_counter()
    user.add(f"My friend {friend} lives in {town}, and I like the cafes there.", session="s")
    middle = time.perf_counter()
    user.context(f"Who do I know in {town}?")
    times["add"].append(middle - start)
    times["context"].append(time.perf_counter() - middle)
print(json.dumps(times))
user.erase()  # Or the next run's turns would all be repeats, which take a second search.
user.add("I live in Ghent, and my brother Tom works at Globex.", session="s")
memory.close()
"""
)
_BEFORE_THE_FIRST_CALL = {
    "at once": "",
    "after a pause": "time.sleep(20)",
    "after warm_up": "memory.warm_up()",
}


def _run(python: Path, script: str, *arguments: object) -> str:
    command = [str(python), "-P", "-c", script, *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def measure_cold_start(stores: dict[Path, Path]) -> None:
    seconds: dict[Path, list[float]] = {python: [] for python in stores}
    for _ in range(_ROUNDS):
        for python, folder in stores.items():
            start = time.time()
            seconds[python].append(float(_run(python, _FIRST_CONTEXT, folder)) - start)
            LocalServer(folder).stop()
    for python, each in seconds.items():
        print(f"{python}: {p50(each):.1f} s from a stopped store to the first context")


def measure_first_calls(python: Path, folder: Path) -> None:
    for when, code in _BEFORE_THE_FIRST_CALL.items():
        # The first process starts the server, and the second finds it running.
        for server in ("stopped", "running"):
            times = json.loads(_run(python, _FIRST_CALLS, folder, code))
            ratios = [f"{name} {t[0] * 1000:.0f} ms, {t[0] / p50(t[8:]):.1f} x" for name, t in times.items()]
            print(f"{server} server, {when}: first {'; '.join(ratios)} its warm p50")
        LocalServer(folder).stop()


def main() -> None:
    arguments = parser(__doc__, data=False)
    arguments.add_argument("--beside", type=Path, help="a Python that has another release of graphmem")
    pythons = [Path(sys.executable), *filter(None, [arguments.parse_args().beside])]
    with ExitStack() as stack:
        stores = {python: stack.enter_context(temporary_folder()) for python in pythons}
        for python, folder in stores.items():
            _run(python, _FILL, folder)
            LocalServer(folder).stop()
        measure_cold_start(stores)
        measure_first_calls(pythons[0], stores[pythons[0]])


if __name__ == "__main__":
    main()
