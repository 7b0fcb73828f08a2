"""Messages and sessions."""

from datetime import datetime, timedelta
from typing import Any, Literal

from pydantic import Field

from graphmem.core.records import Record
from graphmem.store.retention import ORDINARY_IMPORTANCE, Retention

Role = Literal["user", "assistant", "system", "tool"]
WRITTEN_BY_A_MODEL = {"written_by": "assistant"}
"""The metadata of a note that a model saved in the user's voice."""
IN_THE_LEDGER = {"in_ledger": True}
"""The metadata of a tool's message whose call was recorded apart from it."""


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
    is_error: bool = False
    """A tool's message that reports a failure."""
    task: str | None = None
    retention: Retention = "long_term"
    ttl: timedelta | None = None
    importance: float = ORDINARY_IMPORTANCE
    uses: int = 0
    count: int = 1
    """How often it was said, once repeats are merged into it."""
    tier: Literal["hot", "cold"] = "hot"
    """Where the original is. `get` reads a cold one back whole."""

    @property
    def content(self) -> str | list[Any]:
        """The content as it was given: its blocks if it had any, else its text."""
        return self.text if self.blocks is None else self.blocks


class Source(Record):
    """The message that a memory came from."""

    message_id: str | None = None
    session: str | None = None
    expired: bool = False


class Session(Record):
    name: str
    started_at: datetime
    last_at: datetime
    message_count: int
