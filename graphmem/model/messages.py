"""Messages and sessions."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from graphmem.model.base import Record

Role = Literal["user", "assistant", "system", "tool"]


class Message(Record):
    """One stored turn or note. `message_id` is the caller's id, and `at` keeps the speaker's UTC offset."""

    text: str
    role: Role = "user"
    at: datetime
    recorded_at: datetime | None = None
    name: str | None = None
    message_id: str | None = None
    session: str | None = None
    project: str | None = None
    metadata: dict[str, Any] = Field(default_factory=dict)
    blocks: list[Any] | None = None
    tool_calls: list[dict[str, Any]] = Field(default_factory=list)
    tool_call_id: str | None = None

    @property
    def content(self) -> str | list[Any]:
        """The content as it was given: its blocks if it had any, else its text."""
        return self.text if self.blocks is None else self.blocks


class Source(Record):
    """The message that a memory came from."""

    message_id: str | None = None
    session: str | None = None


class Session(Record):
    name: str
    started_at: datetime
    last_at: datetime
    message_count: int
