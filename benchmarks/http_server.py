"""Recall over HTTP beside recall in process, on one of LoCoMo's conversations."""

import json
import multiprocessing
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from itertools import cycle
from multiprocessing.synchronize import Barrier
from pathlib import Path

from benchmarks.harness import interleaved, p50, parser, temporary_folder, temporary_store
from graphmem import GraphMemory

_SECONDS, _CLIENTS, _PROCESSES = 15, 32, 8


def over_http(connection: HTTPConnection, key: str, query: str) -> bool:
    headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
    connection.request("POST", "/v1/users/u/recall", json.dumps({"query": query}).encode(), headers)
    answer = connection.getresponse()
    return bool(json.load(answer)) and answer.status == 200


def client(address: str, key: str, queries: list[str]) -> list[bool]:
    connection, end, asked = HTTPConnection(address), time.monotonic() + _SECONDS, cycle(queries)
    return [over_http(connection, key, next(asked)) for _ in iter(lambda: time.monotonic() < end, False)]


def library(path: Path, queries: list[str], ready: Barrier) -> int:
    with GraphMemory(path=path) as memory:
        memory.user("u").recall(queries[0])
        ready.wait()
        end, asked = time.monotonic() + _SECONDS, cycle(queries)
        return len(
            [memory.user("u").recall(next(asked)) for _ in iter(lambda: time.monotonic() < end, False)]
        )


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument(
        "--fuzz", type=int, metavar="EXAMPLES", help="run Schemathesis on every route instead"
    )
    chosen = arguments.parse_args()
    case = json.loads((chosen.data / "recall" / "locomo.json").read_bytes())[0]
    queries = [each["text"] for each in case["questions"]]
    with temporary_folder() as folder, temporary_store(folder) as memory:
        command = [sys.executable, "-m", "graphmem.cli", "serve", "--port", "0", "--path", str(folder)]
        with subprocess.Popen(
            [*command, "--rate-limit", "1000000"], stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                assert server.stdout
                [(address, key)] = re.findall(r"http://(\S+)/#key=(\S+)", server.stdout.readline())
                if chosen.fuzz:
                    fuzz = [
                        str(Path(sys.executable).with_name("schemathesis")),
                        "run",
                        f"http://{address}/openapi.json",
                    ]
                    fuzz += [
                        "-H",
                        f"Authorization: Bearer {key}",
                        "-c",
                        "not_a_server_error",
                        "-n",
                        str(chosen.fuzz),
                    ]
                    # Storing the demo's story takes longer than the default.
                    fuzz += ["--request-timeout", "120"]
                    subprocess.run([*fuzz, "--phases", "coverage,fuzzing"], cwd=folder, check=True)
                    return
                memory.user("u").add(case["messages"])
                works = {
                    "library": memory.user("u").recall,
                    "http": partial(over_http, HTTPConnection(address), key),
                }
                interleaved(works, queries)  # type: ignore[arg-type]
                times = {name: p50(each) for name, each in interleaved(works, queries).items()}  # type: ignore[arg-type]
                print(f"p50: {times['library']:.1f} ms in process, {times['http']:.1f} ms over HTTP")
                with ThreadPoolExecutor(_CLIENTS) as pool:
                    answers = [
                        ok
                        for some in pool.map(partial(client, address, key), [queries] * _CLIENTS)
                        for ok in some
                    ]
                print(
                    f"{_CLIENTS} clients: {len(answers) / _SECONDS:.0f} a second,",
                    f"{answers.count(False)} errors",
                )
            finally:
                server.terminate()
        spawn = multiprocessing.get_context("spawn")
        with spawn.Manager() as manager, spawn.Pool(_PROCESSES) as processes:
            counts = processes.starmap(
                library, [(folder, queries, manager.Barrier(_PROCESSES))] * _PROCESSES, 1
            )
        print(f"{_PROCESSES} library processes: {sum(counts) / _SECONDS:.0f} a second")


if __name__ == "__main__":
    main()
