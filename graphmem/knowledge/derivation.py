"""Deriving facts from claims, and keeping the stored facts equal to that."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from dataclasses import fields as dataclass_fields
from datetime import datetime
from typing import Any

from graphmem.core.ids import derived_id
from graphmem.core.times import DISTANT_FUTURE, microseconds
from graphmem.db.database import Tx
from graphmem.knowledge import claims
from graphmem.knowledge.claims import StaleTimelines, StoredClaim
from graphmem.knowledge.phrasing import phrase
from graphmem.knowledge.records import Fact
from graphmem.knowledge.timeline import Interval, TimedClaim, timeline
from graphmem.messages.records import Source
from graphmem.store.owners import Locked
from graphmem.text.predicates import is_among

_RECENT_SOURCES = 20
_STORED = Fact.model_fields.keys() - {"id", "sources", "value", "metadata", "subject_id", "object_id"}
_TIMED_FIELDS = [each.name for each in dataclass_fields(TimedClaim) if each.name != "value"]


@dataclass(frozen=True)
class Derived:
    """A fact with its place in the graph."""

    fact: Fact
    series: str
    personal: bool
    interval: Interval
    links: dict[str, list[str]]
    """The ids at the end of each of its relationships."""
    statements: list[str]

    def digest(self, text: str) -> str:
        fact = self.fact
        return derived_id(
            text,
            fact.valid_to,
            fact.conflict,
            sum(source.expired for source in fact.sources),
            self.interval.exclusive,
            self.links,
            *["overtaken"] * self.interval.is_overtaken,
        )


@dataclass
class Changes:
    written: list[Derived] = field(default_factory=list)
    closed: list[Fact] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    personal: bool = False
    """Whether one of the user's personal timelines was among those recomputed."""


def recompute(locked: Locked, touched: StaleTimelines, since: datetime | None = None) -> Changes:
    """With `since`, claims were only added, and none of them starts before then."""
    changes = differences(locked, touched, since)
    if changes.removed:
        locked.tx.run("facts.delete", uids=changes.removed)
    if changes.written:
        locked.tx.run("facts.write", facts=[row_of(locked, each) for each in changes.written])
    return changes


def all_of(locked: Locked) -> StaleTimelines:
    rows = locked.tx.run("claims.series", owner=locked.owner.key, subject=None, predicate=None)
    return StaleTimelines.whole(rows)


def differences(locked: Locked, touched: StaleTimelines, since: datetime | None = None) -> Changes:
    """How the stored facts differ from what the claims give."""
    changes = Changes()
    for derived, existing in _derive(locked.tx, touched, locked.single_valued, None, since):
        for each in derived:
            stored = existing.pop(each.fact.id, None)
            # A fact keeps the wording of the release that wrote it.
            if not stored or stored["digest"] != each.digest(stored["text"]):
                changes.written.append(each)
                changes.personal |= each.personal
                if stored and stored["open"] and each.fact.valid_to:
                    changes.closed.append(each.fact)
        changes.removed += existing
        changes.personal |= any(fact["personal"] for fact in existing.values())
    return changes


def as_known(tx: Tx, touched: StaleTimelines, known_at: datetime) -> list[Derived]:
    """The facts that the claims recorded by then gave."""
    single_valued = tx.value("store.settings")["single_valued"]
    return [each for derived, _ in _derive(tx, touched, single_valued, known_at) for each in derived]


def _derive(
    tx: Tx,
    touched: StaleTimelines,
    single_valued: Collection[str],
    known_at: datetime | None,
    since: datetime | None = None,
) -> Iterator[tuple[list[Derived], dict[str, Any]]]:
    single = {
        series for series, (predicate, _) in touched.series.items() if is_among(predicate, single_valued)
    }
    wanted = [
        {"series": series, "values": None if values is None or series in single else list(values)}
        for series, (_, values) in touched.series.items()
    ]
    start = microseconds(since) // 1000 if since else None
    for row in tx.run("claims.of_series", series=wanted, since=start) if wanted else []:
        series, nodes = row["series"], row["claims"]
        believed = [each for each in map(claims.stored, nodes) if _believed(each, known_at)]
        derived = facts_of(series, believed, single_valued=series in single)
        if row["is_tail"] and start is not None:
            ends = (each.fact.valid_to or DISTANT_FUTURE for each in derived)
            derived = [
                each for each, end in zip(derived, ends, strict=True) if microseconds(end) // 1000 >= start
            ]
        yield derived, {f["uid"]: f for f in row["facts"]}


def facts_of(series: str, believed: Sequence[StoredClaim], *, single_valued: bool) -> list[Derived]:
    by_id = {claim["id"]: claim for claim in believed}
    return [
        _derived(series, each, by_id) for each in timeline(map(_timed, believed), single_valued=single_valued)
    ]


def _believed(claim: StoredClaim, known_at: datetime | None) -> bool:
    retracted_at = claim.get("retracted_at")
    if known_at is None:
        return retracted_at is None
    return claim["recorded_at"] <= known_at and (retracted_at is None or known_at < retracted_at)


def _timed(claim: StoredClaim) -> TimedClaim:
    return TimedClaim(value=claim["value_key"], **{key: claim[key] for key in _TIMED_FIELDS if key in claim})


def _fact_id(series: str, interval: Interval) -> str:
    return derived_id(series, interval.value, interval.negated, interval.supported_by[0].id)


def _derived(series: str, interval: Interval, by_id: dict[str, StoredClaim]) -> Derived:
    support = [by_id[claim.id] for claim in interval.supported_by]
    opening = support[0]
    subject_id, subject = opening["names"]["subject"]
    objects = [claim["names"]["object"] for claim in support if "object" in claim["names"]][:1]
    value = objects[0][1] if objects else opening["object"]
    sources = {
        claim["message"]: Source(
            id=claim["message"],
            message_id=claim.get("message_id"),
            session=claim.get("session"),
            expired="expired" in claim,
        )
        for claim in sorted(support, key=lambda claim: (claim["said_at"], claim["turn"]))
        if "message" in claim
    }
    fact = Fact(
        id=_fact_id(series, interval),
        subject=subject,
        predicate=opening["predicate"],
        object=value,
        text=phrase(subject, opening["predicate"], value, interval.negated, is_field="is_field" in opening),
        value=opening.get("value"),
        subject_id=subject_id,
        object_id=objects[0][0] if objects else None,
        metadata={k: v for claim in support for k, v in json.loads(claim.get("metadata", "{}")).items()},
        author=opening.get("author"),
        negated=interval.negated,
        valid_from=interval.valid_from,
        valid_to=interval.valid_to,
        conflict=interval.conflict,
        project=None if opening["personal"] else opening.get("project"),
        at=min(claim["said_at"] for claim in support),
        sources=tuple(sources.values()),
    )
    links = {
        "SUBJECT": [subject_id],
        "OBJECT": [uid for uid, _ in objects],
        "SUPPORTED_BY": [claim["id"] for claim in support],
        "ENDED_BY": [claim.id for claim in interval.ended_by],
        "PREVIOUS": [_fact_id(series, earlier) for earlier in interval.previous],
    }
    statements = sorted({claim["statement"] for claim in support if "statement" in claim})
    return Derived(fact, series, opening["personal"], interval, links, statements)


def row_of(locked: Locked, derived: Derived) -> dict[str, Any]:
    fact = derived.fact
    recent = [source for source in reversed(fact.sources) if not source.expired][:_RECENT_SOURCES]
    properties = locked.node(
        "fact",
        derived.fact.id,
        **{name: getattr(fact, name) for name in _STORED},
        value=None if isinstance(fact.value, str) else fact.value,
        metadata=json.dumps(fact.metadata, ensure_ascii=False) if fact.metadata else None,
        series=derived.series,
        personal=derived.personal,
        value_key=derived.interval.value,
        overtaken=derived.interval.is_overtaken or None,
        exclusive=derived.interval.exclusive,
        digest=derived.digest(derived.fact.text),
        # Recall reads these for every fact that it weighs, which is cheaper than walking to the claims.
        recent_sources=[source.id for source in recent],
        recent_sessions=[source.session or "" for source in recent],
    )
    return {"properties": properties, "statements": derived.statements, **derived.links}
