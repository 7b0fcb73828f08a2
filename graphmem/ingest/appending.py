"""Storing raw messages, searchable by keyword and queued to be read."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from graphmem.core.ids import derived_id
from graphmem.core.owners import Owner
from graphmem.core.times import microseconds
from graphmem.db.database import Tx
from graphmem.db.values import fields
from graphmem.knowledge import claims, entities, resolution, updates
from graphmem.messages import store as messages
from graphmem.messages.records import Message
from graphmem.messages.repeats import wording
from graphmem.store import chunks, nodes, owners
from graphmem.store.owners import Locked
from graphmem.store.queue import LEASE
from graphmem.store.tags import tags_of


@dataclass(frozen=True)
class Draft:
    """A checked message on its way in. Notes that were added together share a `thread`, which orders them."""

    message: Message
    thread: str
    turn: int


@dataclass(frozen=True)
class Appended:
    life: str | None
    """The owner's token, which changes when it is erased. None if it is gone."""
    erasing: bool
    known: dict[str, dict[str, Any] | None]
    """The fields of each message that was there before, or None if it was forgotten or has expired."""
    created: int
    ever_added: int


def append(
    tx: Tx, owner: Owner, drafts: Sequence[Draft], now: datetime, life: str | None, lease: str | None
) -> Appended:
    """One statement. No two drafts have one id. Given a `life`, it writes only to that life of the owner."""
    groups: dict[str | None, list[dict[str, Any]]] = defaultdict(list)
    for draft in sorted(drafts, key=lambda draft: draft.message.at):
        message = draft.message
        thread = draft.thread if message.session is None else messages.session_id(owner, message.session)
        place = {"thread": thread, "turn": draft.turn, "revision": 1}
        groups[message.session].append(
            {
                "properties": _properties(owner, message, now, lease) | place,
                "forgotten": messages.forgotten_id(message.id),
                "chunks": [chunks.properties(chunk, owner, now) for chunk in messages.chunks_of(message)],
            }
        )
    projects = owners.project_rows(owner, [draft.message.project for draft in drafts])
    rows = tx.run(
        "messages.append",
        [
            *(["existing"] if life else []),
            *(["projects"] if projects else []),
            *(["task"] if drafts[0].message.task else []),
        ],
        **owners.lock_parameters(owner, now),
        life=life,
        projects=projects,
        groups=[{"session": name and _session(owner, name), "rows": rows} for name, rows in groups.items()],
    )
    for row in rows:
        stored = {old["uid"]: fields(old) for old in row["olds"] if old["kind"] == "message"}
        known = {uid: stored.get(uid) for uid in row["known"]}
        return Appended(row["life"], bool(row["erasing"]), known, row["created"], row["ever_added"])
    return Appended(None, False, {}, 0, 0)


def supersede(locked: Locked, changed: Sequence[Message], lease: str | None) -> list[Message]:
    """Gives stored messages their new content. Each keeps its id, time and place. Returns them as stored."""
    old = {node["id"]: node for node in nodes.properties(locked.tx, locked.owner, [m.id for m in changed])}
    stored = [
        message.model_copy(update={"at": old[message.id]["at"], "recorded_at": locked.now})
        for message in changed
        if "digest" in old.get(message.id, {})
    ]
    new = [message for message in stored if old[message.id]["digest"] != messages.digest(message)]
    ids = [message.id for message in new]
    chunks.delete_of(locked, ids)
    mentioned = entities.unmention(locked, ids)
    updates.retract(locked, claims.of_messages(locked.tx, ids), claims.BY_REREADING)
    resolution.prune(locked, mentioned)
    locked.cold_to_delete.extend(old[uid]["cold"] for uid in ids if "cold" in old[uid])
    rows = []
    for message in new:
        revision = old[message.id]["revision"] + 1
        afresh = {
            "revision": revision,
            **dict.fromkeys(("attempts", "error", "cold", "cold_checksum", "cold_bytes", "tier")),
        }
        properties = _properties(locked.owner, message, locked.now, lease) | afresh
        rows.append({"version": derived_id(message.id, revision), "properties": properties})
    locked.tx.run("messages.supersede", messages=rows, now=locked.now)
    chunks.write(locked, [chunk for message in new for chunk in messages.chunks_of(message)])
    owners.add_projects(locked, [message.project for message in new])
    return stored


def _session(owner: Owner, name: str) -> dict[str, str]:
    return {"uid": messages.session_id(owner, name), "owner": owner.key, "kind": "session", "name": name}


def _properties(owner: Owner, message: Message, now: datetime, lease: str | None) -> dict[str, Any]:
    values = message.model_dump(exclude={"id", "ttl", "uses", "count", "tier"})
    for key in messages.JSON_FIELDS:
        values[key] = json.dumps(values[key], ensure_ascii=False) if values[key] else None
    return values | {
        "uid": message.id,
        "owner": owner.key,
        "kind": "message",
        "recorded_at": now,
        "is_error": message.is_error or None,
        "ttl_seconds": message.ttl and message.ttl.total_seconds(),
        "digest": messages.digest(message),
        "wording": _wording(message),
        "tags": tags_of(owner.key, values["metadata"]),
        "length": len(message.text),
        "lease": lease,
        "due_at": microseconds(now + LEASE if lease else now),
    }


def _wording(message: Message) -> str | None:
    """Equal for messages that may be merged. A tool call and its result must stay a pair."""
    if message.role == "tool" or message.tool_calls or message.blocks:
        return None
    words = wording(message.text)
    kept_alike = message.model_dump(
        include={"role", "name", "project", "task", "retention", "ttl", "metadata"}
    )
    return words and derived_id(words, kept_alike)
