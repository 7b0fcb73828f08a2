"""`user.tool_calls`"""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, timedelta
from functools import partial
from types import SimpleNamespace
from typing import Any

from graphmem.core.batching import batches
from graphmem.core.errors import InvalidInput
from graphmem.core.ids import canonical, derived_id, new_id
from graphmem.core.records import Results
from graphmem.core.times import DISTANT_PAST, Time, optional_instant
from graphmem.kinds.tool_calls import store
from graphmem.kinds.tool_calls.records import MOST_RESULT_BYTES, LedgerStats, ToolCall, ToolConflict, digest
from graphmem.lifecycle import archive
from graphmem.registry.groups import Group
from graphmem.registry.indexing import entries_for
from graphmem.store.checks import checked, whole_number

_KEYS = ("tool", "args", "result", "error", "call_id", "at", "project", "session")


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
        return self.record_many([dict(zip(_KEYS, values, strict=True))])[0]

    def record_many(self, calls: Iterable[Mapping[str, Any]]) -> Results[ToolCall]:
        """Each is a dict of `record`'s arguments. All are checked before any is written."""
        stored: list[ToolCall] = []
        for batch in batches([self._node(call) for call in calls], lambda node: node["result_bytes"]):
            entries = entries_for(
                self._services, "tool_call", [SimpleNamespace(id=n["uid"], **n) for n in batch]
            )
            digests = [chunk for entry in entries for chunk in entry.chunks]
            stored += self._write(partial(store.append, calls=batch, digests=digests))
        return Results(stored, ToolCall)

    def lookup(
        self, tool: str, args: Any, *, max_age: timedelta | float | None = None, project: str | None = None
    ) -> ToolCall | None:
        """The newest success of exactly this call in this project. A number as `max_age` is seconds."""
        project = self._checks.optional_name(project, "project")
        key = store.key_of(self._owner, project, self._checks.name(tool, "tool"), self._args(args))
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
    ) -> Results[ToolCall]:
        """Oldest first, failures too. `limit` keeps the newest so many."""
        having = {
            "tool": self._checks.optional_name(tool, "tool"),
            "args_hash": None if args is None else store.args_hash(self._args(args)),
            "project": self._checks.optional_name(project, "project"),
            "session": self._checks.optional_name(session, "session"),
        }
        start = optional_instant(since, "since")
        last = None if limit is None else whole_number(limit, "limit", most=10**9)
        return Results(
            self._whole(self._read(lambda tx: store.history(tx, self._owner, start, last, **having))),
            ToolCall,
        )

    def conflicts(self, tool: str | None = None, *, project: str | None = None) -> Results[ToolConflict]:
        """The calls that gave different results for the same arguments."""
        tool = self._checks.optional_name(tool, "tool")
        project = self._checks.optional_name(project, "project")
        found = self._read(lambda tx: store.conflicts(tx, self._owner, tool, project))
        return Results(
            [each.model_copy(update={"calls": self._whole(each.calls)}) for each in found], ToolConflict
        )

    def stats(self, *, project: str | None = None) -> LedgerStats:
        project = self._checks.optional_name(project, "project")
        return self._read(lambda tx: store.stats(tx, self._owner, project))

    def _whole(self, calls: list[ToolCall]) -> list[ToolCall]:
        """With the results that are in cold storage."""
        found = [c.result_omitted and archive.read_back(self._backend, self._owner, c.id) for c in calls]
        return [
            whole if isinstance(whole, ToolCall) else call for whole, call in zip(found, calls, strict=True)
        ]

    def _args(self, args: Any) -> Any:
        if isinstance(args, str):
            try:
                args = json.loads(self._checks.text(args, "args").strip() or "{}")
            except (json.JSONDecodeError, RecursionError) as error:
                raise InvalidInput(f"args is not JSON: {error}. Pass a dict, or its JSON text.") from None
        return json.loads(self._checks.json({} if args is None else args, "args"))

    def _node(self, call: Mapping[str, Any]) -> dict[str, Any]:
        if not isinstance(call, Mapping) or call.keys() - set(_KEYS):
            raise InvalidInput(f"Each call must be a dict with no keys but {', '.join(_KEYS)}.")
        checks = self._checks
        tool, args = checks.name(call.get("tool"), "tool"), self._args(call.get("args"))
        names = {key: checks.optional_name(call.get(key), key) for key in ("call_id", "project", "session")}
        result, error = call.get("result"), call.get("error")
        if error is not None:
            described = f"{type(error).__name__}: {error}" if isinstance(error, BaseException) else error
            error = checks.text(described, "error")
        is_json = not isinstance(result, str)
        text = (checks.json if is_json else checks.text)(result, "result", limit=MOST_RESULT_BYTES)
        if is_json and checks.policy.secrets == "discard":
            text = json.dumps(checks.content(json.loads(text)), ensure_ascii=False)
        key = store.key_of(self._owner, names["project"], tool, args)
        args_text = json.dumps(checks.content(args), ensure_ascii=False)
        # Some providers number their calls afresh in each chat, and a retry keeps the id of what failed.
        replay_key = derived_id(key, names["session"], names["call_id"], error is None)
        return names | {
            "uid": replay_key if names["call_id"] else new_id(),
            "tool": tool,
            "args": args_text,
            "args_hash": store.args_hash(args),
            "call_key": key,
            "result": text,
            "result_is_json": is_json,
            "result_bytes": len(text.encode()),
            "result_hash": _result_hash(text, is_json=is_json) if error is None else None,
            "error": error,
            "text": digest(tool, args_text, text, error),
            "at": self._time_or_now(call.get("at"), "at").astimezone(UTC),
        }


def _result_hash(text: str, *, is_json: bool) -> str:
    return derived_id(is_json, canonical(json.loads(text)) if is_json else text)
