"""Saved threads: checkpoints, channel values and pending writes, as bytes that the caller serialised.

A save takes its locks and writes in one statement, since a graph saves several times in each step.
"""

import hashlib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from graphmem.core.errors import InvalidInput
from graphmem.core.ids import derived_id
from graphmem.core.owners import EVERYONE, Owner
from graphmem.db.database import Tx
from graphmem.store.backend import Backend
from graphmem.store.owners import Locked

Blob = tuple[str, bytes]
"""A serialiser's name for the format, and its bytes."""

_CHECKPOINTS, _VALUES, _WRITES = "/c/", "/v/", "/w/"


@dataclass(frozen=True)
class Thread:
    name: str
    user: Owner | None = None
    """Who is asking. With no user it is the application itself, which may use any thread."""

    @property
    def uid(self) -> str:
        return derived_id("thread", self.name)

    @property
    def parameters(self) -> dict[str, Any]:
        return {"thread": self.uid, "owner": self.user and self.user.key}

    def admit(self, owner_key: str | None) -> None:
        if self.user and owner_key not in (None, EVERYONE.key, self.user.key):
            raise foreign_thread(self.name, self.user.name)


class Write(NamedTuple):
    task_path: str
    task_id: str
    place: int
    channel: str
    value: Blob


class Saved(NamedTuple):
    thread: str
    namespace: str
    id: str
    parent: str | None
    checkpoint: Blob
    metadata: Blob
    values: Sequence[tuple[str, Sequence[Blob]]]
    """Each channel's value. A long list comes in several parts."""
    writes: Sequence[Write] = ()


class Outline(NamedTuple):
    uid: str
    namespace: str
    id: str
    parent: str | None
    metadata: Blob


def foreign_thread(name: str | None, user_id: str) -> InvalidInput:
    return InvalidInput(
        f"The thread {name!r:.60} belongs to another user. Give {user_id!r:.60} a thread_id of their own."
    )


def put(
    backend: Backend, thread: Thread, saved: Saved, versions: Mapping[str, object], run: str | None
) -> None:
    """`saved` holds only the values that changed, and `versions` names all of the checkpoint's."""
    keys = {name: _VALUES + derived_id(saved.namespace, name, version) for name, version in versions.items()}
    values = []
    parts: dict[str, Blob] = {}
    for channel, (*earlier, last) in saved.values:
        named = [(_part_key(blob), blob) for blob in earlier]
        parts |= dict(named)
        values.append(_row(keys[channel], last, channel=channel, parts=[key for key, _ in named]))
    checkpoint = {
        "namespace": saved.namespace,
        "checkpoint_id": saved.id,
        "parent_id": saved.parent,
        "type": saved.checkpoint[0],
        "data": saved.checkpoint[1],
        "metadata_type": saved.metadata[0],
        "metadata_data": saved.metadata[1],
        "values": list(keys.values()),
        "writes": _writes_key(saved.namespace, saved.id),
        "series": run and _run_key(run),
    }
    _save(
        backend,
        thread,
        "threads.put_checkpoint",
        key=_checkpoints_key(saved.namespace) + saved.id,
        checkpoint=checkpoint,
        values=values,
        parts=[_row(key, blob) for key, blob in parts.items()],
    )


def put_writes(
    backend: Backend, thread: Thread, namespace: str, checkpoint_id: str, writes: Sequence[Write]
) -> None:
    prefix = _writes_key(namespace, checkpoint_id)
    rows = [
        _row(prefix + derived_id(task, place), value, task_path=path, task_id=task, index=place, channel=name)
        for path, task, place, name, value in writes
    ]
    _save(backend, thread, "threads.put_writes", writes=rows)


def get(tx: Tx, thread: Thread, namespace: str, checkpoint_id: str | None) -> Saved | None:
    """With no id, the namespace's latest."""
    key = thread.uid + _checkpoints_key(namespace) + (checkpoint_id or "")
    for row in tx.run("threads.get", [] if checkpoint_id else ["latest"], thread=thread.uid, key=key):
        thread.admit(row["owner"])
        # A read can overlap an erasure, and see a node whose properties have gone.
        is_whole = row["saved"] and row["saved"]["checkpoint"] and row["saved"]["metadata"]
        return _saved(row["saved"]) if is_whole else None
    return None


def outline(
    tx: Tx,
    within: Thread | Owner | None,
    namespace: str | None = None,
    *,
    checkpoint_id: str | None = None,
    before: str | None = None,
    limit: int | None = None,
) -> list[Outline]:
    """The checkpoints of a thread, of a user's threads or of all threads, newest first."""
    if isinstance(within, Thread):
        within.admit(tx.value("threads.owner", thread=within.uid))
        options, scope = ["thread"], within.parameters
    else:
        options, scope = [], {"owner": within and within.key}
    rows = tx.run(
        "threads.outline",
        options if limit is None else [*options, "limit"],
        key=_CHECKPOINTS if namespace is None else _checkpoints_key(namespace),
        id=checkpoint_id,
        before=before,
        limit=limit,
        **scope,
    )
    return [Outline(metadata=_blob(row.pop("metadata")), **row) for row in rows]


def load(tx: Tx, uids: Sequence[str]) -> list[Saved]:
    return [_saved(found) for found in tx.column("threads.load", uids=list(uids))]


def channels_with_values(tx: Tx, uid: str) -> set[str]:
    return set(tx.column("threads.channels_with_values", uid=uid))


def of_runs(tx: Tx, runs: Collection[str]) -> dict[str, list[str]]:
    """The uids of these runs' checkpoints, by thread."""
    return {r["thread"]: r["uids"] for r in tx.run("threads.of_runs", runs=[_run_key(run) for run in runs])}


def delete(backend: Backend, thread: Thread) -> None:
    def work(tx: Tx) -> None:
        if _lock(tx, thread):
            tx.run("threads.delete", uids=tx.column("threads.uids", prefix=thread.uid))

    backend.database.write(work)


def delete_checkpoints(backend: Backend, thread: Thread, choose: Callable[[Tx], Collection[str]]) -> None:
    """Deletes those that are chosen under the lock, their writes, and the values that no other needs."""

    def work(tx: Tx) -> None:
        if _lock(tx, thread):
            tx.run("threads.delete_checkpoints", thread=thread.uid, uids=list(choose(tx)))
            stored = set(tx.column("threads.uids", prefix=thread.uid + _VALUES))
            unused = stored.difference(tx.column("threads.used_values", thread=thread.uid))
            tx.run("threads.delete", uids=list(unused))

    backend.database.write(work)


def copy(backend: Backend, source: Thread, target: Thread) -> None:
    """The copy belongs to the source's user."""

    def work(locked: Locked) -> None:
        tx = locked.tx
        if not _lock(tx, Thread(source.name, locked.owner)):
            raise InvalidInput(f"The thread {source.name!r:.60} was bound or deleted meanwhile. Try again.")
        if tx.value("threads.owner", thread=target.uid):
            raise InvalidInput(f"The thread {target.name!r:.60} exists. Delete it, or copy to a new id.")
        _open(locked, target)
        tx.run("threads.copy", target=target.uid, uids=tx.column("threads.uids", prefix=f"{source.uid}/"))

    if key := backend.read(lambda tx: tx.value("threads.owner", thread=source.uid)):
        backend.write_existing(Owner.from_key(key), work)


def _save(backend: Backend, thread: Thread, statement: str, **parameters: Any) -> None:
    def save(tx: Tx) -> bool:
        return bool(tx.run(statement, **thread.parameters, **parameters))

    def open_and_save(locked: Locked) -> None:
        _open(locked, thread)
        if not save(locked.tx):
            raise InvalidInput(
                f"The thread {thread.name!r:.60} is being erased with its user. Start a new one."
            )

    if not backend.database.write_at_once(save):
        backend.write(thread.user or EVERYONE, open_and_save)


def _open(locked: Locked, thread: Thread) -> None:
    """Creates the thread. One that had no user becomes this owner's, with all that it holds."""
    tx, owner = locked.tx, locked.owner
    found = tx.value("threads.open", thread=thread.uid, name=thread.name, owner=owner.key, now=locked.now)
    thread.admit(found)
    if found in (EVERYONE.key, owner.key):
        tx.run("threads.give", thread=thread.uid, owner_uid=owner.uid)


def _lock(tx: Tx, thread: Thread) -> bool:
    return bool(tx.run("threads.lock_existing", **thread.parameters))


def _saved(found: dict[str, Any]) -> Saved:
    return Saved(
        **{key: found[key] for key in ("thread", "namespace", "id", "parent")},
        checkpoint=_blob(found["checkpoint"]),
        metadata=_blob(found["metadata"]),
        values=[(each["channel"], [*map(_blob, each["parts"])]) for each in found["values"]],
        writes=[
            Write(w["task_path"], w["task_id"], w["index"], w["channel"], _blob(w)) for w in found["writes"]
        ],
    )


def _blob(node: dict[str, Any]) -> Blob:
    return node["type"], node["data"]


def _row(key: str, blob: Blob, **properties: Any) -> dict[str, Any]:
    return {"key": key, "properties": {"type": blob[0], "data": blob[1], **properties}}


def _checkpoints_key(namespace: str) -> str:
    return f"{_CHECKPOINTS}{derived_id(namespace)}/"


def _writes_key(namespace: str, checkpoint_id: str) -> str:
    return f"{_WRITES}{derived_id(namespace, checkpoint_id)}/"


def _part_key(blob: Blob) -> str:
    """Named by its content, so that a growing list stores each of its earlier parts once."""
    return _VALUES + hashlib.blake2b(blob[0].encode() + b"\0" + blob[1], digest_size=16).hexdigest()


def _run_key(run: str) -> str:
    return derived_id("run", run)
