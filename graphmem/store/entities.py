"""Entities, their aliases and their mentions."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from graphmem.graph.database import Tx
from graphmem.graph.values import fields
from graphmem.model.errors import NotFound
from graphmem.model.extraction import USER, Mention
from graphmem.model.facts import Entity
from graphmem.model.names import acronyms_of, as_acronym, name_key
from graphmem.model.owners import Owner
from graphmem.model.times import microseconds
from graphmem.store.owners import Locked

UNTYPED = "thing"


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
    found = {uid: Entity(**fields(entity)) for uid, entity in rows}
    return {name: found[uid] for name, uid in ids.items() if uid in found}


def named(tx: Tx, owner: Owner, name: str) -> Entity:
    if entity := resolve(tx, owner, [name]).get(name):
        return entity
    raise NotFound(f"No entity is named {name!r:.80}. entities.list() gives the known ones.")


def ensure(locked: Locked, mentions: Sequence[Mention], values: Iterable[str] = ()) -> dict[str, str]:
    """Creates the entities that are new. Returns the id that each name, and each plain value, resolves to."""
    owner = locked.owner
    names = {*values, *(name for mention in mentions for name in (mention.name, *mention.aliases))}
    known = resolve(locked.tx, owner, names)
    ids = {name: known[name].id if name in known else id_of(owner, name) for name in names}
    types = {entity.id: entity.type for entity in known.values()}
    rows: dict[str, dict[str, str]] = {}
    for mention in mentions:
        uid = ids[mention.name]
        if uid not in types or types[uid] == UNTYPED != mention.type:
            types[uid] = mention.type
            rows.setdefault(uid, {"uid": uid, "name": mention.name})["type"] = mention.type
    if rows:
        locked.tx.run(
            "entities.write", owner_uid=owner.uid, entities=[*rows.values()], self=id_of(owner, USER)
        )
    new = [row["name"] for row in rows.values() if row["name"] not in known]
    if acronyms := {each for name in new for each in (as_acronym(name), *acronyms_of(name)) if each}:
        from graphmem.store import merging  # It builds on this module.

        merging.settle_acronyms(locked, acronyms)
        ids |= {name: entity.id for name, entity in resolve(locked.tx, owner, names).items()}
    return ids


def mention(locked: Locked, links: Iterable[Link], ids: dict[str, str]) -> None:
    """Draws MENTIONS. `ids` is what `ensure` returned."""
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
    """Removes the records' mentions, and returns the entities to `prune` afterwards."""
    return locked.tx.column("entities.unmention", uids=list(records))


def prune(locked: Locked, ids: Collection[str]) -> None:
    """Deletes the entities and aliases that no text names any more."""
    from graphmem.store import merging  # It builds on this module.

    if ids:
        parted = merging.part_unfounded(locked, ids)
        locked.tx.run("entities.prune", uids=list({*ids, *parted}))


def list_all(tx: Tx, owner: Owner, of_type: str | None) -> list[Entity]:
    rows = tx.column("entities.list", owner=owner.key, self=id_of(owner, USER), type=of_type)
    return [Entity(**fields(row)) for row in rows]


def retype(locked: Locked, name: str, new_type: str) -> Entity:
    entity = named(locked.tx, locked.owner, name)
    locked.tx.run("entities.retype", uid=entity.id, type=new_type)
    return entity.model_copy(update={"type": new_type})


def paths_from(tx: Tx, start: Entity, hops: int, as_of: datetime) -> list[tuple[Entity, tuple[str, ...]]]:
    """Each entity within reach, nearest first, with the ids of the facts on a shortest way to it."""
    routes: dict[str, tuple[str, ...]] = {start.id: ()}
    reached: list[tuple[Entity, tuple[str, ...]]] = []
    frontier = [start.id]
    for _ in range(hops):
        rows = tx.run("entities.adjacent", uids=frontier, as_of=microseconds(as_of))
        frontier = []
        for origin, fact, node in rows:
            if node["uid"] not in routes:
                routes[node["uid"]] = (*routes[origin], fact)
                reached.append((Entity(**fields(node)), routes[node["uid"]]))
                frontier.append(node["uid"])
    return reached
