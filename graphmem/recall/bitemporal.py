"""Recall with `known_at`: the facts as they stood then take the place of the stored ones."""

from collections.abc import Callable
from datetime import datetime

from graphmem.core.times import holds_at, microseconds
from graphmem.db.database import Tx
from graphmem.knowledge import derivation
from graphmem.knowledge.claims import StaleTimelines
from graphmem.knowledge.derivation import Derived
from graphmem.knowledge.records import Fact
from graphmem.recall.ranking.candidates import Candidate, Link
from graphmem.recall.ranking.ranking import Ranking
from graphmem.recall.scope import Scope


def rewind(
    tx: Tx, scope: Scope, known_at: datetime, ranking: Ranking, admits: Callable[[Candidate], bool]
) -> dict[str, Fact]:
    """Changes the ranking in place, and returns the facts as they were known."""
    statements = [match for match in ranking.matches if match.kind == "fact"]
    rows = tx.run("recall.series_behind", uids=[*ranking.candidates, *(match.chunk for match in statements)])
    owners = {row["series"]: row["owner"] for row in rows}
    known = derivation.as_known(tx, StaleTimelines.whole(rows), known_at)

    ranking.links = [link for link in ranking.links if link.how != "replaced"]
    ranking.candidates = {uid: each for uid, each in ranking.candidates.items() if each.kind != "fact"}
    ranking.start_over()
    for candidate in ranking.candidates.values():
        candidate.facts = {}
    for derived in known:
        fact = derived.fact
        candidate = _candidate(derived, owners[derived.series])
        matched = [match for match in statements if match.chunk in derived.statements]
        for match in matched:
            ranking.note(match._replace(records=[fact.id]))
        if matched and admits(candidate):
            ranking.candidates[fact.id] = candidate
            ranking.seeds.add(fact.id)
        interval = derived.interval
        closed_by_another = not any(
            c.stance == "end" or c in interval.ended_by for c in interval.supported_by
        )
        for source in fact.sources:
            if source.id in ranking.candidates:
                ranking.candidates[source.id].facts[fact.id] = (
                    candidate.valid_to if closed_by_another else None
                )
    for current in known:
        if holds_at(current.fact.valid_from, current.fact.valid_to, scope.moment):
            targets = [current.fact.id, *(source.id for source in current.fact.sources[-1:])]
            replaced = [old.fact.id for old in known if _replaces(current, old)]
            ranking.links += [Link(old, "replaced", target) for old in replaced for target in targets]
    ranking.rank()
    return {derived.fact.id: derived.fact for derived in known}


def _replaces(current: Derived, old: Derived) -> bool:
    same_line = current.interval.value == old.interval.value or (
        current.interval.exclusive and old.interval.exclusive
    )
    return old.fact.valid_to is not None and current.series == old.series and same_line


def _candidate(derived: Derived, owner: str) -> Candidate:
    fact = derived.fact
    return Candidate(
        id=fact.id,
        kind="fact",
        owner=owner,
        at=microseconds(fact.at),
        project=fact.project,
        valid_from=microseconds(fact.valid_from) if fact.valid_from else None,
        valid_to=microseconds(fact.valid_to) if fact.valid_to else None,
        personal=derived.personal,
        sources={source.id: source.session for source in reversed(fact.sources)},
    )
