"""Messages and sessions."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from graphmem.core.ids import derived_id
from graphmem.core.owners import Owner
from graphmem.db.database import Tx
from graphmem.db.values import fields
from graphmem.messages.outcomes import outcome_of, tells_a_change
from graphmem.messages.records import Message, Session
from graphmem.messages.traits import traits_of
from graphmem.store import chunks, nodes
from graphmem.store.checks import EVERY_ROW, rows_of
from graphmem.store.chunks import Chunk
from graphmem.store.owners import Locked
from graphmem.store.queue import NEVER

JSON_FIELDS = ("metadata", "blocks", "tool_calls")
_CONTENT_FIELDS = {"text", "role", "name", "project", "tool_call_id", *JSON_FIELDS}


@dataclass(frozen=True)
class QueuedMessage:
    """A stored message that the models have not read yet."""

    message: Message
    revision: int
    digest: str
    thread: str
    turn: int
    previous: Message | None
    earlier: Message | None = None
    """The last turn that a person wrote in its session, or for a note the note before."""
    earlier_traits: Collection[str] = ()
    is_reinstated: bool = False
    """The caller has undone what it retracted."""
    rereading: str | None = None
    """The id of the `reprocess` run that reads it again."""
    frame: str | None = None
    """What it makes of the next turn, once it has been heard."""
    quotes: bool = False
    """Some or all of it is pasted or played."""


def id_of(owner: Owner, session: str | None, message_id: str) -> str:
    return owner.id_for("message", session, message_id)


def session_id(owner: Owner, name: str) -> str:
    return owner.id_for("session", name)


def forgotten_id(message: str) -> str:
    return derived_id("forgotten", message)


def as_message(node: dict[str, Any]) -> Message:
    """`node` is a message's fields."""
    loaded = {key: json.loads(node[key]) for key in JSON_FIELDS if key in node}
    times = {
        key: datetime.fromisoformat(node[key]) for key in ("at", "recorded_at") if type(node.get(key)) is str
    }
    return Message(**node | loaded | times, ttl=node.get("ttl_seconds"))


def digest(message: Message) -> str:
    content = message.model_dump(include=_CONTENT_FIELDS)
    return derived_id(json.dumps(content, sort_keys=True))


def chunks_of(message: Message) -> list[Chunk]:
    calls = [f"{call['name']} {json.dumps(call['args'], ensure_ascii=False)}" for call in message.tool_calls]
    text = "\n".join([message.text, *calls])
    scope = {"heading": message.name, "project": message.project, "session": message.session}
    return chunks.chunks_of(message.id, "message", text, message.at, **scope)


def load(tx: Tx, owner: Owner, ids: Collection[str]) -> list[Message]:
    return [as_message(node) for node in nodes.properties(tx, owner, ids) if node["kind"] == "message"]


def unread(tx: Tx, owner: Owner, ids: Collection[str], rereading: str | None = None) -> list[QueuedMessage]:
    """In the order in which they were said."""
    return [
        QueuedMessage(
            as_message(fields(row["node"])),
            **{key: row["node"][key] for key in ("revision", "digest", "thread", "turn")},
            previous=row["previous"] and as_message(fields(row["previous"])),
            earlier=row["earlier"] and as_message(fields(row["earlier"])),
            earlier_traits=(row["earlier"] or {}).get("traits") or (),
            is_reinstated="reinstated" in row["node"],
            rereading=rereading,
        )
        for row in tx.run("messages.unread", owner=owner.key, uids=list(ids), again=bool(rereading))
    ]


def mark_read(locked: Locked, read: Sequence[QueuedMessage]) -> set[str]:
    """Returns the ids of those that still stand as they were read, and that nobody else has finished."""
    rows = [
        {
            "uid": each.message.id,
            "revision": each.revision,
            "digest": each.digest,
            "traits": _traits(each) + ["plays"] * (each.frame == "plays") + ["quotes"] * each.quotes or None,
            "again": bool(each.rereading),
        }
        for each in read
    ]
    return set(locked.tx.column("messages.mark_read", messages=rows))


def _traits(read: QueuedMessage) -> list[str]:
    is_reply = read.message.role == "user" and read.previous and read.previous.role == "assistant"
    changes = ["changes"] * (read.message.role == "user" and tells_a_change(read.message.text))
    return (
        traits_of(read.message, read.previous) + changes + (outcome_of(read.message.text) if is_reply else [])
    )


def rereadable(tx: Tx, owner: Owner) -> dict[str, int]:
    """The length of each spoken message that is still whole, oldest first."""
    return {row["uid"]: row["length"] for row in tx.run("messages.rereadable", owner=owner.key)}


def sessions(tx: Tx, owner: Owner, page: slice = EVERY_ROW, options: Collection[str] = ()) -> list[Session]:
    rows = tx.column("messages.sessions", options, owner_uid=owner.uid, **rows_of(page))
    return [Session(**fields(row)) for row in rows]


def notes(tx: Tx, owner: Owner, page: slice) -> list[Message]:
    return [
        as_message(fields(row)) for row in tx.column("messages.notes", owner_uid=owner.uid, **rows_of(page))
    ]


def load_sessions(tx: Tx, owner: Owner, ids: Collection[str]) -> list[Session]:
    return [Session(**fields(row)) for row in tx.column("messages.session", owner=owner.key, uids=list(ids))]


def in_session(tx: Tx, owner: Owner, name: str, last: int | None = None) -> list[Message]:
    """Oldest first: all, or the last so many."""
    rows = tx.column(
        "messages.in_session", ["last"] if last else [], session=session_id(owner, name), last=last
    )
    return [as_message(fields(row)) for row in reversed(rows)]


def page_of_session(tx: Tx, owner: Owner, name: str, page: slice) -> list[Message]:
    rows = tx.column("messages.page", session=session_id(owner, name), **rows_of(page))
    return [as_message(fields(row)) for row in rows]


def around(tx: Tx, owner: Owner, ids: Collection[str], turns: int) -> list[Message]:
    rows = tx.column("messages.around", owner=owner.key, uids=list(ids), turns=turns)
    return [as_message(fields(row)) for row in rows]


def ids_in_session(tx: Tx, owner: Owner, name: str) -> list[str]:
    return tx.column("messages.ids_in_session", session=session_id(owner, name))


def delete(locked: Locked, ids: Collection[str]) -> None:
    """Deletes the messages and their earlier versions. A hash of each key stays, to refuse a replay."""
    keys = [{"uid": uid, "forgotten": forgotten_id(uid)} for uid in ids]
    rows = locked.tx.run("messages.prepare_to_forget", messages=keys)
    nodes.delete(locked, [*ids, *(uid for row in rows for uid in row["versions"])])
    locked.tx.run(
        "messages.relink",
        sessions=list({session_id(locked.owner, r["session"]) for r in rows if r["session"]}),
    )


def pending(tx: Tx, owner: Owner, limit: int) -> list[tuple[Message, bool]]:
    """The newest messages in the queue, oldest first, each with whether its work has failed before."""
    rows = tx.column("queue.pending_messages", owner=owner.key, never=NEVER, limit=limit)
    return [(as_message(fields(row)), "error" in row) for row in reversed(rows)]


def with_repeats(tx: Tx, ids: Collection[str]) -> list[str]:
    return tx.column("messages.with_repeats", uids=list(ids))
