"""Entities, their aliases and their mentions."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from graphmem.core.errors import InvalidInput, NotFound
from graphmem.core.owners import Owner
from graphmem.core.times import microseconds
from graphmem.db.database import Tx
from graphmem.db.values import fields
from graphmem.extraction.records import USER
from graphmem.knowledge.records import Entity
from graphmem.store import nodes
from graphmem.store.owners import Locked
from graphmem.text.names import name_key

_AN_ID = re.compile("[0-9a-f]{32}")


@dataclass(frozen=True)
class Link:
    """A record names an entity."""

    record: str
    name: str
    """Or a record's id."""
    borrowed_from: str | None = None
    """The turn before, if that is where the name stands. Forgetting it takes this link too."""
    leads: bool = False
    """The text opens with the name, so it is likely to be about it."""


def id_of(owner: Owner, name: str) -> str:
    return owner.id_for("entity", name_key(name))


def resolve(tx: Tx, owner: Owner, names: Iterable[str]) -> dict[str, Entity]:
    """The entity that each known name, alias, key or id stands for. A name that records share gives none."""
    ids = [(name, id_of(owner, name)) for name in set(names)]
    ids += [(name, name) for name, _ in ids if _AN_ID.fullmatch(name)]
    rows = tx.run("entities.resolve", uids=list({uid for _, uid in ids}), owner=owner.key) if ids else []
    found = {row["uid"]: Entity(**fields(row["entity"])) for row in rows}
    return {name: found[uid] for name, uid in ids if uid in found}


def named(tx: Tx, owner: Owner, name: str) -> Entity:
    refuse_if_shared(tx, owner, name)
    if entity := resolve(tx, owner, [name]).get(name):
        return entity
    raise NotFound(f"No entity is named {name!r:.80}. entities.list() gives the known ones.")


def refuse_if_shared(tx: Tx, owner: Owner, name: str) -> None:
    if len(rows := tx.column("entities.namesakes", uid=id_of(owner, name))) > 1:
        listed = ", ".join(f"{row['type']} {row['key']}" for row in rows[:5])
        raise InvalidInput(f"{len(rows)} records go by {name!r:.60} ({listed:.200}). Pass the record itself.")


def only_linked(tx: Tx, entity: Entity, kind: str, as_of: datetime) -> Entity | None:
    """ "The Globex deal" is the one deal that a fact joins to Globex."""
    return _only(tx.column("entities.linked", uid=entity.id, type=kind, as_of=microseconds(as_of)))


def only_begun_by(tx: Tx, owner: Owner, word: str, kind: str) -> Entity | None:
    """ "Marco" is the one person on record whose name begins so."""
    return _only(tx.column("entities.begun_by", owner=owner.key, type=kind, start=f"{word.lower()} "))


def _only(rows: list[dict[str, Any]]) -> Entity | None:
    return Entity(**fields(rows[0])) if len(rows) == 1 else None


def mention(locked: Locked, links: Iterable[Link], ids: dict[str, str]) -> None:
    """Draws MENTIONS. `ids` is what `naming.ensure` returned."""
    links = list(links)
    used: dict[tuple[str, str], set[str]] = defaultdict(set)
    for link in links:
        used[link.record, ids[link.name]].add(id_of(locked.owner, link.name))
    rows = {
        (link.record, ids[link.name]): {
            "record": link.record,
            "entity": ids[link.name],
            "named": id_of(locked.owner, link.name),
            "borrowed_from": link.borrowed_from,
            "leads": link.leads or None,
        }
        for link in links
    }
    mentions = [row | {"also": sorted(used[key] - {row["named"]}) or None} for key, row in rows.items()]
    if mentions:
        locked.tx.run("entities.mention", mentions=mentions)


def unmention(locked: Locked, records: Collection[str]) -> list[str]:
    """Removes the records' mentions, and returns the entities for `naming.prune` afterwards."""
    return locked.tx.column("entities.unmention", uids=list(records))


def list_all(tx: Tx, owner: Owner, of_type: str | None) -> list[Entity]:
    rows = tx.column("entities.list", owner=owner.key, self=id_of(owner, USER), type=of_type)
    return [Entity(**fields(row)) for row in rows]


def retype(locked: Locked, name: str, new_type: str) -> Entity:
    entity = named(locked.tx, locked.owner, name)
    if entity.key:
        raise InvalidInput(f"{entity.name!r:.60} is a record, and its key belongs to the type {entity.type}.")
    nodes.update(locked, entity.id, type=new_type)
    return entity.model_copy(update={"type": new_type})
