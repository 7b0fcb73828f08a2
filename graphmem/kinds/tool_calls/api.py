"""`user.tool_calls`"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any

from graphmem.core.batching import batches
from graphmem.core.records import Results
from graphmem.core.times import DISTANT_PAST, Time, optional_instant
from graphmem.kinds.tool_calls import store
from graphmem.kinds.tool_calls.drafts import KEYS, args_of, chunks_for, draft_of
from graphmem.kinds.tool_calls.records import LedgerStats, ToolCall, ToolConflict
from graphmem.lifecycle import archive
from graphmem.registry.groups import Group
from graphmem.store.checks import checked, page


class ToolCalls(Group):
    """An append-only ledger of tool calls, so that an agent need not make one twice."""

    def record(
        self,
        tool: str,
        args: Any,
        result: Any = None,
        *,
        error: str | BaseException | None = None,
        call_id: str | None = None,
        at: Time | None = None,
        project: str | None = None,
        session: str | None = None,
    ) -> ToolCall:
        """`args` is a dict or its JSON text, and `result` a string or any JSON value of up to 32 MiB.

        The same call under the same `call_id` is a replay, and changes nothing.
        """
        values = (tool, args, result, error, call_id, at, project, session)
        return self.record_many([dict(zip(KEYS, values, strict=True))])[0]

    def record_many(self, calls: Iterable[Mapping[str, Any]]) -> Results[ToolCall]:
        """Each is a dict of `record`'s arguments. All are checked before any is written."""
        stored: list[ToolCall] = []
        drafts = [draft_of(self._backend, self._owner, call) for call in calls]
        for batch in batches(drafts, lambda node: node["result_bytes"]):
            stored += self._write(
                partial(store.append, calls=batch, digests=chunks_for(self._services, batch))
            )
        return Results(stored, ToolCall)

    def lookup(
        self, tool: str, args: Any, *, max_age: timedelta | float | None = None, project: str | None = None
    ) -> ToolCall | None:
        """The newest success of exactly this call in this project. A number as `max_age` is seconds."""
        project = self._checks.optional_name(project, "project")
        key = store.key_of(self._owner, project, self._checks.name(tool, "tool"), args_of(self._checks, args))
        since = DISTANT_PAST
        if max_age is not None:
            seconds = max_age.total_seconds() if isinstance(max_age, timedelta) else max_age
            seconds = checked(seconds, "max_age", "a timedelta or seconds, from 0 up", float, ge=0)
            with suppress(OverflowError):
                since = self._backend.now() - timedelta(seconds=seconds)
        call = self._read(lambda tx: store.lookup(tx, key, since))
        return call and self._whole([call])[0]

    def history(
        self,
        tool: str | None = None,
        args: Any = None,
        *,
        project: str | None = None,
        session: str | None = None,
        since: Time | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> Results[ToolCall]:
        """Oldest first, failures too. `limit` and `offset` count back from the newest."""
        having = {
            "tool": self._checks.optional_name(tool, "tool"),
            "args_hash": None if args is None else store.args_hash(args_of(self._checks, args)),
            "project": self._checks.optional_name(project, "project"),
            "session": self._checks.optional_name(session, "session"),
        }
        start = optional_instant(since, "since")
        last = page(limit, offset)
        return Results(
            self._whole(self._read(lambda tx: store.history(tx, self._owner, start, last, **having))),
            ToolCall,
        )

    def conflicts(
        self,
        tool: str | None = None,
        *,
        project: str | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> Results[ToolConflict]:
        """The calls that gave different results for the same arguments."""
        tool = self._checks.optional_name(tool, "tool")
        project = self._checks.optional_name(project, "project")
        found = self._read(lambda tx: store.conflicts(tx, self._owner, tool, project))
        return Results(
            [each.model_copy(update={"calls": self._whole(each.calls)}) for each in found], ToolConflict
        )[page(limit, offset)]

    def stats(self, *, project: str | None = None) -> LedgerStats:
        project = self._checks.optional_name(project, "project")
        return self._read(lambda tx: store.stats(tx, self._owner, project))

    def _whole(self, calls: list[ToolCall]) -> list[ToolCall]:
        """With the results that are in cold storage."""
        found = [c.result_omitted and archive.read_back(self._backend, self._owner, c.id) for c in calls]
        return [
            whole if isinstance(whole, ToolCall) else call for whole, call in zip(found, calls, strict=True)
        ]
