"""What an import came to."""

from collections import Counter
from datetime import datetime

from graphmem.core.records import Frozen
from graphmem.importers.items import Entry, Skip, Statement, Turn

_MOST_NAMED = 1000


class Skipped(Frozen):
    where: str
    problem: str


class ImportReport(Frozen):
    formats: tuple[str, ...]
    users: tuple[str, ...]
    """Whose memory the records go to."""
    sessions: int
    messages: int
    facts: int
    """Those that the source holds as facts. The ones read out of messages are not counted."""
    tool_calls: int
    undated: int
    """Messages with no time in or near them, which are dated at the import."""
    first_at: datetime | None
    last_at: datetime | None
    added: int
    updated: int
    unchanged: int
    """These three count messages, facts and tool calls together. A preview leaves them at 0."""
    skipped: dict[str, int]
    """By reason."""
    broken: tuple[Skipped, ...]
    """The first thousand broken records."""


class Tally:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.skipped: Counter[str] = Counter()
        self.broken: list[Skipped] = []
        self.users: set[str | None] = set()
        self._sessions: set[tuple[str | None, str]] = set()
        self._span: list[datetime] = []

    @property
    def entries(self) -> int:
        return sum(self.counts[kind] for kind in ("messages", "facts", "tool_calls"))

    def skip(self, skip: Skip) -> None:
        self.skipped[skip.reason] += 1
        if skip.problem and len(self.broken) < _MOST_NAMED:
            self.broken.append(Skipped(where=skip.where, problem=skip.problem))

    def count(self, entry: Entry) -> None:
        self.users.add(entry.user)
        if not isinstance(entry, Turn):
            self.counts["facts" if isinstance(entry, Statement) else "tool_calls"] += 1
            return
        self.counts["messages"] += 1
        if entry.session:
            self._sessions.add((entry.user, entry.session))
        if entry.at:
            self._span = [min([entry.at, *self._span]), max([entry.at, *self._span])]
        else:
            self.counts["undated"] += 1

    def report(self, formats: set[str], users: set[str]) -> ImportReport:
        counted = ("messages", "facts", "tool_calls", "undated", "added", "updated", "unchanged")
        return ImportReport(
            formats=tuple(sorted(formats)),
            users=tuple(sorted(users)),
            sessions=len(self._sessions),
            first_at=min(self._span, default=None),
            last_at=max(self._span, default=None),
            skipped=dict(self.skipped.most_common()),
            broken=tuple(self.broken),
            **{name: self.counts[name] for name in counted},
        )
