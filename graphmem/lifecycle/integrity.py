"""Checking the graph's invariants."""

from graphmem.core.owners import Owner
from graphmem.db.statements import statements_in
from graphmem.knowledge import derivation
from graphmem.registry.discovery import registered
from graphmem.store import owners
from graphmem.store.backend import Backend
from graphmem.store.reports import Violation

_EXAMPLES = 5


def check(backend: Backend) -> list[Violation]:
    files = ["invariants", *(kind.invariants for kind in registered().values() if kind.invariants)]
    broken = {rule: _offenders(backend, f"{file}.{rule}") for file in files for rule in statements_in(file)}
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
        labels = {name: kind.labels for name, kind in registered().items()}
        return backend.read(lambda tx: tx.column(rule, labels=labels))

    # A read can overlap a commit and see half of it. What is really broken is broken twice.
    first = find()
    return sorted(set(first) & set(find()), key=str) if first else []


def _stale_facts(backend: Backend, owner: Owner) -> list[str]:
    changes = backend.write_existing(
        owner, lambda locked: derivation.differences(locked, derivation.all_of(locked))
    )
    return [*(each.fact.id for each in changes.written), *changes.removed] if changes else []
