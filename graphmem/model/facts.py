"""Facts, entities and profile versions, as callers see them."""

from datetime import datetime
from typing import TYPE_CHECKING

from graphmem.model.base import Record
from graphmem.model.checks import whole_number
from graphmem.model.listing import Results
from graphmem.model.messages import Source

if TYPE_CHECKING:
    from graphmem.model.display.plot import TimelinePlot


class Fact(Record):
    """One value over one interval. `valid_from` is None if it is unknown, `valid_to` while it holds."""

    subject: str
    predicate: str
    object: str
    text: str
    negated: bool = False
    valid_from: datetime | None = None
    valid_to: datetime | None = None
    conflict: bool = False
    project: str | None = None
    at: datetime
    """When it was first said."""
    sources: tuple[Source, ...] = ()


class FactList(Results[Fact]):
    _of = Fact

    def plot(self, limit: int = 60) -> "TimelinePlot":
        """Draws when each fact held, for at most `limit` facts. The user's own come first."""
        from graphmem.model.display.plot import TimelinePlot

        return TimelinePlot(self, whole_number(limit, "limit", most=10**6))


class Entity(Record):
    name: str
    type: str
    aliases: tuple[str, ...] = ()


class Neighbor(Entity):
    """An entity `hops` facts away, with the facts that lead to it."""

    hops: int
    via: tuple[Fact, ...]


class Version(Record):
    """One link of a version chain. `valid_to` is None for the current one."""

    valid_from: datetime
    valid_to: datetime | None = None
    recorded_at: datetime


class ProfileVersion(Version):
    text: str
    automatic: bool
    """Written from the facts, and not by the caller."""
