"""A shared space's documents."""

from datetime import datetime
from typing import Any, NamedTuple

from pydantic import Field

from graphmem.core.records import Record

MOST_FILE_BYTES = 50 * 1024 * 1024
MOST_TEXT_BYTES = 2 * 1024 * 1024
MOST_SECTIONS = 5000


class Part(NamedTuple):
    """A section as it was read. `heading` is the path of titles down to it."""

    heading: str | None
    text: str


class Document(Record):
    name: str
    at: datetime
    section_count: int
    metadata: dict[str, Any] = Field(default_factory=dict)


class Section(Record):
    """What recall finds of a document."""

    document: str
    document_id: str
    heading: str | None = None
    position: int
    text: str
    at: datetime
    metadata: dict[str, Any] = Field(default_factory=dict)
