"""The profile that the user's personal facts add up to."""

from collections.abc import Sequence
from datetime import datetime
from itertools import groupby

from graphmem.core.times import holds_at
from graphmem.knowledge.records import Fact

_FIRST = ("name", "age", "lives_in", "works_at", "works_as", "allergic_to")
_VALUES_PER_PREDICATE = 6
_LONGEST_LINE = 200


def change_points(facts: Sequence[Fact]) -> list[datetime]:
    return sorted({moment for fact in facts for moment in (fact.valid_from, fact.valid_to) if moment})


def profile_facts(facts: Sequence[Fact], moment: datetime) -> list[Fact]:
    """What the profile says at that moment: the newest values of each predicate, and every allergy."""
    holding = sorted(
        (
            fact
            for fact in facts
            if holds_at(fact.valid_from, fact.valid_to, moment) and len(fact.text) <= _LONGEST_LINE
        ),
        key=lambda fact: (_rank(fact.predicate), fact.predicate, fact.valid_from or fact.at, fact.text),
    )
    return [
        fact
        for predicate, values in groupby(holding, key=lambda fact: fact.predicate)
        for fact in list(values)[0 if predicate == "allergic_to" else -_VALUES_PER_PREDICATE :]
    ]


def profile_text(facts: Sequence[Fact]) -> str:
    return "\n".join(f"{fact.text[0].upper()}{fact.text[1:]}." for fact in facts)


def _rank(predicate: str) -> int:
    return _FIRST.index(predicate) if predicate in _FIRST else len(_FIRST)
