"""A sentence of the user's, in their own words."""

from datetime import datetime
from typing import Literal, get_args

from graphmem.core.records import Record
from graphmem.messages.records import Source

StatementKind = Literal["instruction", "preference", "plan", "personal"]
STATEMENT_KINDS: tuple[StatementKind, ...] = get_args(StatementKind)


class Statement(Record):
    text: str
    kind: StatementKind
    at: datetime
    sources: tuple[Source, ...] = ()
    project: str | None = None
    speaker: str | None = None
    """The name of who said it, if that is not the memory's own user."""
    due: datetime | None = None
    """The start of the day or period that a plan looks forward to, in the speaker's zone."""
    topical: bool = False
    """Whether an instruction applies only to some requests."""
    valid_to: datetime | None = None
    """When it was replaced, cancelled or over, or a fact in it was closed. `at`, if it was retracted."""
    ended_by: str | None = None
    """The id of the statement that replaced or cancelled it."""

    @property
    def author(self) -> str | None:
        return self.speaker
