"""Facts, entities and profile versions, as callers see them."""

from datetime import datetime

from graphmem.core.records import Record, Version
from graphmem.extraction.records import Action
from graphmem.messages.records import Source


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


class Ruling(Record):
    """What a model did about one claim, on reading one message."""

    action: Action
    text: str
    model: str
    source: Source
    at: datetime


class Entity(Record):
    name: str
    type: str
    aliases: tuple[str, ...] = ()


class Neighbor(Entity):
    """An entity `hops` facts away, with the facts that lead to it."""

    hops: int
    via: tuple[Fact, ...]


class ProfileVersion(Version):
    text: str
    automatic: bool
    """Written from the facts, and not by the caller."""
