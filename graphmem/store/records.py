"""Loading a record of any kind by its id."""

from collections.abc import Callable, Collection, Sequence

from graphmem.graph.database import Tx
from graphmem.model.base import Record
from graphmem.model.errors import NotFound
from graphmem.model.facts import Entity, ProfileVersion
from graphmem.model.owners import Owner
from graphmem.store import facts, messages, nodes

Loader = Callable[[Tx, Owner, Collection[str]], Sequence[Record]]


def from_properties(record: type[Record]) -> Loader:
    return lambda tx, owner, ids: [record(**node) for node in nodes.properties(tx, owner, ids)]


LOADERS: dict[str, Loader] = {
    "message": messages.load,
    "session": messages.load_sessions,
    "fact": facts.load,
    "entity": from_properties(Entity),
    "profile": from_properties(ProfileVersion),
}
SEARCHABLE = ("message", "fact")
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
    for record in LOADERS[kind_of(tx, owner, uid, expected)](tx, owner, [uid]):
        return record
    raise not_found(owner, uid, expected)
