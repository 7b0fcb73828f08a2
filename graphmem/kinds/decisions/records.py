"""Decisions: what was chosen, why, instead of what, and how it turned out."""

from datetime import datetime

from pydantic import Field

from graphmem.core.records import Record, Results
from graphmem.core.times import day
from graphmem.messages.records import Source


class Outcome(Record):
    text: str
    success: bool | None = None
    at: datetime
    decision: str = ""
    """What was decided."""
    decision_id: str = ""
    project: str | None = None
    author: str | None = None

    @property
    def line(self) -> str:
        verdict = {True: " (worked)", False: " (failed)", None: ""}[self.success]
        return f"Outcome{verdict}: {self.text}"


class EarlierDecision(Record):
    text: str
    at: datetime


class Decision(Record):
    text: str
    at: datetime
    reasoning: str | None = None
    chosen_because: str | None = None
    constraints: list[str] = Field(default_factory=list)
    alternatives: list[str] = Field(default_factory=list)
    rejected_because: dict[str, str] = Field(default_factory=dict)
    """By alternative, for those that were given a reason."""
    outcomes: list[Outcome] = Field(default_factory=list)
    project: str | None = None
    session: str | None = None
    task: str | None = None
    sources: tuple[Source, ...] = ()
    entities: list[str] = Field(default_factory=list)
    supersedes: str | None = None
    superseded_by: str | None = None
    superseded_at: datetime | None = None
    revoked_at: datetime | None = None
    revoked_because: str | None = None
    revisits: list[EarlierDecision] = Field(default_factory=list)
    """Those that still stand, and seem to be on the same matter. `decisions.supersede` settles it."""
    revisited_by: str | None = None
    author: str | None = None
    """In a shared space, who recorded it."""
    space: str | None = None
    """Where `why` or `similar` found it, if that is a shared space."""

    @property
    def ended_at(self) -> datetime | None:
        return min(filter(None, [self.superseded_at, self.revoked_at]), default=None)

    @property
    def standing(self) -> str:
        """What a reader must know before relying on it."""
        if self.ended_at:
            how = "revoked" if self.ended_at == self.revoked_at else "superseded"
            return f"outdated: {how} {day(self.ended_at)}"
        return "a later decision may replace it" if self.revisited_by else ""

    def rejection(self, alternative: str) -> str:
        reason = self.rejected_because.get(alternative)
        return f"Instead of: {alternative}" + (f" ({reason})" if reason else "")

    def lines(self) -> list[str]:
        """All of it, as text."""
        return [
            self.text,
            *(f"Because: {reason}" for reason in (self.chosen_because, self.reasoning) if reason),
            *map(self.rejection, self.alternatives),
            *(f"Constraint: {constraint}" for constraint in self.constraints),
            *(outcome.line for outcome in self.outcomes),
            *([f"Revoked because: {self.revoked_because}"] if self.revoked_because else []),
        ]


class DecisionList(Results[Decision]):
    _of = Decision
