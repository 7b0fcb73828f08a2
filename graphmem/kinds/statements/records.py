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
    topical: bool = False
    """Whether an instruction applies only to some requests."""
    valid_to: datetime | None = None
    """When it was replaced or cancelled, or a fact in it was closed. `at`, if it was retracted."""
    ended_by: str | None = None
    """The id of the statement that replaced or cancelled it."""
