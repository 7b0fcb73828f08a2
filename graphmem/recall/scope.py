"""Which memories one recall may see."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from graphmem.core.owners import Owner
from graphmem.core.times import DISTANT_FUTURE, DISTANT_PAST, microseconds
from graphmem.messages.records import Message
from graphmem.recall.ranking.candidates import Candidate
from graphmem.store.policy import Policy
from graphmem.store.retention import Lifetimes

ALWAYS = (microseconds(DISTANT_PAST), microseconds(DISTANT_FUTURE))


@dataclass
class Scope:
    owner: Owner
    kinds: tuple[str, ...]
    now: datetime
    spaces: tuple[Owner, ...] = ()
    as_of: datetime | None = None
    known_at: datetime | None = None
    since: datetime | None = None
    until: datetime | None = None
    session: str | None = None
    project: str | None = None
    filter: dict[str, Any] | None = None
    lifetimes: Lifetimes = field(default_factory=lambda: Policy().lifetimes)

    def __post_init__(self) -> None:
        self.owners = {owner.key: owner for owner in (self.owner, *self.spaces)}
        self.known_by = microseconds(self.known_at or DISTANT_FUTURE)
        self._asked = microseconds(self.since or DISTANT_PAST), microseconds(self.until or DISTANT_FUTURE)
        # When a message must have been said. One from after `as_of` is not said yet.
        end = min(self._asked[1], microseconds(self.as_of) + 1) if self.as_of else self._asked[1]
        self.period = self._asked[0], end

    @property
    def everything_ages(self) -> bool:
        return self.lifetimes.by_retention["long_term"] is not None

    @property
    def moment(self) -> datetime:
        return self.as_of or self.now

    def origin_of(self, owner: str, record: object) -> dict[str, Any]:
        """A hit's `space` and `author`."""
        if (holder := self.owners[owner]).kind != "space":
            return {}
        return {
            "space": holder.name,
            "author": getattr(record, "name" if isinstance(record, Message) else "author", None),
        }

    def admits(self, candidate: Candidate) -> bool:
        """The indexes filter seeds by the same rules. This also covers what traversal reaches."""
        if candidate.owner not in self.owners or candidate.kind not in self.kinds or candidate.withheld:
            return False
        in_project = candidate.project == self.project or candidate.personal
        if self.project is not None and candidate.owner == self.owner.key and not in_project:
            return False
        if self.session is not None and self.session not in (candidate.session, *candidate.sources.values()):
            return False
        if candidate.kind != "fact":
            recorded = (candidate.recorded_at or candidate.at) <= self.known_by
            return recorded and self.period[0] <= candidate.at < self.period[1]
        begun = candidate.valid_from is None or candidate.valid_from <= microseconds(self.moment)
        dates = (candidate.at, candidate.valid_from or candidate.at)
        return begun and any(self._asked[0] <= date < self._asked[1] for date in dates)


RELEVANT = 0.3
"""The floor for what goes to a model."""
CHANNELS = ("vector", "keywords")


@dataclass(frozen=True)
class Method:
    channels: tuple[str, ...] = CHANNELS
    hops: int = 2
    rerank: bool = False
    floor: float = 0.0
    asks_memory: bool = False
    """The query is known to be about what is remembered, however general it sounds."""
    reserved: Mapping[str, int] = field(default_factory=dict)
    """By topic lane, how many hits come beside the best."""


DEFAULT_METHOD = Method()
