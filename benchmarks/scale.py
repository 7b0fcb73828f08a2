"""Recall for a user of 1,000 messages and one of 50,000, then again among 1,000,000 chunks."""

import random
import time
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil

from benchmarks import filler
from benchmarks.harness import FastEmbedder, interleaved, p50, p95, parser, temporary_folder
from graphmem import GraphMemory, Policy, UserMemory
from graphmem.core.owners import Owner
from graphmem.db.database import Tx
from graphmem.local.server import LocalServer
from graphmem.store import chunks, settings

_TURNS_A_SESSION = 20
_CHUNKS_AN_OWNER = 1000
_CREATE = """UNWIND $rows AS row CREATE (c:GraphMem:Chunk:GraphMemChunk) SET c = row[0]
WITH c, row CALL db.create.setNodeVectorProperty(c, 'embedding', row[1])"""


def fill(user: UserMemory, size: int) -> None:
    chance = random.Random(size)
    user.add(
        {"id": str(n), "content": filler.turn(chance), "session": f"s{n // _TURNS_A_SESSION}"}
        for n in range(size)
    )


def crowd(memory: GraphMemory, total: int) -> None:
    """Other users' chunks are all that a recall meets of them, so only those are written.

    The vector index is built afterwards in one go, which takes a fraction of the time.
    """
    database, embedder, now = memory._backend.database, FastEmbedder(), memory._backend.now()
    [present] = memory.cypher("MATCH (c:GraphMemChunk) RETURN count(c) AS n")

    def write(tx: Tx, rows: list[object]) -> None:
        tx.runner.run(_CREATE, rows=rows).consume()

    database.write(lambda tx: tx.run("store.drop_filtered_vector_index"))
    with ThreadPoolExecutor(1) as writer:
        pending: deque[Future[None]] = deque()
        for first in range(present["n"], total, _CHUNKS_AN_OWNER):
            owner, chance = Owner("user", f"other-{first}"), random.Random(first)
            some = [
                chunks.Chunk(f"{first + n}", None, "message", filler.turn(chance), now)
                for n in range(_CHUNKS_AN_OWNER)
            ]
            rows: list[object] = [
                [chunks.properties(c, owner, now), embedder.embed_query(c.text)] for c in some
            ]
            pending.append(writer.submit(database.write, partial(write, rows=rows)))
            if len(pending) > 2:
                pending.popleft().result()
        for each in pending:
            each.result()
    settings.ensure_vector_index(
        database, database.read(settings.read) | {"vector_index": None}, filtered=True
    )


def measure(memory: GraphMemory, folder: Path, sizes: list[int]) -> None:
    chance = random.Random(0)
    works = {str(size): partial(UserMemory.recall, memory.user(str(size))) for size in sizes}
    interleaved(works, [filler.words(chance, 6) for _ in range(600)])
    times = interleaved(works, [filler.words(chance, 6) for _ in range(200)])
    [present] = memory.cypher("MATCH (c:GraphMemChunk) RETURN count(c) AS n")
    held = psutil.Process(LocalServer(folder).status().pid).memory_full_info()
    print(f"{present['n']:,} chunks; the server holds {held.rss / 1e9:.2f} GB, mapped files included")
    for size, each in times.items():
        ratio = p50(each) / p50(times[str(sizes[0])])
        print(
            f"  {size} messages: p50 {p50(each):.1f} ms ({ratio:.2f} x), p95 {p95(each):.1f} ms", flush=True
        )


def main() -> None:
    arguments = parser(__doc__, data=False)
    arguments.add_argument("--sizes", type=int, nargs="+", default=[1000, 50_000])
    arguments.add_argument("--chunks", type=int, default=1_000_000, help="0 leaves the second part out")
    arguments.add_argument(
        "--store", type=Path, help="keep the store here, so that a second run loads nothing"
    )
    chosen = arguments.parse_args()
    with (
        temporary_folder(chosen.store) as folder,
        filler.opened(folder, Policy(maintain_every=None)) as memory,
    ):
        for size in chosen.sizes:
            if str(size) not in memory.users():
                fill(memory.user(str(size)), size)
        measure(memory, folder, chosen.sizes)
        if chosen.chunks:
            start = time.perf_counter()
            crowd(memory, chosen.chunks)
            print(f"others' chunks were written and indexed in {time.perf_counter() - start:.0f} s")
            measure(memory, folder, chosen.sizes)


if __name__ == "__main__":
    main()
