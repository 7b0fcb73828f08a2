"""Entities, their aliases and their mentions."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime

from graphmem.core.errors import NotFound
from graphmem.core.owners import Owner
from graphmem.core.times import microseconds
from graphmem.db.database import Tx
from graphmem.db.values import fields
from graphmem.extraction.records import USER
from graphmem.knowledge.records import Entity
from graphmem.store import nodes
from graphmem.store.owners import Locked
from graphmem.text.names import name_key


@dataclass(frozen=True)
class Link:
    """A record names an entity."""

    record: str
    name: str
    borrowed_from: str | None = None
    """The turn before, if that is where the name stands. Forgetting it takes this link too."""
    leads: bool = False
    """The text opens with the name, so it is likely to be about it."""


def id_of(owner: Owner, name: str) -> str:
    return owner.id_for("entity", name_key(name))


def resolve(tx: Tx, owner: Owner, names: Iterable[str]) -> dict[str, Entity]:
    """The entity that each known name or alias stands for."""
    ids = {name: id_of(owner, name) for name in set(names)}
    rows = tx.run("entities.resolve", uids=list(set(ids.values()))) if ids else []
    found = {row["uid"]: Entity(**fields(row["entity"])) for row in rows}
    return {name: found[uid] for name, uid in ids.items() if uid in found}


def named(tx: Tx, owner: Owner, name: str) -> Entity:
    if entity := resolve(tx, owner, [name]).get(name):
        return entity
    raise NotFound(f"No entity is named {name!r:.80}. entities.list() gives the known ones.")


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
    nodes.update(locked, entity.id, type=new_type)
    return entity.model_copy(update={"type": new_type})


def paths_from(tx: Tx, start: Entity, hops: int, as_of: datetime) -> list[tuple[Entity, tuple[str, ...]]]:
    """Each entity within reach, nearest first, with the ids of the facts on a shortest way to it."""
    routes: dict[str, tuple[str, ...]] = {start.id: ()}
    reached: list[tuple[Entity, tuple[str, ...]]] = []
    frontier = [start.id]
    for _ in range(hops):
        rows = tx.run("entities.adjacent", uids=frontier, as_of=microseconds(as_of))
        frontier = []
        for row in rows:
            node = row["entity"]
            if node["uid"] not in routes:
                routes[node["uid"]] = (*routes[row["origin"]], row["fact"])
                reached.append((Entity(**fields(node)), routes[node["uid"]]))
                frontier.append(node["uid"])
    return reached
