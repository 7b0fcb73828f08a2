"""The tool ledger."""

import json
from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from graphmem.core.ids import canonical, derived_id
from graphmem.core.owners import Owner
from graphmem.core.times import DISTANT_PAST
from graphmem.db.database import Tx
from graphmem.db.values import fields, native_time
from graphmem.kinds.tool_calls.records import LedgerStats, ToolCall, ToolConflict, ToolStats
from graphmem.messages import store as messages
from graphmem.registry import indexing
from graphmem.store import chunks, nodes, owners
from graphmem.store.checks import rows_of
from graphmem.store.chunks import Chunk
from graphmem.store.owners import Locked


def args_hash(args: Any) -> str:
    return derived_id(canonical(args))


def key_of(owner: Owner, project: str | None, tool: str, args: Any) -> str:
    return owner.id_for("call", project, tool, args_hash(args))


def as_call(node: dict[str, Any]) -> ToolCall:
    """`node` is a call's fields. This is the one place that reads `result`."""
    result = node.get("result")
    if result is not None and node["result_is_json"]:
        result = json.loads(result)
    return ToolCall(**node | {"args": json.loads(node["args"]), "result": result})


def append(locked: Locked, calls: Sequence[dict[str, Any]], digests: Sequence[Chunk]) -> list[ToolCall]:
    """`calls` are the new nodes' own properties. One that is known already is returned as it is stored."""
    keys = [
        {"uid": c["uid"], "forgotten": messages.forgotten_id(c["uid"]), "key": c["call_key"], "at": c["at"]}
        for c in calls
    ]
    around = {row["uid"]: row for row in locked.tx.run("tool_calls.neighbours", calls=keys)}
    new: dict[str, dict[str, Any]] = {}
    for turn, call in enumerate(calls):
        if call["uid"] in around:
            new.setdefault(
                call["uid"], locked.authored("tool_call", **call, recorded_at=locked.now, turn=turn)
            )
    previous = _chain(new.values(), around)
    indexing.attach(locked, locked.owner.uid, "CALLED", "ToolCall", list(new.values()))
    if displaced := list(previous.keys() - new.keys()):
        locked.tx.run("tool_calls.unlink", uids=displaced)
    if previous:
        locked.tx.run("tool_calls.link", pairs=list(previous.items()))
    chunks.write(locked, [chunk for chunk in digests if chunk.record in new])
    owners.add_projects(locked, [call["project"] for call in calls])
    replayed = [call["uid"] for call in calls if call["uid"] not in new]
    known = {call.id: call for call in load(locked.tx, locked.owner, replayed)} if replayed else {}
    return [known.get(call["uid"]) or as_call(fields(new.get(call["uid"], call))) for call in calls]


def _chain(new: Iterable[dict[str, Any]], around: dict[str, dict[str, Any]]) -> dict[str, str]:
    """Gives each new node its `position` and `conflicts_with`. Returns the PREVIOUS edges to draw."""
    edges = {}
    last_in_gap: dict[tuple[str, str | None], dict[str, Any]] = {}
    last_success: dict[str, dict[str, Any]] = {}
    for node in sorted(new, key=lambda node: node["at"]):
        key = node["call_key"]
        previous, success, following = (
            around[node["uid"]][name] for name in ("previous", "success", "following")
        )
        previous = last_in_gap.get((key, following), previous)
        if key in last_success and (not success or native_time(success["at"]) <= last_success[key]["at"]):
            success = last_success[key]
        node["position"] = previous["position"] + 1 if previous else 1
        if previous:
            edges[node["uid"]] = previous["uid"]
        if following:
            edges[following] = node["uid"]
        last_in_gap[key, following] = node
        if node["error"] is None:
            last_success[key] = node
            if success and success["result_hash"] != node["result_hash"]:
                node["conflicts_with"] = success["uid"]
    return edges


def lookup(tx: Tx, key: str, since: datetime) -> ToolCall | None:
    node = tx.value("tool_calls.lookup", key=key, since=since.astimezone(UTC))
    return None if node is None else as_call(fields(node))


def load(tx: Tx, owner: Owner, ids: Collection[str], most_bytes: int | None = None) -> list[ToolCall]:
    rows = tx.column("tool_calls.by_id", owner=owner.key, uids=list(ids), most_bytes=most_bytes)
    return [as_call(fields(row)) for row in rows]


def history(
    tx: Tx, owner: Owner, since: datetime | None, last: slice, **having: str | None
) -> list[ToolCall]:
    """`having` holds `tool`, `args_hash`, `project` and `session`. None matches anything."""
    start = (since or DISTANT_PAST).astimezone(UTC)
    rows = tx.column("tool_calls.history", owner_uid=owner.uid, since=start, **rows_of(last), **having)
    return [as_call(fields(row)) for row in reversed(rows)]


def conflicts(tx: Tx, owner: Owner, tool: str | None, project: str | None) -> list[ToolConflict]:
    found = []
    for row in tx.run("tool_calls.conflicts", owner_uid=owner.uid, tool=tool, project=project):
        calls = [as_call(fields(node)) for node in row["results"]]
        first = calls[0]
        found.append(
            ToolConflict(id=row["key"], tool=first.tool, args=first.args, project=first.project, calls=calls)
        )
    return found


def stats(tx: Tx, owner: Owner, project: str | None) -> LedgerStats:
    rows = tx.run("tool_calls.stats", owner_uid=owner.uid, tool=None, project=project)
    by_tool = {row["tool"]: row["stats"] for row in rows}
    totals = {name: sum(row[name] for row in by_tool.values()) for name in ToolStats.model_fields}
    return LedgerStats(**totals, by_tool=by_tool)


def forget(locked: Locked, uid: str) -> list[str]:
    locked.tx.run("tool_calls.prepare_to_forget", uid=uid, forgotten=messages.forgotten_id(uid))
    nodes.delete(locked, [uid])
    return [uid]
