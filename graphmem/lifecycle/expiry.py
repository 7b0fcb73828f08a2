"""Taking messages out of the graph. Their claims stay, so that no old value opens again."""

from collections.abc import Collection, Sequence

from graphmem.core.owners import Owner
from graphmem.db.database import Tx
from graphmem.knowledge import claims, derivation, resolution
from graphmem.knowledge.timeline import EVERY_VALUE
from graphmem.lifecycle.planning import Aged
from graphmem.store import chunks, nodes
from graphmem.store.owners import Locked
from graphmem.store.retention import Age
from graphmem.text.predicates import is_among


def aged(tx: Tx, owner: Owner, *, everything: bool) -> list[Aged]:
    """The messages that have been read: all, or those that age under any policy."""
    rows = tx.run("ageing.messages", owner=owner.key, all=everything)
    return [Aged(age=Age(**row.pop("age")), **row) for row in rows]


def dying_timelines(
    tx: Tx, leaving: Collection[str], single_valued: Collection[str]
) -> tuple[list[str], list[str]]:
    """The claims and facts of each timeline, not personal, whose last source is among these messages."""
    gone = set(leaving)
    dead_claims: list[str] = []
    dead_facts: list[str] = []
    for row in tx.run("ageing.timelines_of", uids=list(gone)):
        stated = row["claims"]
        alive = {c["value_key"] for c in stated if not (c["expired"] or c["message"] in gone)}
        # Where one value can close another, they are one timeline. Otherwise each value has its own.
        closing = any(c["measure"] or c["value_key"] == EVERY_VALUE for c in stated)
        if not (alive and (closing or is_among(row["predicate"], single_valued))):
            dead_claims += [c["uid"] for c in stated if c["value_key"] not in alive]
            dead_facts += [f["uid"] for f in row["facts"] if f["value_key"] not in alive]
    return dead_claims, dead_facts


def expire(locked: Locked, ids: Sequence[str], *, thin_out: bool) -> int:
    """Returns the number of facts that went with them."""
    tx = locked.tx
    dead_claims, dead_facts = dying_timelines(tx, ids, locked.single_valued)
    chunks.delete_of(locked, ids)
    mentioned = tx.column("entities.unmention_own", uids=list(ids))
    [expired] = tx.run("ageing.expire", uids=list(ids), now=locked.now)
    nodes.delete(locked, [uid for some in expired["versions"] for uid in some])
    tx.run("messages.relink", sessions=expired["sessions"])
    tx.run("ageing.unindex_closed_values", uids=list(ids))
    repeats = tx.column("ageing.thin_out", uids=list(ids)) if thin_out else []
    stated = claims.load(tx, claims.of_messages(tx, ids))
    touched, named = claims.delete(locked, [*dead_claims, *repeats])
    derivation.recompute(locked, touched.add(stated))
    resolution.prune(locked, [*mentioned, *named])
    return len(dead_facts)
