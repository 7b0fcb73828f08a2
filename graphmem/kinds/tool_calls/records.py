"""The tool ledger's records."""

from datetime import datetime
from typing import TYPE_CHECKING, Any

from graphmem.core.display import frames
from graphmem.core.records import Frozen, Record, Rows

if TYPE_CHECKING:
    from pandas import DataFrame


MOST_RESULT_BYTES = 32 * 1024 * 1024


class ToolCall(Record):
    """One call. `text` is its digest: how its output starts, and what went wrong in it or how it ends."""

    tool: str
    args: Any
    result: Any = None
    error: str | None = None
    text: str
    at: datetime
    call_id: str | None = None
    project: str | None = None
    session: str | None = None
    author: str | None = None
    """In a shared space, who wrote it."""
    result_bytes: int
    result_omitted: bool = False
    """A bulky result is left out of a recall hit. `get(id)` has it."""
    conflicts_with: str | None = None
    """The id of the same call's last success before this one, if that had another result."""


class ToolConflict(Record):
    """A call that has given different results. `calls` holds the newest call for each, oldest first."""

    tool: str
    args: Any
    project: str | None
    calls: list[ToolCall]


class ToolStats(Frozen):
    calls: int
    errors: int
    repeats: int
    """Successes of a call that had succeeded already."""
    conflicts: int
    result_bytes: int


class LedgerStats(ToolStats):
    by_tool: dict[str, ToolStats]

    def rows(self) -> Rows:
        return Rows({"tool": tool, **dict(stats)} for tool, stats in self.by_tool.items())

    def to_pandas(self) -> "DataFrame":
        """One row for each tool."""
        return frames.of_rows(self.rows(), ["tool", *ToolStats.model_fields])
