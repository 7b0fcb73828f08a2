"""What search finds a record by. Keywords do at once, and vectors come through the queue."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from graphmem.core.owners import Owner
from graphmem.registry.groups import Services
from graphmem.store import chunks, queue
from graphmem.store.chunks import Chunk
from graphmem.store.owners import Locked

JOB = "records"
_SLICE = 256


def refresh(locked: Locked, ids: Sequence[str]) -> None:
    """Those that are no records are left alone."""
    if ids and (rows := locked.tx.value("keyed.own_values", uids=list(ids))):
        chunks.delete_of(locked, [row["uid"] for row in rows])
        chunks.write(locked, [each for row in rows for each in _chunks(row)])
        queue.add_job(locked, JOB, {}, needs_llm=False)


def embed(services: Services, owner: Owner) -> None:
    """One slice, so that other work in the queue gets its turn."""
    backend = services.backend
    waiting = backend.read(lambda tx: tx.column("keyed.unembedded", owner=owner.key, limit=_SLICE))
    vectors = chunks.vectors_for(waiting, backend.embedder(), backend.embedder())
    rows = [{"uid": each["uid"], "embedding": vector} for each, vector in zip(waiting, vectors, strict=True)]

    def write(locked: Locked) -> None:
        locked.tx.run("keyed.embed", chunks=rows)
        if len(rows) == _SLICE:
            queue.add_job(locked, JOB, {}, needs_llm=False)

    backend.write_existing(owner, write)


def _chunks(record: dict[str, Any]) -> list[Chunk]:
    own = sorted(each.replace("_", " ") for each in record["values"])
    text = "; ".join([f"{record['type'].replace('_', ' ')} {record['key']}", *own])
    at = datetime.fromisoformat(record["at"])
    return chunks.chunks_of(
        record["uid"], "entity", text, at, heading=record["name"], project=record["project"]
    )
