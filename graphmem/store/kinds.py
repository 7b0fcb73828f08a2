"""What the smaller kinds of memory share: creating, linking, indexing and deleting their nodes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from graphmem.graph.database import Tx
from graphmem.graph.values import fields
from graphmem.model.extraction import Mention
from graphmem.model.owners import Owner
from graphmem.store import chunks, entities, naming, nodes
from graphmem.store.chunks import Chunk
from graphmem.store.entities import Link
from graphmem.store.owners import Locked


@dataclass(frozen=True)
class Entry:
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
        locked.tx.run("kinds.attach", parent=parent, link=link, label=label, nodes=list(new))


def link(locked: Locked, uid: str, link: str, targets: Collection[str]) -> None:
    if targets:
        locked.tx.run("kinds.link", uid=uid, link=link, targets=list(targets))


def all_of(tx: Tx, owner: Owner, kind: str, label: str) -> list[dict[str, Any]]:
    return [fields(node) for node in tx.column("kinds.all", owner=owner.key, kind=kind, label=label)]


def children(tx: Tx, uid: str, *links: str) -> list[str]:
    return tx.column("kinds.children", uid=uid, links=list(links))


def index(locked: Locked, *entries: Entry) -> None:
    chunks.write(locked, [chunk for entry in entries for chunk in entry.chunks])
    if mentions := [mention for entry in entries for mention in entry.mentions]:
        links = [Link(entry.record, mention.name) for entry in entries for mention in entry.mentions]
        entities.mention(locked, links, naming.ensure(locked, mentions))


def delete(locked: Locked, ids: Collection[str]) -> list[str]:
    """Deletes the nodes with their chunks, and the entities that only they named. Returns the ids."""
    if ids:
        mentioned = entities.unmention(locked, ids)
        nodes.delete(locked, ids)
        naming.prune(locked, mentioned)
    return list(ids)
