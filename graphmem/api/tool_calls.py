"""`user.tool_calls`"""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, timedelta
from functools import partial
from typing import Any

from graphmem.api.services import Group
from graphmem.model.batching import batches
from graphmem.model.checks import whole_number
from graphmem.model.errors import InvalidInput
from graphmem.model.ids import derived_id, new_id
from graphmem.model.listing import Results
from graphmem.model.times import DISTANT_PAST, Time, optional_instant
from graphmem.model.tool_calls import (
    MOST_RESULT_BYTES,
    LedgerStats,
    ToolCall,
    ToolConflict,
    canonical,
    digest,
)
from graphmem.store import archive, chunks, tool_calls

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
            digests = [
                chunk
                for n in batch
                for chunk in chunks.chunks_of(
                    n["uid"], "tool_call", n["text"], n["at"], project=n["project"], session=n["session"]
                )
            ]
            digests = chunks.embedded(self._backend.embedder(), digests)
            stored += self._write(partial(tool_calls.append, calls=batch, digests=digests))
        return Results(stored, ToolCall)

    def lookup(
        self, tool: str, args: Any, *, max_age: timedelta | float | None = None, project: str | None = None
    ) -> ToolCall | None:
        """The newest success of exactly this call in this project. A number as `max_age` is seconds."""
        project = self._checks.optional_name(project, "project")
        key = tool_calls.key_of(self._owner, project, self._checks.name(tool, "tool"), self._args(args))
        since = DISTANT_PAST
        if max_age is not None:
            seconds = max_age.total_seconds() if isinstance(max_age, timedelta) else max_age
            if not (isinstance(seconds, int | float) and seconds >= 0):
                raise InvalidInput(f"max_age must be a timedelta or seconds, from 0 up, not {max_age!r:.40}.")
            with suppress(OverflowError):
                since = self._backend.now() - timedelta(seconds=seconds)
        call = self._read(lambda tx: tool_calls.lookup(tx, key, since))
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
            "args_hash": None if args is None else tool_calls.args_hash(self._args(args)),
            "project": self._checks.optional_name(project, "project"),
            "session": self._checks.optional_name(session, "session"),
        }
        start = optional_instant(since, "since")
        last = None if limit is None else whole_number(limit, "limit", most=10**9)
        return Results(
            self._whole(self._read(lambda tx: tool_calls.history(tx, self._owner, start, last, **having))),
            ToolCall,
        )

    def conflicts(self, tool: str | None = None, *, project: str | None = None) -> Results[ToolConflict]:
        """The calls that gave different results for the same arguments."""
        tool = self._checks.optional_name(tool, "tool")
        project = self._checks.optional_name(project, "project")
        found = self._read(lambda tx: tool_calls.conflicts(tx, self._owner, tool, project))
        return Results(
            [each.model_copy(update={"calls": self._whole(each.calls)}) for each in found], ToolConflict
        )

    def stats(self, *, project: str | None = None) -> LedgerStats:
        project = self._checks.optional_name(project, "project")
        return self._read(lambda tx: tool_calls.stats(tx, self._owner, project))

    def _whole(self, calls: list[ToolCall]) -> list[ToolCall]:
        return [archive.whole(self._backend, self._owner, call) for call in calls]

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
        key = tool_calls.key_of(self._owner, names["project"], tool, args)
        args_text = json.dumps(args, ensure_ascii=False)
        # Some providers number their calls afresh in each chat, and a retry keeps the id of what failed.
        replay_key = derived_id(key, names["session"], names["call_id"], error is None)
        return names | {
            "uid": replay_key if names["call_id"] else new_id(),
            "tool": tool,
            "args": args_text,
            "args_hash": tool_calls.args_hash(args),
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
