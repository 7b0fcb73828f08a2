"""Chunks: the part of a record that the search indexes hold."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from graphmem.core.ids import derived_id
from graphmem.core.owners import Owner
from graphmem.core.times import microseconds
from graphmem.db.database import Tx
from graphmem.inference.embedding import Embedder, Vector
from graphmem.store.owners import Locked
from graphmem.text.chunking import is_wordy, split_text
from graphmem.text.terms import indexed_terms

_AT_EACH_END = 4
EVERYWHERE = "any"
"""The project or session token of a chunk that every project or session finds."""


def scope_token(name: str | None) -> str:
    return "none" if name is None else derived_id(name)


@dataclass(frozen=True)
class Chunk:
    id: str
    record: str | None
    kind: str
    text: str
    at: datetime
    heading: str | None = None
    """Embedded before the text: a speaker's name, or a section's title."""
    project_token: str = scope_token(None)
    session_token: str = scope_token(None)
    embedding: Vector | None = None
    by_topic: bool = False
    """Its vector is the topic embedder's."""
    keywords_only: bool = False

    @property
    def embedded_text(self) -> str:
        return embedded_text(self.heading, self.text)


def embedded_text(heading: str | None, text: str) -> str:
    return f"{heading}: {text}" if heading else text


def chunks_of(
    record: str,
    kind: str,
    text: str,
    at: datetime,
    *,
    heading: str | None = None,
    project: str | None = None,
    session: str | None = None,
) -> list[Chunk]:
    tokens = scope_token(project), scope_token(session)
    parts = split_text(text)
    # The middle of a long log or blob would take minutes to embed, and its vectors would mean nothing.
    noise = [
        number for number, part in enumerate(parts) if len(parts) > 2 * _AT_EACH_END and not is_wordy(part)
    ]
    bare = set(noise[_AT_EACH_END:-_AT_EACH_END])
    return [
        Chunk(
            derived_id(record, "chunk", number, part),
            record,
            kind,
            part,
            at,
            heading,
            *tokens,
            keywords_only=number in bare,
        )
        for number, part in enumerate(parts)
    ]


def embedded(embedder: Embedder, chunks: Sequence[Chunk]) -> list[Chunk]:
    """Calls the model, so it belongs before the transaction."""
    vectors = iter(embedder.documents([chunk.embedded_text for chunk in chunks if not chunk.keywords_only]))
    return [chunk if chunk.keywords_only else replace(chunk, embedding=next(vectors)) for chunk in chunks]


def write(locked: Locked, chunks: Sequence[Chunk]) -> None:
    """Creates the chunks that are new, and gives a vector to those that had none."""
    if chunks:
        rows = [_row(locked, chunk) for chunk in {chunk.id: chunk for chunk in chunks}.values()]
        kinds = sorted({chunk.kind for chunk in chunks})
        locked.tx.run("chunks.write", owner_hash=locked.owner.uid, kinds=kinds, chunks=rows)


def embedded_texts(tx: Tx, ids: Collection[str]) -> dict[str, str]:
    rows = tx.run("chunks.texts", uids=list(ids))
    return {row["uid"]: embedded_text(row["heading"], row["text"]) for row in rows}


def vectors_for(stored: Sequence[dict[str, Any]], embedder: Embedder, by_topic: Embedder) -> list[Vector]:
    """New vectors for chunks, from their properties."""
    made = {}
    for topical, model in ((False, embedder), (True, by_topic)):
        own = [each for each in stored if bool(each.get("by_topic")) == topical]
        vectors = model.documents([embedded_text(each.get("heading"), each["text"]) for each in own])
        made[topical] = iter(vectors)
    return [next(made[bool(each.get("by_topic"))]) for each in stored]


def delete_of(locked: Locked, records: Collection[str]) -> None:
    locked.tx.run("chunks.delete_of", uids=list(records))


def properties(chunk: Chunk, owner: Owner, now: datetime) -> dict[str, Any]:
    return {
        "uid": chunk.id,
        "owner": owner.key,
        "owner_hash": owner.uid,
        "kind": chunk.kind,
        "text": chunk.text,
        "heading": chunk.heading,
        "by_topic": chunk.by_topic or None,
        "keywords_only": chunk.keywords_only or None,
        "terms": " ".join(indexed_terms(chunk.embedded_text)),
        "project_hash": chunk.project_token,
        "session_hash": chunk.session_token,
        "at": microseconds(chunk.at),
        "recorded_at": microseconds(now),
    }


def _row(locked: Locked, chunk: Chunk) -> dict[str, Any]:
    values = properties(chunk, locked.owner, locked.now)
    return {"record": chunk.record, "embedding": chunk.embedding, "properties": values}
