"""Checking the graph's invariants."""

from graphmem.graph.statements import statements_in
from graphmem.model.owners import Owner
from graphmem.model.reports import Violation
from graphmem.store import owners, timelines
from graphmem.store.backend import Backend

_EXAMPLES = 5


def check(backend: Backend) -> list[Violation]:
    """Each statement in invariants.cypher returns the ids of the nodes that break its rule."""
    broken = {rule: _offenders(backend, rule) for rule in statements_in("invariants")}
    broken["facts_follow_from_claims"] = [
        uid for owner in backend.read(owners.everyone) for uid in _stale_facts(backend, owner)
    ]
    return [
        Violation(rule=rule.replace("_", " "), count=len(ids), examples=tuple(map(str, ids[:_EXAMPLES])))
        for rule, ids in broken.items()
        if ids
    ]


def _offenders(backend: Backend, rule: str) -> list[str]:
    def find() -> list[str]:
        return backend.read(lambda tx: tx.column(f"invariants.{rule}"))

    # A read can overlap a commit and see half of it. What is really broken is broken twice.
    first = find()
    return sorted(set(first) & set(find()), key=str) if first else []


def _stale_facts(backend: Backend, owner: Owner) -> list[str]:
    changes = backend.write_existing(
        owner, lambda locked: timelines.differences(locked, timelines.all_of(locked))
    )
    return [*(each.fact.id for each in changes.written), *changes.removed] if changes else []
