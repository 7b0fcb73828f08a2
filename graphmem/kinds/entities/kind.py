"""Entities, and their other names. Search finds those that are records."""

from collections.abc import Collection

from graphmem.core.owners import Owner
from graphmem.core.times import day
from graphmem.db.database import Tx
from graphmem.kinds.typed import reading, search_text
from graphmem.knowledge import claims, derivation, merging, resolution, types
from graphmem.knowledge.records import Entity, EntityRecord
from graphmem.knowledge.results import ForgetResult
from graphmem.registry import forgetting
from graphmem.registry.kind import Drawn, Exported, Indexed, Kind, Shown, When, from_properties
from graphmem.store import chunks, nodes
from graphmem.store.owners import Locked
from graphmem.text.tokens import clip


def _follow_merges(locked: Locked) -> None:
    for row in locked.tx.run("transfer.aliases", owner=locked.owner.key):
        merging.redirect(locked, row["alias"], row["kept"], only_named=None)


def _records(tx: Tx, owner: Owner, ids: Collection[str], when: When) -> list[EntityRecord]:
    return reading.load(tx, owner, ids, when, types.load(tx))


def _forget(locked: Locked, uid: str) -> ForgetResult:
    """A record goes with all that the caller stated of it. What chat said of it stays, of a plain entity."""
    if not nodes.properties(locked.tx, locked.owner, [uid])[0].get("key"):
        raise forgetting.is_derived("entity")
    touched, named = claims.delete(locked, locked.tx.column("keyed.own_claims", uid=uid))
    chunks.delete_of(locked, [uid])
    changes = derivation.recompute(locked, touched)
    resolution.prune(locked, [uid, *named])
    return ForgetResult(facts=tuple(changes.removed), others=(uid,))


ENTITY = Kind(
    "entity",
    ("Entity",),
    load=from_properties(Entity),
    forget=_forget,
    indexed=Indexed(load=_records, passage=lambda record, _: record.text),
    shown=Shown(
        "Records", lambda record: [f"changed {day(record.at)}"], lambda record, room: clip(record.text, room)
    ),
    drawn=Drawn(1, alone=False, group="entity", plural="entities", details=("type", "key", "aliases")),
    exported=Exported(mend=_follow_merges),
    invariants="entity_invariants",
    jobs={search_text.JOB: search_text.embed},
)
ALIAS = Kind("alias", ("Alias",))
