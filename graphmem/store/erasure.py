"""Removing all that an owner has.

It can take many transactions. Meanwhile the owner is marked, and any writer that meets the mark helps to
finish before it writes, so an erasure that was interrupted is completed too.
"""

from graphmem.core.owners import Owner
from graphmem.db.database import Tx
from graphmem.store import nodes
from graphmem.store.owners import Locked

_BATCH = 4000


def counts(tx: Tx, owner: Owner) -> dict[str, int]:
    return {row["kind"]: row["count"] for row in tx.run("erasure.counts", owner=owner.key)}


def begin(locked: Locked) -> dict[str, int]:
    found = counts(locked.tx, locked.owner)
    locked.update(erasing=True)
    step(locked)
    return found


def step(locked: Locked) -> None:
    """Deletes the next batch, and with the last one the owner's own node."""
    owner = locked.owner
    ids = locked.tx.column("erasure.batch", owner=owner.key, owner_uid=owner.uid, limit=_BATCH)
    nodes.delete(locked, ids)
    if len(ids) < _BATCH:
        nodes.delete(locked, [owner.uid])
