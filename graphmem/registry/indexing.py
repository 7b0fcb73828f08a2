"""What the smaller kinds of memory share: creating, linking, indexing and deleting their nodes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from graphmem.core.owners import Owner
from graphmem.core.records import Record
from graphmem.db.database import Tx
from graphmem.db.values import fields
from graphmem.extraction.records import Mention
from graphmem.extraction.running import entities_in
from graphmem.knowledge import entities, resolution
from graphmem.knowledge.entities import Link
from graphmem.registry.discovery import registered
from graphmem.registry.groups import Services
from graphmem.store import chunks, nodes
from graphmem.store.chunks import Chunk
from graphmem.store.owners import Locked


@dataclass(frozen=True)
class IndexEntry:
    """What recall finds one record by."""

    record: str
    chunks: Sequence[Chunk]
    mentions: Sequence[Mention] = ()


def exists(locked: Locked, uid: str) -> bool:
    """True of a new id when its transaction is run again after a commit that was not acknowledged."""
    return bool(nodes.kinds(locked.tx, locked.owner, [uid]))


def attach(locked: Locked, parent: str, link: str, label: str, new: Sequence[dict[str, Any]]) -> None:
    """Creates (parent)-[:link]->(:label) for each new node."""
    if new:
        locked.tx.run("indexing.attach", parent=parent, link=link, label=label, nodes=list(new))


def create(locked: Locked, kind: str, record: Record, link: str, entry: IndexEntry) -> None:
    """Stores a record's fields as (owner)-[:link]->(node)."""
    if not exists(locked, record.id):
        node = locked.node(kind, record.id, **record.model_dump(exclude={"id"}), recorded_at=locked.now)
        attach(locked, locked.owner.uid, link, registered()[kind].labels[0], [node])
        index(locked, entry)


def link(locked: Locked, uid: str, link: str, targets: Collection[str]) -> None:
    if targets:
        locked.tx.run("indexing.link", uid=uid, link=link, targets=list(targets))


def all_of(tx: Tx, owner: Owner, kind: str, label: str) -> list[dict[str, Any]]:
    return [fields(node) for node in tx.column("indexing.all", owner=owner.key, kind=kind, label=label)]


def children(tx: Tx, uid: str, *links: str) -> list[str]:
    return tx.column("indexing.children", uid=uid, links=list(links))


def index(locked: Locked, *entries: IndexEntry) -> None:
    chunks.write(locked, [chunk for entry in entries for chunk in entry.chunks])
    if mentions := [mention for entry in entries for mention in entry.mentions]:
        links = [Link(entry.record, mention.name) for entry in entries for mention in entry.mentions]
        entities.mention(locked, links, resolution.ensure(locked, mentions))


def delete(locked: Locked, ids: Collection[str]) -> list[str]:
    """Deletes the nodes with their chunks, and the entities that only they named. Returns the ids."""
    if ids:
        mentioned = entities.unmention(locked, ids)
        nodes.delete(locked, ids)
        resolution.prune(locked, mentioned)
    return list(ids)


def forget_alone(locked: Locked, uid: str) -> list[str]:
    return delete(locked, [uid])


def entries_for(services: Services, kind: str, records: Sequence[Any]) -> list[IndexEntry]:
    """Runs the models over records that are not messages, so it belongs before the transaction."""
    how = registered()[kind].indexed
    assert how
    own = []
    for each in records:
        scope = {
            "heading": how.heading(each),
            "project": getattr(each, "project", None),
            "session": how.session(each),
        }
        own.append(
            [c for text in how.texts(each) for c in chunks.chunks_of(each.id, kind, text, each.at, **scope)]
        )
    named = [how.names(each) for each in records]
    embedded = iter(chunks.embedded(services.backend.embedder(), list(chain(*own))))
    found = iter(entities_in(services.extractor, list(chain(*named)), services.backend.now()))
    return [
        IndexEntry(each.id, list(islice(embedded, len(parts))), list(chain(*islice(found, len(texts)))))
        for each, parts, texts in zip(records, own, named, strict=True)
    ]


def entry_for(services: Services, kind: str, record: Any) -> IndexEntry:
    return entries_for(services, kind, [record])[0]
