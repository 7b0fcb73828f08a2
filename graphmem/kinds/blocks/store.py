"""Core blocks, and the text that was evicted from them. Only a block's current version has chunks."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any

from graphmem.core.errors import NotFound
from graphmem.core.owners import Owner
from graphmem.db.database import Query, Tx
from graphmem.db.values import fields
from graphmem.kinds.blocks.records import Block, Evicted, check_fits
from graphmem.registry import indexing
from graphmem.registry.indexing import IndexEntry
from graphmem.store import chunks, nodes
from graphmem.store.owners import Locked
from graphmem.store.versions import Chain


def chain(owner: Owner, label: str) -> Chain:
    return Chain(owner.uid, "HAS_BLOCK", "Block", label)


def as_block(node: dict[str, Any]) -> Block:
    return Block(**node, version=node["position"])


def load(tx: Tx, owner: Owner, ids: Collection[str]) -> list[Block | Evicted]:
    return [
        as_block(node) if "series" in node else Evicted(**node) for node in nodes.properties(tx, owner, ids)
    ]


def find(tx: Tx, owner: Owner, label: str, as_of: datetime | None = None) -> Block | None:
    node = chain(owner, label).at(tx, as_of)
    return None if node is None else as_block(node)


def get(tx: Tx, owner: Owner, label: str, as_of: datetime | None = None) -> Block:
    if block := find(tx, owner, label, as_of):
        return block
    when = f"was no block {label!r:.60} at {as_of.isoformat()}" if as_of else f"is no block {label!r:.60}"
    raise NotFound(f"There {when}. blocks.list() gives the labels, and blocks.set() makes one.")


def history(tx: Tx, owner: Owner, label: str) -> list[Block]:
    return [as_block(node) for node in chain(owner, label).history(tx)] or [get(tx, owner, label)]


def holding_at(owner: Owner, as_of: datetime | None) -> Query:
    given = {"owner": owner.key, "owner_uid": owner.uid, "blocks_at": as_of and as_of.astimezone(UTC)}
    return Query("blocks.holding", given, ["blocks_at"] if as_of else [])


def holding(tx: Tx, owner: Owner, as_of: datetime | None) -> list[Block]:
    name, parameters, options = holding_at(owner, as_of)
    return [as_block(fields(row)) for row in tx.column(name, options, **parameters)]


def write(
    locked: Locked,
    entry: IndexEntry,
    older: Block | None,
    *,
    label: str,
    text: str,
    limit: int,
    description: str | None,
    extends: bool = False,
) -> Block:
    """Adds the version `entry.record`. If it `extends` the older one, `entry` covers only what is new."""
    check_fits(label, text, limit)
    own = {"label": label, "text": text, "limit": limit, "description": description}
    times = dict.fromkeys(("at", "valid_from", "recorded_at"), locked.now)
    newest = {"id": older.id, "position": older.version, "valid_from": older.valid_from} if older else None
    node = chain(locked.owner, label).append(
        locked.tx, locked.authored("block", entry.record, **own, **times), newest
    )
    if older and extends:
        locked.tx.run("blocks.hand_on_chunks", older=older.id, newer=entry.record)
    elif older:
        chunks.delete_of(locked, [older.id])
    indexing.index(locked, entry)
    return as_block(node)


def keep_evicted(locked: Locked, entry: IndexEntry, label: str, text: str) -> None:
    node = locked.authored(
        "block", entry.record, label=label, text=text, at=locked.now, recorded_at=locked.now
    )
    indexing.attach(locked, locked.owner.uid, "HAS_EVICTED", "Evicted", [node])
    indexing.index(locked, entry)


def forget(locked: Locked, uid: str) -> list[str]:
    """The current version stands for the whole block. An older one, or evicted text, goes alone."""
    [found] = load(locked.tx, locked.owner, [uid])
    if isinstance(found, Evicted):
        return indexing.delete(locked, [uid])
    versions = [found] if found.valid_to else history(locked.tx, locked.owner, found.label)
    gone = indexing.delete(locked, [version.id for version in versions])
    chain(locked.owner, found.label).relink(locked.tx)
    return gone
