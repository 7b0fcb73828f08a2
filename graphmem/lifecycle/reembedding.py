"""Changing a store's embedder.

New vectors are first staged beside the old ones, so the store works as before until the switch, and an
interrupted run goes on where it stopped.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from graphmem.core.owners import Owner
from graphmem.db.database import Tx
from graphmem.inference.embedding import Embedder, same_model
from graphmem.store import owners, settings
from graphmem.store.backend import Backend, topic_embedder_beside
from graphmem.store.chunks import vectors_for
from graphmem.store.owners import Locked

_BATCH = 256


def reembed(backend: Backend, embedder: Embedder, progress: Callable[[int], object]) -> int:
    """Returns the number of chunks that were embedded."""
    database, identity = backend.database, settings.identity_of(embedder)
    stored = database.read(settings.read)
    is_current = "probe" in stored and same_model(identity["probe"], stored["probe"])
    done = 0
    if not is_current:
        if same_model(identity["probe"], stored.get("next_probe", [])):
            identity["embedder_id"] = stored["next_embedder_id"]
        _update(backend, next_probe=identity["probe"], next_embedder_id=identity["embedder_id"])
        done = _stage(backend, embedder, identity, progress)
        _update(
            backend, **identity, next_probe=None, next_embedder_id=None, switching=True, vector_index=None
        )
    backend.switch_embedder(embedder)
    return done + finish_switch(backend, progress)


def finish_switch(backend: Backend, progress: Callable[[int], object] = lambda _: None) -> int:
    """Puts the staged vectors in place, and embeds what was written while they were being staged."""
    stored = backend.read(settings.read)
    embedder = backend.embedder()
    if not stored.get("switching"):
        return 0
    done = _stage(backend, embedder, stored, progress)
    for owner in backend.read(owners.everyone):
        ids = backend.read(partial(_ids, statement="reembedding.staged", owner=owner))
        for start in range(0, len(ids), _BATCH * 4):
            backend.write_existing(owner, partial(_swap, ids=ids[start : start + _BATCH * 4]))
    _update(backend, switching=None)
    return done


def _stage(
    backend: Backend, embedder: Embedder, identity: dict[str, Any], progress: Callable[[int], object]
) -> int:
    embedder_id, by_topic = identity["embedder_id"], topic_embedder_beside(embedder, identity["embedder"])
    done = 0
    for owner in backend.read(owners.everyone):
        ids = backend.read(partial(_ids, statement="reembedding.unstaged", owner=owner, embedder=embedder_id))
        for start in range(0, len(ids), _BATCH):
            texts = backend.read(partial(_texts, ids=ids[start : start + _BATCH]))
            vectors = vectors_for(texts, embedder, by_topic)
            staged = [{"uid": row["uid"], "vector": each} for row, each in zip(texts, vectors, strict=True)]
            backend.write_existing(owner, partial(_write_staged, rows=staged, embedder=embedder_id))
            done += len(texts)
            progress(len(texts))
    return done


def _ids(tx: Tx, statement: str, owner: Owner, **more: str) -> list[str]:
    return tx.column(statement, owner=owner.key, **more)


def _texts(tx: Tx, ids: list[str]) -> list[dict[str, Any]]:
    return tx.run("chunks.texts", uids=ids)


def _write_staged(locked: Locked, rows: list[dict[str, Any]], embedder: str) -> None:
    locked.tx.run("reembedding.stage", chunks=rows, embedder=embedder)


def _swap(locked: Locked, ids: list[str]) -> None:
    locked.tx.run("reembedding.swap", uids=ids)


def _update(backend: Backend, **values: Any) -> None:
    backend.database.write(lambda tx: tx.run("store.update", settings=values))
