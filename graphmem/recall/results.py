"""What writes and searches return."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field, SerializeAsAny

from graphmem.core.records import Frozen, Record, Results
from graphmem.knowledge.records import Fact
from graphmem.messages.records import Source


class Step(Frozen):
    """One node on the way from the query to a hit, and how it was reached."""

    via: str
    kind: str
    id: str
    name: str | None = None

    def __str__(self) -> str:
        return f"{self.via} → {self.kind} {self.name or self.id[:8]}"


class Hit(Record):
    kind: str
    text: str
    at: datetime
    score: float
    """It orders the hits of one question."""
    relevance: float = 0.0
    """How likely it is to help, from 0 to 1, on one scale for all questions."""
    outdated: bool = False
    no_longer_true: tuple[str, ...] = ()
    """For an outdated message, the facts in it that have closed."""
    when: str = ""
    """For a plan or a passing state: "for 2025-03-03", and once it is over, "now past"."""
    conflict: bool = False
    """Another value of a fact in it holds too, and it is not certain which is right."""
    quotes: bool = False
    """A message with pasted or played text, whose "I" is not its speaker."""
    chain: tuple[Fact, ...] = ()
    """For the answer to a question of several hops, the facts that lead to it. `text` shows them all."""
    space: str | None = None
    author: str | None = None
    """The shared space that it comes from, and who put it there."""
    metadata: dict[str, Any] = Field(default_factory=dict)
    record: SerializeAsAny[Record]
    sources: tuple[Source, ...] = ()
    path: tuple[Step, ...] = ()
    explanation: dict[str, float] = Field(default_factory=dict)
    """The parts of `score`, which add up to it."""
    passage: str
    """The part of `text` that matched. For a short text, all of it."""


class Hits(Results[Hit]):
    """Hits, best first."""

    _of = Hit


class Context(Frozen):
    text: str
    tokens: int
    hits: Hits

    def __str__(self) -> str:
        return self.text


class ContextLine(Frozen):
    heading: str
    text: str
    hit: Hit | None = None
    """None for what is there whatever is asked."""


class MissedHit(Frozen):
    hit: Hit
    reason: Literal["irrelevant", "no_room"]


class ContextPreview(Frozen):
    text: str
    tokens: int
    lines: tuple[ContextLine, ...]
    missed: tuple[MissedHit, ...]
