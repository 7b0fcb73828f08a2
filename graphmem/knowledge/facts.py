"""Reading facts, on either clock."""

from collections.abc import Collection
from datetime import datetime

from graphmem.core.owners import Owner
from graphmem.core.times import DISTANT_FUTURE, DISTANT_PAST, holds_at, microseconds
from graphmem.db.database import Tx
from graphmem.db.values import fields
from graphmem.extraction.records import USER
from graphmem.knowledge import derivation, entities
from graphmem.knowledge.claims import StaleTimelines
from graphmem.knowledge.records import Fact


def load(tx: Tx, owner: Owner, ids: Collection[str]) -> list[Fact]:
    return [Fact(**fields(row)) for row in tx.column("facts.by_id", owner=owner.key, uids=list(ids))]


def personal(tx: Tx, owner: Owner) -> list[Fact]:
    return [Fact(**fields(row)) for row in tx.column("facts.personal", self=entities.id_of(owner, USER))]


def find(
    tx: Tx,
    owner: Owner,
    *,
    subject: str | None = None,
    predicate: str | None = None,
    project: str | None = None,
    as_of: datetime | None = None,
    known_at: datetime | None = None,
) -> list[Fact]:
    """Oldest first. With no `as_of`, closed facts too."""
    if subject is not None:
        entity = entities.resolve(tx, owner, [subject]).get(subject)
        if entity is None:
            return []
        subject = entity.id
    about = {"owner": owner.key, "subject": subject, "predicate": predicate}
    if known_at is None:
        given = {"subject": subject, "project": project, "as_of": as_of and microseconds(as_of)}
        rows = tx.column("facts.list", [name for name in given if given[name] is not None], **about | given)
        found = [Fact(**fields(row)) for row in rows]
    else:
        touched = StaleTimelines.whole(tx.run("claims.series", **about))
        found = [
            each.fact
            for each in derivation.as_known(tx, touched, known_at)
            if project is None or each.personal or each.fact.project == project
            if as_of is None or holds_at(each.fact.valid_from, each.fact.valid_to, as_of)
        ]
    return sorted(found, key=lambda f: (f.valid_from or DISTANT_PAST, f.valid_to or DISTANT_FUTURE, f.text))


def supported_by(tx: Tx, owner: Owner, claim: str) -> Fact:
    return load(tx, owner, tx.column("facts.supported_by", claim=claim))[0]
