"""The caller's changes to a fact. Each claim that they touch names the fact, so that they can be undone."""

from datetime import datetime

from graphmem.core.errors import NotFound
from graphmem.knowledge import claims, derivation, profile, resolution, updates
from graphmem.knowledge.records import Fact
from graphmem.store import nodes
from graphmem.store.owners import Locked


def end(locked: Locked, fact: Fact, at: datetime, claim_id: str) -> Fact:
    ended = updates.end(locked, fact, at, claim_id)
    nodes.update(locked, claim_id, added_for=fact.id)
    return ended


def retract(locked: Locked, fact: Fact) -> None:
    ids = list(claims.supporting(locked.tx, fact.id))
    updates.retract(locked, ids, claims.BY_CALLER)
    locked.tx.run("records.update", nodes=[{"uid": uid, "retracted_for": fact.id} for uid in ids])


def undo(locked: Locked, fact: str) -> None:
    rows = locked.tx.run("claims.undo_corrections", owner=locked.owner.key, fact=fact)
    if not rows:
        raise NotFound(f"No fact with the id {fact!r:.60} was ended, retracted or corrected.")
    touched, named = claims.delete(locked, [row["uid"] for row in rows if row["was_added"]])
    derivation.recompute(locked, touched.add(claims.load(locked.tx, [row["uid"] for row in rows])))
    profile.rewrite(locked)
    resolution.prune(locked, named)
