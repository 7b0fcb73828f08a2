"""What recall knows of a memory while it ranks. Times are microseconds since 1970."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Match(NamedTuple):
    """One index's score for one chunk. The channel "graph" has none: the chunk was only reached."""

    kind: str
    channel: str
    score: float
    chunk: str
    terms: str
    records: list[str]


class Link(NamedTuple):
    """One hop: `how` is "turn", "entity", "replaced" or "source"."""

    origin: str
    how: str
    target: str
    detail: Any


@dataclass(slots=True, eq=False)
class Candidate:
    id: str
    kind: str
    owner: str
    at: int
    project: str | None = None
    session: str | None = None
    recorded_at: int | None = None

    role: str | None = None
    speaker: str | None = None
    length: int = 0
    turn: int = 0
    in_chat: bool = False
    """It is one of several turns of a session."""
    traits: Collection[str] = ()
    overdue: float | None = None
    """How many of its own lifetimes it is past its TTL, if it is."""
    among_people: bool = False
    """It is a turn of a session in which no assistant speaks."""
    facts: dict[str, int | None] = field(default_factory=dict)
    """The facts that a message states, each with the time when something else closed it."""

    valid_from: int | None = None
    valid_to: int | None = None
    personal: bool = False
    sources: dict[str, str | None] = field(default_factory=dict)
    """A fact's messages, newest first, each with its session."""

    def closed_facts(self, moment: int) -> list[str]:
        """The facts that make it outdated at that moment: a message's, or the fact itself."""
        ends = {self.id: self.valid_to} if self.kind == "fact" else self.facts
        return [fact for fact, end in ends.items() if end is not None and end <= moment]


@dataclass(frozen=True)
class Question:
    """What ranking reads from the query's words."""

    moment: int
    text: str = ""
    """In lower case."""
    terms: tuple[str, ...] = ()
    """Its keywords, without the names of speakers."""
    speakers: frozenset[str] = frozenset()
    """The speakers whom it names."""
    periods: tuple[tuple[int, int], ...] = ()
    about_assistant: bool = False
    keyword_trust: float = 1.0
    asks_when: bool = False
    asks_for_earlier: bool = False
