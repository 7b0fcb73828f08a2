"""With the real models on LoCoMo: recall from one client and eight, the whole command, and size on disk."""

import multiprocessing
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks import recall_sets
from benchmarks.harness import interleaved, p50, p95, parser, temporary_folder
from benchmarks.recall_sets import Question
from graphmem import GraphMemory
from graphmem.local.home import Home
from graphmem.local.server import LocalServer

_CLIENTS = 8
_WARMING_SECONDS = 15
_COUNTED_SECONDS = 15


def measure_recall(memory: GraphMemory, asked: list[Question]) -> None:
    def recall(question: Question, *, rerank: bool = False) -> None:
        memory.user(question.user).recall(question.text, rerank=rerank)

    interleaved({"recall": recall}, asked * 2)
    times = interleaved({"recall": recall}, asked)["recall"]
    print(f"recall p50 {p50(times):.1f} ms, p95 {p95(times):.1f} ms: {p95(times) / p50(times):.2f} x")
    times = interleaved({"rerank": lambda question: recall(question, rerank=True)}, asked[::20])["rerank"]
    print(f"with rerank, p50 {p50(times):.0f} ms")


def count_recalls(folder: Path, asked: list[Question], start: float) -> int:
    done = 0
    with GraphMemory(path=folder) as memory:
        while True:
            for question in asked:
                memory.user(question.user).recall(question.text)
                if time.time() > start + _COUNTED_SECONDS:
                    return done
                done += time.time() > start


def measure_clients(folder: Path, asked: list[Question]) -> None:
    start = time.time() + _WARMING_SECONDS
    with ProcessPoolExecutor(_CLIENTS, mp_context=multiprocessing.get_context("spawn")) as pool:
        jobs = [pool.submit(count_recalls, folder, asked[n::_CLIENTS], start) for n in range(_CLIENTS)]
        rate = sum(job.result() for job in jobs) / _COUNTED_SECONDS
    print(f"{_CLIENTS} client processes: {rate:.0f} recalls a second")


def measure_command(folder: Path, asked: list[Question]) -> None:
    def python(*arguments: str) -> None:
        subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)

    works = {
        "recall": lambda q: python(
            "-m", "graphmem.cli", "recall", q.text, "-u", q.user, "--path", str(folder)
        ),
        "import": lambda _: python("-c", "import sentence_transformers"),
    }
    command, importing = (p50(times) / 1000 for times in interleaved(works, asked[:5]).values())
    print(f"graphmem recall {command:.2f} s, import sentence_transformers {importing:.2f} s")


def measure_size(folder: Path, messages: int) -> None:
    LocalServer(folder).stop()
    size = sum(
        file.stat().st_size for file in (Home(folder).databases / "neo4j").rglob("*") if file.is_file()
    )
    print(f"{size / messages:,.0f} bytes a message, with indexes and without transaction logs")


def main() -> None:
    folder_of_data = parser(__doc__).parse_args().data
    asked = list(recall_sets.questions(folder_of_data, ["locomo"]))
    with temporary_folder() as folder:
        with GraphMemory(path=folder) as memory:
            recall_sets.load(memory, folder_of_data, ["locomo"])
            measure_recall(memory, asked)
            measure_clients(folder, asked)
            measure_command(folder, asked)
        cases = recall_sets.cases(folder_of_data, "locomo").values()
        measure_size(folder, sum(len(case["messages"]) for case in cases))


if __name__ == "__main__":
    main()
