"""Loading a record of any kind by its id."""

from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from graphmem.core.errors import NotFound
from graphmem.core.owners import Owner
from graphmem.core.records import Record
from graphmem.db.database import Tx
from graphmem.registry.discovery import registered
from graphmem.store import nodes

R = TypeVar("R", bound=Record)


def kind_of(tx: Tx, owner: Owner, uid: str, expected: str | None = None) -> str:
    kind = nodes.kinds(tx, owner, [uid]).get(uid)
    if kind not in registered() or not registered()[kind].load or expected not in (None, kind):
        raise not_found(owner, uid, expected)
    return kind


def not_found(owner: Owner, uid: str, kind: str | None = None) -> NotFound:
    return NotFound(
        f"The {owner.kind} {owner.name!r:.60} has no {kind or 'memory'} with the id {uid!r:.60}. "
        "Pass the id of one of their records."
    )


def get(tx: Tx, owner: Owner, uid: str, expected: str | None = None) -> Record:
    load = registered()[kind_of(tx, owner, uid, expected)].load
    assert load
    return one(load, tx, owner, uid, expected)


def one(
    load: Callable[[Tx, Owner, Collection[str]], Sequence[R]],
    tx: Tx,
    owner: Owner,
    uid: str,
    kind: str | None,
) -> R:
    """`load` must find nothing but records of that kind."""
    for record in load(tx, owner, [uid]):
        return record
    raise not_found(owner, uid, kind)
