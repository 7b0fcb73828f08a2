"""What recall knows of a memory while it ranks. Times are microseconds since 1970."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class Match(NamedTuple):
    """One index's score for one chunk. The channel "graph" has none: the chunk was only reached.

    `kind` is the chunk's, which in the channel "topic" is its lane.
    """

    kind: str
    channel: str
    score: float
    chunk: str
    terms: str
    records: list[str]
    closeness: float | None = None
    """The cosine, on the scale of the embedder's calibration."""


class Bridge(NamedTuple):
    """The entity that a hop went through. It `leads` if the target's text opens with its name."""

    id: str
    name: str
    mentions: int
    leads: bool | None


class Link(NamedTuple):
    """One hop: `how` is "turn", "entity", "replaced", "revised", "solution" or "source"."""

    origin: str
    how: str
    target: str
    entity: "Bridge | None" = None


@dataclass(slots=True, eq=False)
class Candidate:
    id: str
    kind: str
    owner: str
    at: int
    project: str | None = None
    session: str | None = None
    recorded_at: int | None = None
    withheld: bool = False
    """Its speaker asked for it to be forgotten."""
    passing: Sequence[tuple[str | None, int | None]] = ()
    """For each plan or passing state in it: its day, and when it is over."""
    lasts: bool = False
    """It holds a statement that does not pass."""

    role: str | None = None
    speaker: str | None = None
    length: int = 0
    turn: int = 0
    in_chat: bool = False
    """It is one of several turns of a session."""
    traits: Collection[str] = ()
    tells: bool = False
    """It holds a statement, so it is more than a request, small talk or another's words."""
    overdue: float | None = None
    """How many of its own lifetimes it is past its TTL, if it is."""
    queued: bool = False
    wording: str | None = None
    """Equal for repeats."""
    facts: dict[str, int | None] = field(default_factory=dict)
    """The facts and statements in a message, each with the time when something else closed it."""
    conflict: bool = False
    overtaken: Sequence[str] = ()
    """Those of its facts that a later value may have replaced."""

    valid_from: int | None = None
    valid_to: int | None = None
    personal: bool = False
    sources: dict[str, str | None] = field(default_factory=dict)
    """The messages of a fact or statement, newest first, each with its session."""

    subjects: Mapping[str, float] = field(default_factory=dict)
    spoken_for: bool = False
    """It is a sentence of a message that can be recalled, and which takes its place among the hits."""

    def when(self, moment: int) -> str:
        days = " and ".join(sorted({day for day, _ in self.passing if day}))
        is_over = bool(self.passing) and all(end and end <= moment for _, end in self.passing)
        past = "partly past" if self.lasts and not days else "now past"
        return ", ".join([f"for {days}"] * bool(days) + [past] * is_over)

    def closed_facts(self, moment: int) -> list[str]:
        """The facts that make it outdated at that moment: a message's, or the fact itself."""
        ends = {self.id: self.valid_to} if self.valid_to is not None else self.facts
        return [fact for fact, end in ends.items() if end is not None and end <= moment]


@dataclass(frozen=True)
class Question:
    """What ranking reads from the query's words."""

    moment: int
    query: str = ""
    text: str = ""
    """In lower case."""
    terms: tuple[str, ...] = ()
    """Its keywords, without the names of speakers."""
    speakers: frozenset[str] = frozenset()
    """The speakers whom it names."""
    periods: tuple[tuple[int, int], ...] = ()
    in_bigrams: float = 0.0
    """The share of it that is in scripts whose keywords are pairs of characters."""
    intent: Mapping[str, float] = field(default_factory=lambda: defaultdict(float))
    """How likely each label of the questions' classifier is."""
    is_phatic: bool = False
    fitted_encoder: bool = True
    """Whether the weights were fitted with the embedder that read it."""
    subjects: Mapping[str, float] = field(default_factory=lambda: defaultdict(float))

    @property
    def is_in_bigrams(self) -> bool:
        return self.in_bigrams > 0.5


AHEAD = 0.01
"""The margin by which one is put before another."""


@dataclass(slots=True, eq=False)
class Ranked:
    candidate: Candidate
    parts: dict[str, float]
    score: float = 0.0
    via: Link | None = None
    """The hop that brought it in or lifted it most. None if it stands by its own words."""
    strongest_hop: float = float("-inf")

    def add(self, part: str, value: float) -> None:
        self.parts[part] = self.parts.get(part, 0.0) + value
        self.score += value

    def lift(self, part: str, value: float, own_merit: float | None) -> bool:
        """Of several hops of one sort, the strongest counts. True if this hop is now its `via`.

        `own_merit` is None if it is no seed.
        """
        if value > (before := self.parts.get(part, 0.0)):
            self.parts[part] = value
            self.score += value - before
        if is_via := value > self.strongest_hop and (own_merit is None or value > own_merit):
            self.strongest_hop = value
        return is_via

    def copy(self) -> "Ranked":
        return Ranked(self.candidate, self.parts.copy(), self.score, self.via, self.strongest_hop)
