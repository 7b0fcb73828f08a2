"""Keys for the HTTP and MCP servers."""

from datetime import datetime

from pydantic import Field

from graphmem.core.records import Record


class Key(Record):
    """It opens one user's memory, or one project of it. `id` is a hash of the secret, and opens nothing."""

    user_id: str | None = None
    """None for an operator's, which opens every memory."""
    read_only: bool = False
    expires_at: datetime | None = None
    project: str | None = None
    name: str | None = None
    shared: tuple[str, ...] = ()
    writable: tuple[str, ...] = ()
    created_at: datetime
    revoked_at: datetime | None = None


class NewKey(Key):
    secret: str = Field(repr=False)
    """The bearer token. It is not stored, so it cannot be shown again."""
