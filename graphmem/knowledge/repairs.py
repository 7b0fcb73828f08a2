"""What a message takes back. Nothing is deleted: each node names the message, so that it can be undone."""

from collections.abc import Collection
from dataclasses import dataclass

from graphmem.db.values import fields
from graphmem.knowledge import claims, derivation, profile
from graphmem.knowledge.claims import StaleTimelines
from graphmem.knowledge.records import Fact
from graphmem.store.owners import Locked


@dataclass(frozen=True)
class Repair:
    claims: Collection[str] = ()
    wrong: Collection[tuple[str, str]] = ()
    """Each a message's id, and words of it that are taken back."""
    withheld: Collection[str] = ()
    """The messages that must reach no prompt."""
    meant: str | None = None
    """The earlier sentence, as it should have been."""


def apply(locked: Locked, message: str, repair: Repair) -> tuple[list[Fact], list[str]]:
    """Returns the facts that are gone, and the messages that are now withheld."""
    ids = list(repair.claims)
    supported = [Fact(**fields(row)) for row in locked.tx.column("repairs.facts_of", uids=ids)]
    changes = derivation.recompute(locked, claims.retract(locked, ids, message))
    profile.follow(locked, changes)
    withheld = locked.tx.column("repairs.withhold", uids=list(repair.withheld), by=message)
    return [fact for fact in supported if fact.id in changes.removed], withheld


def undo(locked: Locked, messages: Collection[str]) -> None:
    ids = locked.tx.column("repairs.undo", owner=locked.owner.key, by=list(messages))
    profile.follow(locked, derivation.recompute(locked, StaleTimelines().add(claims.load(locked.tx, ids))))
