"""Entities, and their other names."""

from graphmem.knowledge import merging
from graphmem.knowledge.records import Entity
from graphmem.registry.kind import Drawn, Exported, Kind, from_properties
from graphmem.store.owners import Locked


def _follow_merges(locked: Locked) -> None:
    for row in locked.tx.run("transfer.aliases", owner=locked.owner.key):
        merging.redirect(locked, row["alias"], row["kept"], only_named=None)


ENTITY = Kind(
    "entity",
    ("Entity",),
    load=from_properties(Entity),
    drawn=Drawn(1, alone=False, group="entity", plural="entities", details=("type", "aliases")),
    exported=Exported(mend=_follow_merges),
    invariants="entity_invariants",
)
ALIAS = Kind("alias", ("Alias",))
