"""Loading a record of any kind by its id."""

from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from graphmem.graph.database import Tx
from graphmem.model.base import Record
from graphmem.model.decisions import Outcome
from graphmem.model.errors import NotFound
from graphmem.model.facts import Entity, ProfileVersion
from graphmem.model.owners import Owner
from graphmem.model.people import Event, Friendship
from graphmem.model.prompts import Feedback
from graphmem.store import (
    blocks,
    decisions,
    documents,
    examples,
    facts,
    messages,
    nodes,
    summaries,
    tasks,
    tool_calls,
)

R = TypeVar("R", bound=Record)
Loader = Callable[[Tx, Owner, Collection[str]], Sequence[Record]]


def from_properties(record: type[Record]) -> Loader:
    return lambda tx, owner, ids: [record(**node) for node in nodes.properties(tx, owner, ids)]


LOADERS: dict[str, Loader] = {
    "message": messages.load,
    "session": messages.load_sessions,
    "fact": facts.load,
    "entity": from_properties(Entity),
    "profile": from_properties(ProfileVersion),
    "decision": decisions.load,
    "outcome": from_properties(Outcome),
    "task": tasks.load,
    "tool_call": tool_calls.load_for_hits,
    "block": blocks.load,
    "summary": summaries.load,
    "example": examples.load,
    "event": from_properties(Event),
    "friendship": from_properties(Friendship),
    "document": documents.load,
    "feedback": from_properties(Feedback),
}
_WHOLE: dict[str, Loader] = {"tool_call": tool_calls.load}
"""For the kinds of which a hit leaves something out."""
SEARCHABLE = (
    "message",
    "fact",
    "decision",
    "task",
    "tool_call",
    "block",
    "summary",
    "example",
    "event",
    "friendship",
    "document",
)
"""The kinds that have chunks. Their nodes have `at`, and their records `text` and `at`."""


def kind_of(tx: Tx, owner: Owner, uid: str, expected: str | None = None) -> str:
    kind = nodes.kinds(tx, owner, [uid]).get(uid)
    if kind is None or kind not in LOADERS or (expected and kind != expected):
        raise not_found(owner, uid, expected)
    return kind


def not_found(owner: Owner, uid: str, kind: str | None = None) -> NotFound:
    return NotFound(
        f"The {owner.kind} {owner.name!r:.60} has no {kind or 'memory'} with the id {uid!r:.60}. "
        "Pass the id of one of their records."
    )


def get(tx: Tx, owner: Owner, uid: str, expected: str | None = None) -> Record:
    kind = kind_of(tx, owner, uid, expected)
    for record in _WHOLE.get(kind, LOADERS[kind])(tx, owner, [uid]):
        return record
    raise not_found(owner, uid, expected)


def one(
    load: Callable[[Tx, Owner, Collection[str]], Sequence[R]], tx: Tx, owner: Owner, uid: str, kind: str
) -> R:
    """`load` must find nothing but records of that kind."""
    for record in load(tx, owner, [uid]):
        return record
    raise not_found(owner, uid, kind)
