"""Sessions' summaries. Only the current version has chunks."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from graphmem.core.owners import Owner
from graphmem.db.database import Tx
from graphmem.db.values import fields
from graphmem.kinds.sessions.records import HEADINGS, Point, Summary, sections_of, summary_text
from graphmem.messages import store as messages
from graphmem.messages.records import Message
from graphmem.registry import indexing
from graphmem.registry.indexing import IndexEntry
from graphmem.store import chunks, nodes
from graphmem.store.owners import Locked
from graphmem.store.versions import Chain


def chain(owner: Owner, session: str) -> Chain:
    return Chain(messages.session_id(owner, session), "HAS_SUMMARY", "Summary")


def load(tx: Tx, owner: Owner, ids: Collection[str]) -> list[Summary]:
    return [Summary(**fields(row)) for row in tx.column("summaries.by_id", owner=owner.key, uids=list(ids))]


def history(tx: Tx, owner: Owner, session: str) -> list[Summary]:
    return load(tx, owner, [version["id"] for version in chain(owner, session).history(tx)])


def points_of(node: dict[str, Any]) -> list[Point]:
    texts = [(section, text) for section in HEADINGS for text in node[section]]
    return [Point(*each, tuple(cited.split())) for each, cited in zip(texts, node["cited"], strict=True)]


def uncovered(tx: Tx, owner: Owner, session: str, leaving: Collection[str]) -> list[Message]:
    """The turns that no version has taken in, oldest first."""
    rows = tx.column(
        "summaries.uncovered", session=messages.session_id(owner, session), leaving=list(leaving)
    )
    return [messages.as_message(fields(row)) for row in rows]


def is_indexed(tx: Tx, uid: str) -> bool:
    return bool(tx.value("summaries.is_indexed", uid=uid))


def write(
    locked: Locked,
    session: str,
    entry: IndexEntry,
    older: dict[str, Any] | None,
    points: Sequence[Point],
    turns: Sequence[Message],
    *,
    at: datetime,
    by_llm: bool,
) -> None:
    """`points` are in order of section, and `turns` are those that this version adds."""
    node = locked.node(
        "summary",
        entry.record,
        **sections_of(points),
        text=summary_text(points),
        cited=[" ".join(point.evidence) for point in points],
        evidence=list(dict.fromkeys(uid for point in points for uid in point.evidence)),
        message_count=len(turns) + (older["message_count"] if older else 0),
        by_llm=by_llm,
        session=session,
        project=project_of(older, turns),
        at=at,
        valid_from=locked.now,
        recorded_at=locked.now,
    )
    chain(locked.owner, session).append(locked.tx, node, older)
    nodes.derive(locked, {entry.record: [turn.id for turn in turns]})
    if older:
        chunks.delete_of(locked, [older["id"]])
    indexing.index(locked, entry)


def project_of(older: dict[str, Any] | None, turns: Sequence[Message]) -> str | None:
    """A summary is in a project only if all its turns are."""
    projects = {turn.project for turn in turns} | ({older.get("project")} if older else set())
    return projects.pop() if len(projects) == 1 else None


def forget_from(locked: Locked, ids: Collection[str]) -> list[str]:
    """Deletes these versions and every later one, since each was written from the one before."""
    rows = locked.tx.run("summaries.from_here_on", uids=list(ids)) if ids else []
    sessions = {row["uid"]: row["session"] for row in rows}
    nodes.delete(locked, sessions)
    for session in set(sessions.values()):
        chain(locked.owner, session).relink(locked.tx)
    return list(sessions)
