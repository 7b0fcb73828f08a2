"""Documents, their versions and their sections."""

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
    version: int = 1
    project: str | None = None
    author: str | None = None
    """In a shared space, who wrote it."""


class DocumentVersion(Document):
    """One version, whole. HTML is kept as Markdown, and a PDF as the text of its pages."""

    document_id: str
    text: str


class Section(Record):
    """What recall finds of a document."""

    document: str
    document_id: str
    heading: str | None = None
    position: int
    text: str
    at: datetime
    metadata: dict[str, Any] = Field(default_factory=dict)
    project: str | None = None
    author: str | None = None
