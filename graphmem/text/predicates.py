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
        *("born_in", "home", "blood_type", "fiance", "fiancee"),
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

LASTING = frozenset({"lives_in", "works_at", "works_as", "works_in", "studies_at", "spouse", "allergic_to"})
"""States that are over once told in the past tense: "I lived there", unlike "I played chess"."""

HABITS = frozenset("does plays goes_to uses drinks eats smokes learns studies takes rides diet".split())
"""What one can give up."""

DUTIES = frozenset({"owner", "lead", "maintainer", "assignee"})
"""Who answers for a thing."""

STAGE = "is_in"

OBJECT_TYPES = {
    **dict.fromkeys(("lives_in", "comes_from", "born_in", "grew_up_in"), "place"),
    **dict.fromkeys(("works_at", "studies_at"), "organization"),
    **dict.fromkeys(("spouse", "name"), "person"),
}
"""What kind of entity a predicate's object is."""


def normalise_predicate(predicate: str) -> str:
    """ "Lives in" and "lives_in" are one predicate."""
    return regex.sub(r"\s+", "_", predicate.strip().lower())


def is_among(predicate: str, patterns: Iterable[str]) -> bool:
    return any(
        fnmatchcase(predicate, pattern) if "*" in pattern else predicate == pattern for pattern in patterns
    )
