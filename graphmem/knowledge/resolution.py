"""Entities come with the first text that names them, and go with the last."""

from collections.abc import Collection, Iterable, Sequence

from graphmem.extraction.records import ANIMAL, USER, Mention
from graphmem.knowledge import merging
from graphmem.knowledge.entities import id_of, resolve
from graphmem.store.owners import Locked
from graphmem.text.names import acronyms_of, as_acronym

UNTYPED = "thing"


def ensure(
    locked: Locked, mentions: Sequence[Mention], values: Iterable[str] = (), declared: Collection[str] = ()
) -> dict[str, str]:
    """Creates the entities that are new. Returns the id that each name, and each plain value, resolves to.

    A type that is `declared` takes the place of a guessed one.
    """
    owner = locked.owner
    names = {*values, *(name for mention in mentions for name in (mention.name, *mention.aliases))}
    known = resolve(locked.tx, owner, names)
    ids = {name: known[name].id if name in known else id_of(owner, name) for name in names}
    types = {entity.id: entity.type for entity in known.values()}
    rows: dict[str, dict[str, str]] = {}
    for mention in mentions:
        uid = ids[mention.name]
        is_surer = mention.type in (ANIMAL, *declared) and types.get(uid) not in (mention.type, *declared)
        if uid not in types or types[uid] == UNTYPED != mention.type or is_surer:
            types[uid] = mention.type
            rows.setdefault(uid, {"uid": uid, "name": mention.name})["type"] = mention.type
    if rows:
        locked.tx.run(
            "entities.write", owner_uid=owner.uid, entities=[*rows.values()], self=id_of(owner, USER)
        )
    new = [row["name"] for row in rows.values() if row["name"] not in known]
    if acronyms := {each for name in new for each in (as_acronym(name), *acronyms_of(name)) if each}:
        merging.settle_acronyms(locked, acronyms)
        ids |= {name: entity.id for name, entity in resolve(locked.tx, owner, names).items()}
    return ids


def prune(locked: Locked, ids: Collection[str]) -> None:
    """Deletes the entities and aliases that no text names any more."""
    if ids:
        parted = merging.part_unfounded(locked, ids)
        locked.tx.run("entities.prune", uids=list({*ids, *parted}))
