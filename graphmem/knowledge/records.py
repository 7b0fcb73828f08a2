"""Facts, entities and profile versions, as callers see them."""

import json
from datetime import date, datetime
from typing import TYPE_CHECKING, Any

from pydantic import Field, model_validator

from graphmem.core.records import Frozen, Record, Results, Rows, Version
from graphmem.extraction.records import Action
from graphmem.messages.records import Source

if TYPE_CHECKING:
    from pandas import DataFrame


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
    value: str | bool | int | float | datetime | date | None = None
    """The object, as a number, a date or a boolean if it was given or declared as one."""
    subject_id: str | None = None
    object_id: str | None = None
    """None where the object is a plain value."""
    metadata: dict[str, Any] = Field(default_factory=dict)
    author: str | None = None
    """In a shared space, who first stated it."""

    @model_validator(mode="before")
    @classmethod
    def _from_stored(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        value, metadata = given.get("value"), given.get("metadata") or {}
        return given | {
            "value": given.get("object") if value is None else value,
            "metadata": json.loads(metadata) if isinstance(metadata, str) else metadata,
        }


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
    key: str | None = None
    """For a record, its external key."""
    project: str | None = None


class EntityRecord(Entity):
    """A record as it stood at one time. A relation's value is its object's key, or else its name."""

    fields: dict[str, Any]
    text: str
    at: datetime
    """When its last change took effect."""

    def __getitem__(self, field: str) -> Any:
        return self.fields[field]


class RecordList(Results[EntityRecord]):
    _of = EntityRecord

    def rows(self) -> Rows:
        return Rows(each.fields for each in self)

    def to_pandas(self) -> "DataFrame":
        """One row for each record, and one column for each field."""
        return self.rows().to_pandas()


class Duplicate(Frozen):
    """Two entities that are likely one. `entities.merge(kept, other)` makes them so."""

    kept: Entity
    other: Entity
    reason: str


class Neighbor(Entity):
    """An entity `hops` facts away, with the facts that lead to it."""

    hops: int
    via: tuple[Fact, ...]


class ProfileVersion(Version):
    text: str
    automatic: bool
    """Written from the facts, and not by the caller."""
