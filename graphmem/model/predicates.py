"""The predicates that have a meaning of their own."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

import regex

SINGLE_VALUED = frozenset(
    {
        *("name", "age", "birthday", "lives_in", "comes_from", "works_at", "works_as", "studies_at"),
        *("spouse", "wife", "husband", "partner", "girlfriend", "boyfriend", "manager", "boss"),
        *("address", "email", "phone_number", "timezone", "weight", "height", "salary", "budget"),
        *("set_to", "deadline", "backend", "frontend", "database", "favorite_*"),
    }
)

RELATIVES = frozenset(
    {
        *("spouse", "wife", "husband", "partner", "girlfriend", "boyfriend", "mother", "father", "parent"),
        *("sister", "brother", "sibling", "son", "daughter", "child", "grandmother", "grandfather"),
        *("grandson", "granddaughter", "aunt", "uncle", "cousin", "niece", "nephew"),
    }
)

PREFERENCES = frozenset(
    {"likes", "dislikes", "prefers", "allergic_to", "eats", "drinks", "diet", "favorite_*"}
)

PERSONAL = (
    frozenset({"name", "age", "birthday", "lives_in", "comes_from", "works_at", "works_as", "studies_at"})
    | {"address", "email", "phone_number", "timezone", "speaks"}
    | RELATIVES
    | PREFERENCES
)
"""What is true of the user in every project, and goes into the profile."""


def normalise_predicate(predicate: str) -> str:
    """ "Lives in" and "lives_in" are one predicate."""
    return regex.sub(r"\s+", "_", predicate.strip().lower())


def is_among(predicate: str, patterns: Iterable[str]) -> bool:
    return any(
        fnmatchcase(predicate, pattern) if "*" in pattern else predicate == pattern for pattern in patterns
    )
