"""What can be done with a node of any kind."""

from collections.abc import Collection, Mapping
from typing import Any

from graphmem.core.owners import Owner
from graphmem.db.database import Tx
from graphmem.db.values import fields
from graphmem.store.owners import Locked


def kinds(tx: Tx, owner: Owner, ids: Collection[str]) -> dict[str, str]:
    """The kind of each id that this owner has."""
    return {row["uid"]: row["kind"] for row in tx.run("records.kinds", owner=owner.key, uids=list(ids))}


def properties(tx: Tx, owner: Owner, ids: Collection[str]) -> list[dict[str, Any]]:
    return [fields(node) for node in tx.column("records.properties", owner=owner.key, uids=list(ids))]


def update(locked: Locked, uid: str, **properties: Any) -> None:
    """None removes a property."""
    locked.tx.run("records.update", nodes=[{"uid": uid, **properties}])


def delete(locked: Locked, ids: Collection[str]) -> None:
    """Deletes the nodes with their chunks and cold copies."""
    if ids:
        locked.cold_to_delete.extend(
            locked.tx.value("records.delete", owner=locked.owner.key, uids=list(set(ids)))
        )


def derive(locked: Locked, sources: Mapping[str, Collection[str]]) -> None:
    """Draws DERIVED_FROM from each node to its sources, so that it is forgotten with them."""
    if links := [{"uid": uid, "sources": list(ids)} for uid, ids in sources.items() if ids]:
        locked.tx.run("records.derive", links=links)


def derived_from(tx: Tx, ids: Collection[str]) -> dict[str, str]:
    return {row["uid"]: row["kind"] for row in tx.run("records.derived_from", uids=list(ids))}
