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
    object: str | None = None,
    type: str | None = None,
    latest: int | None = None,
) -> list[Fact]:
    """Oldest first. With no `as_of`, closed facts too. With `latest`, all but so many may be left out."""
    known = entities.resolve(tx, owner, filter(None, [subject, object]))
    if subject is not None and subject not in known:
        entities.refuse_if_shared(tx, owner, subject)
        return []
    about = {"owner": owner.key, "subject": subject and known[subject].id, "predicate": predicate}
    keys = object and [entities.id_of(owner, object), owner.id_for("value", object)]
    keys = [*keys, known[object].id] if keys and object in known else keys
    if known_at is None:
        given = {"subject": about["subject"], "as_of": as_of and microseconds(as_of), "latest": latest}
        options = [name for name in given if given[name] is not None]
        rows = tx.column("facts.list", options, **about | given, project=project, value_keys=keys, type=type)
        found = [Fact(**fields(row)) for row in rows]
    else:
        touched = StaleTimelines.whole(tx.run("claims.series", **about))
        typed = type and {each.id for each in entities.list_all(tx, owner, type)}
        found = [
            each.fact
            for each in derivation.as_known(tx, touched, known_at)
            if project is None or each.personal or each.fact.project == project
            if as_of is None or holds_at(each.fact.valid_from, each.fact.valid_to, as_of)
            if (not keys or each.interval.value in keys)
            and (not type or each.fact.subject_id in (typed or ()))
        ]
    return sorted(found, key=lambda f: (f.valid_from or DISTANT_PAST, f.valid_to or DISTANT_FUTURE, f.text))


def supported_by(tx: Tx, owner: Owner, claim: str) -> Fact:
    return load(tx, owner, tx.column("facts.supported_by", claim=claim))[0]
