"""Key-value items in namespaces, for LangGraph's store."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Any

from graphmem.core.ids import derived_id
from graphmem.core.records import Record
from graphmem.db.database import Tx
from graphmem.db.values import fields
from graphmem.inference.embedding import Vector
from graphmem.kinds.items.namespaces import Namespace
from graphmem.store import chunks, queue, tags
from graphmem.store.chunks import Chunk
from graphmem.store.filters import matches
from graphmem.store.owners import Locked

KIND = "item"
_FEW = 200
_OVERFETCH = 4


class StoredItem(Record):
    namespace: Namespace
    key: str
    value: str
    """As JSON."""
    created_at: datetime
    updated_at: datetime
    ttl_seconds: float | None
    score: float | None = None


@dataclass(frozen=True)
class NewItem:
    id: str
    namespace: Namespace
    key: str
    value: str
    ttl: timedelta | None
    chunks: Sequence[Chunk]


def id_of(namespace: Namespace, key: str) -> str:
    return f"{_path(namespace)}/{derived_id(key)}"


def write(locked: Locked, new: Sequence[NewItem], deleted: Collection[str]) -> None:
    if new:
        _put(locked, new)
    if deleted:
        locked.tx.run("items.delete", uids=list(deleted))


def _put(locked: Locked, items: Sequence[NewItem]) -> None:
    now = locked.now.astimezone(UTC)
    rows = [
        locked.node(
            KIND,
            item.id,
            namespace=list(item.namespace),
            key=item.key,
            value=item.value,
            tags=tags_of(item.namespace, item.value),
            place=place,
            ttl_seconds=None if item.ttl is None else item.ttl.total_seconds(),
            expires_at=None if item.ttl is None else now + item.ttl,
        )
        for place, item in enumerate(items)
    ]
    locked.tx.run("items.put", owner_uid=locked.owner.uid, items=rows, now=now)
    chunks.delete_of(locked, [item.id for item in items])
    lanes = [(chunk, *lanes_of(item.namespace)) for item in items for chunk in item.chunks]
    chunks.write(
        locked, [replace(chunk, project_token=two, session_token=three) for chunk, two, three in lanes]
    )


def lanes_of(namespace: Sequence[str]) -> tuple[str, str]:
    """The vector index can filter by two tokens. They stand for the first two labels, and the first three."""
    return derived_id(*namespace[:2]), derived_id(*namespace[:3])


def tags_of(namespace: Sequence[str], value: str) -> str:
    prefixes = [derived_id(*namespace[:depth]) for depth in range(len(namespace) + 1)]
    return " ".join([*prefixes, tags.tags_of(KIND, value) or ""])


def get(tx: Tx, ids: Collection[str], now: datetime) -> dict[str, StoredItem]:
    rows = tx.column("items.get", uids=list(ids), now=now.astimezone(UTC))
    return {row["uid"]: StoredItem(**fields(row)) for row in rows}


def search(
    tx: Tx,
    prefix: Namespace,
    now: datetime,
    *,
    vector: Vector | None,
    wanted: Mapping[str, Any],
    offset: int,
    limit: int,
    filtered_index: bool,
) -> list[StoredItem]:
    """Nearest first; then the items with no vector, oldest first.

    A few are scored exactly, and so are many if the index finds too few that pass.
    """
    given: dict[str, Any] = {"prefix": _path(prefix), "now": now.astimezone(UTC), "vector": vector}
    is_indexed = (
        bool(vector or wanted)
        and tx.value("items.count", limit=_FEW + 1, **given) > _FEW
        and not queue.waits_for(tx, tags.JOB)
    )
    if is_indexed and vector and offset + limit <= _FEW:
        depth = {"filtered": 0, "two_labels": 2, "three_labels": 3}
        options = [name for name, least in depth.items() if filtered_index and len(prefix) >= least]
        most = _OVERFETCH * (offset + limit + 10)
        rows = tx.run("items.nearest", options, lanes=list(lanes_of(prefix)), limit=most, **given)
        if len(found := _page(tx, rows, wanted, slice(offset, offset + limit), now)) == limit:
            return found
    lucene = is_indexed and tags.lucene_for(KIND, wanted)
    rows = tx.run(
        "items.search",
        [name for name, holds in {"vector": vector, "values": wanted, "tagged": lucene}.items() if holds],
        lucene=f"+tags:{derived_id(*prefix)} {lucene}",
        offset=offset,
        limit=limit,
        **given,
    )
    if wanted:
        return _page(tx, rows, wanted, slice(offset, offset + limit), now)
    return [StoredItem(**fields(row["item"]), score=_cosine(row["score"])) for row in rows]


def _page(
    tx: Tx, rows: list[dict[str, Any]], wanted: Mapping[str, Any], page: slice, now: datetime
) -> list[StoredItem]:
    passing = ((row["uid"], row["score"]) for row in rows if matches(json.loads(row["value"]), wanted))
    scores = dict(islice(passing, page.start, page.stop))
    return [
        item.model_copy(update={"score": _cosine(scores[uid])}) for uid, item in get(tx, scores, now).items()
    ]


def namespaces(tx: Tx, prefix: Namespace, now: datetime) -> list[Namespace]:
    return [
        tuple(labels)
        for labels in tx.column("items.namespaces", prefix=_path(prefix), now=now.astimezone(UTC))
    ]


def refresh(tx: Tx, ids: Collection[str], now: datetime) -> None:
    """Starts each item's time to live again."""
    tx.run("items.refresh", uids=sorted(ids), now=now.astimezone(UTC))


def _path(namespace: Namespace) -> str:
    return f"{KIND}/" + "".join(f"{derived_id(label)}/" for label in namespace)


def _cosine(score: float | None) -> float | None:
    """Neo4j maps the cosine to [0, 1]."""
    return None if score is None else 2 * score - 1
