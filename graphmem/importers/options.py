"""What a caller can say about a source."""

from collections.abc import Mapping
from typing import Any, TypedDict

FORMATS = ("chatgpt", "claude", "openai", "sharegpt", "langchain", "mem0", "csv", "neo4j-agent-memory")
DATE_ORDERS = ("dmy", "mdy", "ymd")


class ImportOptions(TypedDict, total=False):
    format: str | None
    """One of `FORMATS`. Without it, the content decides."""
    from_user: str | None
    """Only the records of this user of the source."""
    date_order: str | None
    """"dmy", "mdy" or "ymd", for dates such as 01/02/2024 when the rest of the file does not settle it."""
    timezone: str | None
    """The IANA zone of times that name none. The default is UTC."""
    encoding: str | None
    columns: Mapping[str, str] | None
    """A table's own headers by field, such as {"content": "Remark"}."""
    source_auth: Any
    source_database: str | None
    strict: bool
    """Refuse the whole source if any record is broken."""
