"""Decisions: what was chosen, why, instead of what, and how it turned out."""

from datetime import datetime

from pydantic import Field

from graphmem.core.records import Record, Results
from graphmem.messages.records import Source


class Outcome(Record):
    text: str
    success: bool | None = None
    at: datetime

    @property
    def line(self) -> str:
        verdict = {True: " (worked)", False: " (failed)", None: ""}[self.success]
        return f"Outcome{verdict}: {self.text}"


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
        ]


class DecisionList(Results[Decision]):
    _of = Decision
