"""Question-to-Cypher episodes: many questions to one query."""

from collections.abc import Collection, Sequence
from datetime import UTC

from graphmem.core.ids import derived_id
from graphmem.core.owners import Owner
from graphmem.db.cypher_text import tokens
from graphmem.db.database import Tx
from graphmem.db.values import fields
from graphmem.kinds.examples.records import Example
from graphmem.registry import indexing
from graphmem.registry.indexing import IndexEntry
from graphmem.store import chunks, nodes
from graphmem.store.owners import Locked


def id_of(owner: Owner, namespace: str | None, question: str, cypher: str) -> str:
    return owner.id_for("example", namespace, question.split(), tokens(cypher))


def index_scope(namespace: str | None) -> str:
    """An example has no session, so its namespace takes that place in the search indexes."""
    return f"namespace:{namespace or ''}"


def load(tx: Tx, owner: Owner, ids: Collection[str]) -> list[Example]:
    rows = tx.column("examples.find", ["by_id"], owner=owner.key, uids=list(ids))
    return [Example(**fields(row)) for row in rows]


def list_all(tx: Tx, owner: Owner) -> list[Example]:
    return [Example(**fields(row)) for row in tx.column("examples.find", owner=owner.key)]


def with_distinct_queries(tx: Tx, ids: Sequence[str], k: int) -> list[Example]:
    return [Example(**fields(row)) for row in tx.column("examples.distinct_queries", uids=list(ids), k=k)]


def add(locked: Locked, example: Example) -> None:
    key, owner = derived_id(tokens(example.cypher)), locked.owner
    both = {"namespace": example.namespace, "at": example.at.astimezone(UTC), "recorded_at": locked.now}
    query_id = owner.id_for("cypher_query", example.namespace, key)
    locked.tx.run(
        "examples.add",
        owner_uid=owner.uid,
        query=locked.node("cypher_query", query_id, text=example.cypher, key=key, **both),
        question=locked.node("example", example.id, text=example.question, problem=example.problem, **both),
    )


def rate(locked: Locked, example: Example, *, good: bool, entry: IndexEntry | None) -> None:
    """With no entry, the pair is not offered."""
    nodes.update(locked, example.id, good=good, problem=example.problem, corrected_by=example.corrected_by)
    if entry:
        indexing.index(locked, entry)
    else:
        chunks.delete_of(locked, [example.id])


def forget(locked: Locked, uid: str) -> list[str]:
    indexing.delete(locked, [uid, *locked.tx.column("examples.lone_query", uid=uid)])
    return [uid]
