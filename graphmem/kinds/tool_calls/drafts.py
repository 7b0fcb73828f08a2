"""From a call as it was given to the properties of its node."""

import json
from collections.abc import Mapping, Sequence
from datetime import UTC
from types import SimpleNamespace
from typing import Any

from graphmem.core.errors import InvalidInput
from graphmem.core.ids import canonical, derived_id, record_id
from graphmem.core.owners import Owner
from graphmem.core.times import optional_instant
from graphmem.kinds.tool_calls import store
from graphmem.kinds.tool_calls.digests import digest
from graphmem.kinds.tool_calls.records import MOST_RESULT_BYTES
from graphmem.registry.groups import Services
from graphmem.registry.indexing import entries_for
from graphmem.store.backend import Backend
from graphmem.store.checks import Checks
from graphmem.store.chunks import Chunk

KEYS = ("tool", "args", "result", "error", "call_id", "at", "project", "session")


def args_of(checks: Checks, args: Any) -> Any:
    if isinstance(args, str):
        try:
            args = json.loads(checks.text(args, "args").strip() or "{}")
        except (json.JSONDecodeError, RecursionError) as error:
            raise InvalidInput(f"args is not JSON: {error}. Pass a dict, or its JSON text.") from None
    return json.loads(checks.json({} if args is None else args, "args"))


def draft_of(backend: Backend, owner: Owner, call: Mapping[str, Any]) -> dict[str, Any]:
    if not isinstance(call, Mapping) or call.keys() - set(KEYS):
        raise InvalidInput(f"Each call must be a dict with no keys but {', '.join(KEYS)}.")
    checks = backend.checks
    tool, args = checks.name(call.get("tool"), "tool"), args_of(checks, call.get("args"))
    names = {key: checks.optional_name(call.get(key), key) for key in ("call_id", "project", "session")}
    result, error = call.get("result"), call.get("error")
    if error is not None:
        described = f"{type(error).__name__}: {error}" if isinstance(error, BaseException) else error
        error = checks.text(described, "error")
    is_json = not isinstance(result, str)
    text = (checks.json if is_json else checks.text)(result, "result", limit=MOST_RESULT_BYTES)
    if is_json and checks.policy.secrets == "discard":
        text = json.dumps(checks.content(json.loads(text)), ensure_ascii=False)
    key = store.key_of(owner, names["project"], tool, args)
    args_text = json.dumps(checks.content(args), ensure_ascii=False)
    # Some providers number their calls afresh in each chat, and a retry keeps the id of what failed.
    replay_key = derived_id(key, names["session"], names["call_id"], error is None)
    return names | {
        "uid": replay_key if names["call_id"] else record_id(),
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
        "at": (optional_instant(call.get("at"), "at") or backend.now()).astimezone(UTC),
    }


def chunks_for(services: Services, drafts: Sequence[Mapping[str, Any]]) -> list[Chunk]:
    calls = [SimpleNamespace(id=each["uid"], **each) for each in drafts]
    return [chunk for entry in entries_for(services, "tool_call", calls) for chunk in entry.chunks]


def _result_hash(text: str, *, is_json: bool) -> str:
    return derived_id(is_json, canonical(json.loads(text)) if is_json else text)
