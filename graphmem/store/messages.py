"""Messages and sessions."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from graphmem.graph.database import Tx
from graphmem.graph.values import fields
from graphmem.model.ids import derived_id
from graphmem.model.messages import Message, Session
from graphmem.model.owners import Owner
from graphmem.store import chunks, claims, entities, nodes, owners, stating
from graphmem.store.chunks import Chunk
from graphmem.store.owners import Locked

_JSON_FIELDS = ("metadata", "blocks", "tool_calls")
_CONTENT_FIELDS = {"text", "role", "name", "project", "tool_call_id", *_JSON_FIELDS}


@dataclass(frozen=True)
class Draft:
    """A checked message on its way in. Notes that were added together share a `thread`, which orders them."""

    message: Message
    thread: str
    turn: int


@dataclass(frozen=True)
class Unread:
    """A stored message that the models have not read yet."""

    message: Message
    revision: int
    thread: str
    turn: int
    previous: Message | None


def id_of(owner: Owner, session: str | None, message_id: str) -> str:
    return owner.id_for("message", session, message_id)


def session_id(owner: Owner, name: str) -> str:
    return owner.id_for("session", name)


def forgotten_id(message: str) -> str:
    return derived_id("forgotten", message)


def as_message(node: dict[str, Any]) -> Message:
    """`node` is a message's fields."""
    return Message(**node | {key: json.loads(node[key]) for key in _JSON_FIELDS if key in node})


def digest(message: Message) -> str:
    content = message.model_dump(include=_CONTENT_FIELDS)
    return derived_id(json.dumps(content, sort_keys=True))


def chunks_of(message: Message) -> list[Chunk]:
    calls = [f"{call['name']} {json.dumps(call['args'], ensure_ascii=False)}" for call in message.tool_calls]
    text = "\n".join([message.text, *calls])
    scope = {"heading": message.name, "project": message.project, "session": message.session}
    return chunks.chunks_of(message.id, "message", text, message.at, **scope)


def record(locked: Locked, drafts: Sequence[Draft]) -> tuple[list[Message], list[str]]:
    """Stores what is new or changed, searchable by keyword. No two drafts have one id.

    Returns the messages as stored, less those that were forgotten, and the ids of the unread ones.
    """
    keys = [{"uid": draft.message.id, "forgotten": forgotten_id(draft.message.id)} for draft in drafts]
    known = {uid: node and fields(node) for uid, node in locked.tx.run("messages.known", keys=keys)}
    new, changed, stored, unread = [], [], [], []
    for draft in drafts:
        message = draft.message.model_copy(update={"recorded_at": locked.now})
        old = known.get(message.id)
        if message.id not in known:
            new.append(Draft(message, draft.thread, draft.turn))
        elif old is None:
            continue
        elif old["digest"] == digest(message):
            stored.append(as_message(old))
            unread += [message.id] if old.get("unread") else []
            continue
        else:
            message = message.model_copy(update={"at": old["at"]})
            changed.append((message, old["revision"] + 1))
        stored.append(message)
        unread.append(message.id)
    _create(locked, new)
    _supersede(locked, changed)
    written = [draft.message for draft in new] + [message for message, _ in changed]
    chunks.write(locked, [chunk for message in written for chunk in chunks_of(message)])
    owners.add_projects(locked, [message.project for message in written])
    return stored, unread


def load(tx: Tx, owner: Owner, ids: Collection[str]) -> list[Message]:
    return [as_message(node) for node in nodes.properties(tx, owner, ids)]


def unread(tx: Tx, owner: Owner, ids: Collection[str]) -> list[Unread]:
    return [
        Unread(
            as_message(fields(node)),
            node["revision"],
            node["thread"],
            node["turn"],
            previous and as_message(fields(previous)),
        )
        for node, previous in tx.run("messages.unread", owner=owner.key, uids=list(ids))
    ]


def mark_read(locked: Locked, read: Sequence[Unread]) -> set[str]:
    """Returns the ids of those that still stand as they were read, and that nobody else has finished."""
    rows = [{"uid": each.message.id, "revision": each.revision} for each in read]
    return set(locked.tx.column("messages.mark_read", messages=rows))


def sessions(tx: Tx, owner: Owner) -> list[Session]:
    return [Session(**fields(row)) for row in tx.column("messages.sessions", owner_uid=owner.uid)]


def load_sessions(tx: Tx, owner: Owner, ids: Collection[str]) -> list[Session]:
    return [Session(**fields(row)) for row in tx.column("messages.session", owner=owner.key, uids=list(ids))]


def in_session(tx: Tx, owner: Owner, name: str, last: int | None = None) -> list[Message]:
    """Oldest first: all, or the last so many."""
    rows = tx.column(
        "messages.in_session", ["last"] if last else [], session=session_id(owner, name), last=last
    )
    return [as_message(fields(row)) for row in reversed(rows)]


def ids_in_session(tx: Tx, owner: Owner, name: str) -> list[str]:
    return tx.column("messages.ids_in_session", session=session_id(owner, name))


def delete(locked: Locked, ids: Collection[str]) -> None:
    """Deletes the messages and their earlier versions. A hash of each key stays, to refuse a replay."""
    keys = [{"uid": uid, "forgotten": forgotten_id(uid)} for uid in ids]
    rows = locked.tx.run("messages.prepare_to_forget", messages=keys)
    nodes.delete(locked, [*ids, *(uid for versions, _ in rows for uid in versions)])
    locked.tx.run("messages.relink", sessions=list({session for _, session in rows if session}))


def _properties(locked: Locked, message: Message, revision: int) -> dict[str, Any]:
    values = message.model_dump(exclude={"id"})
    as_json = {
        key: json.dumps(values[key], ensure_ascii=False) if values[key] else None for key in _JSON_FIELDS
    }
    extra = {"digest": digest(message), "revision": revision, "length": len(message.text), "unread": True}
    return locked.node("message", message.id, **values | as_json | extra)


def _create(locked: Locked, drafts: Sequence[Draft]) -> None:
    if not drafts:
        return
    owner, tx = locked.owner, locked.tx
    names = {draft.message.session for draft in drafts if draft.message.session is not None}
    wanted = [{"uid": session_id(owner, name), "name": name} for name in names]
    opened = tx.column("messages.open_sessions", owner_uid=owner.uid, sessions=wanted) if wanted else []
    states = {node["name"]: fields(node) | {"uid": node["uid"]} for node in opened}
    chains = {name: [state["last_message"]] if state["turns"] else [] for name, state in states.items()}
    rows, out_of_order = [], set()
    for draft in drafts:
        message, parent, place = draft.message, owner.uid, {"thread": draft.thread, "turn": draft.turn}
        if message.session is not None:
            state = states[message.session]
            parent, place = state["uid"], {"thread": state["uid"], "turn": state["turns"]}
            if message.at < state.get("last_at", message.at):
                out_of_order.add(parent)
            state.setdefault("started_at", message.at)
            state.update(turns=state["turns"] + 1, last_at=message.at, last_message=message.id)
            state["with_assistant"] = state.get("with_assistant") or message.role == "assistant"
            chains[message.session].append(message.id)
        rows.append({"parent": parent, "properties": _properties(locked, message, 1) | place})
    tx.run("messages.create", messages=rows)
    if states:
        tx.run("messages.update_sessions", sessions=[state | {"id": None} for state in states.values()])
        tx.run("messages.link", pairs=[pair for chain in chains.values() for pair in pairwise(chain)])
    if out_of_order:
        tx.run("messages.relink", sessions=list(out_of_order))


def _supersede(locked: Locked, changed: Sequence[tuple[Message, int]]) -> None:
    if not changed:
        return
    ids = [message.id for message, _ in changed]
    chunks.delete_of(locked, ids)
    mentioned = entities.unmention(locked, ids)
    stating.retract(locked, claims.of_messages(locked.tx, ids))
    entities.prune(locked, mentioned)
    rows = [
        {"version": derived_id(message.id, revision), "properties": _properties(locked, message, revision)}
        for message, revision in changed
    ]
    locked.tx.run("messages.supersede", messages=rows, now=locked.now)
