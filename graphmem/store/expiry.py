"""Taking messages out of the graph. Their claims stay, so that no old value opens again."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from graphmem.graph.database import Tx
from graphmem.model.owners import Owner
from graphmem.model.predicates import is_among
from graphmem.model.retention import Age
from graphmem.model.timeline import EVERY_VALUE
from graphmem.store import chunks, claims, naming, nodes, timelines
from graphmem.store.owners import Locked


class Aged(NamedTuple):
    id: str
    session: str | None
    wording: str | None
    order: list[int]
    length: int
    is_hot_tool_output: bool
    age: Age


def aged(tx: Tx, owner: Owner, *, everything: bool) -> list[Aged]:
    """The messages that have been read: all, or those that age under any policy."""
    rows = tx.run("ageing.messages", owner=owner.key, all=everything)
    return [Aged._make([*row, Age(*age)]) for *row, age in rows]


def dying_timelines(
    tx: Tx, leaving: Collection[str], single_valued: Collection[str]
) -> tuple[list[str], list[str]]:
    """The claims and facts of each timeline, not personal, whose last source is among these messages."""
    gone = set(leaving)
    dead_claims: list[str] = []
    dead_facts: list[str] = []
    for predicate, stated, facts in tx.run("ageing.timelines_of", uids=list(gone)):
        alive = {value for _, value, _, message, expired in stated if not (expired or message in gone)}
        # Where one value can close another, they are one timeline. Otherwise each value has its own.
        joined = is_among(predicate, single_valued) or any(row[2] or row[1] == EVERY_VALUE for row in stated)
        if not (alive and joined):
            dead_claims += [uid for uid, value, *_ in stated if value not in alive]
            dead_facts += [uid for uid, value in facts if value not in alive]
    return dead_claims, dead_facts


def expire(locked: Locked, ids: Sequence[str], *, thin_out: bool) -> int:
    """Returns the number of facts that went with them."""
    tx = locked.tx
    dead_claims, dead_facts = dying_timelines(tx, ids, locked.single_valued)
    chunks.delete_of(locked, ids)
    mentioned = tx.column("entities.unmention_own", uids=list(ids))
    [(sessions, versions)] = tx.run("ageing.expire", uids=list(ids), now=locked.now)
    nodes.delete(locked, [uid for some in versions for uid in some])
    tx.run("messages.relink", sessions=sessions)
    tx.run("ageing.unindex_closed_values", uids=list(ids))
    repeats = tx.column("ageing.thin_out", uids=list(ids)) if thin_out else []
    stated = claims.load(tx, claims.of_messages(tx, ids))
    touched, named = claims.delete(locked, [*dead_claims, *repeats])
    timelines.recompute(locked, touched.add(stated))
    naming.prune(locked, [*mentioned, *named])
    return len(dead_facts)
