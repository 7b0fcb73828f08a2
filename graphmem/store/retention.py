"""How long a message is kept. Times are microseconds since 1970."""

from math import log2
from typing import Literal, NamedTuple, get_args

Retention = Literal["session", "task", "long_term", "pinned"]
RETENTIONS: tuple[Retention, ...] = get_args(Retention)
ORDINARY_IMPORTANCE = 0.5
OFTEN = 5
"""A memory that has been used this many times is promoted."""

_IMPORTANCE_RANGE = 16
_DECISION_FACTOR = 4
_USE_BONUS = 0.25


class Lifetimes(NamedTuple):
    """The policy's durations, in microseconds."""

    by_retention: dict[str, int | None]
    after_task: int
    grace: int


class Age(NamedTuple):
    retention: str
    recorded_at: int
    ttl: int | None
    importance: float
    uses: int
    last_used_at: int | None
    behind_a_decision: bool
    task_completed_at: int | None

    @property
    def is_often_used(self) -> bool:
        return self.uses >= OFTEN

    def expires_at(self, lifetimes: Lifetimes) -> int | None:
        """When its TTL runs out, or None for never."""
        retention = self.promoted()
        ttl = self.ttl or lifetimes.by_retention.get(retention)
        if retention == "pinned":
            return None
        factor = _IMPORTANCE_RANGE ** (self.importance - ORDINARY_IMPORTANCE)
        factor *= (1 + _USE_BONUS * log2(1 + self.uses)) * (_DECISION_FACTOR if self.behind_a_decision else 1)
        start = max(self.recorded_at, self.last_used_at or 0) if self.is_often_used else self.recorded_at
        ends = [] if ttl is None else [start + ttl * factor]
        if retention == "task" and self.task_completed_at is not None and not self.ttl:
            ends.append(max(start, self.task_completed_at) + lifetimes.after_task * factor)
        return int(min(ends)) if ends else None

    def promoted(self) -> str:
        """What is often used becomes long-term, unless the caller gave it a TTL of its own."""
        short = self.retention in ("session", "task")
        return "long_term" if short and self.is_often_used and not self.ttl else self.retention

    def overdue(self, lifetimes: Lifetimes, now: int) -> float | None:
        """How many of its own lifetimes it is past its TTL. None if it is not."""
        end = self.expires_at(lifetimes)
        return None if end is None or now < end else (now - end) / max(end - self.recorded_at, 1)

    def worth(self) -> tuple[bool, bool, float, int]:
        """Over the cap, the least of these goes first."""
        return (
            self.is_often_used,
            self.behind_a_decision,
            self.importance,
            self.last_used_at or self.recorded_at,
        )
