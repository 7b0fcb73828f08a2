"""Users and spaces, and the lock that every write takes first."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from graphmem.core.errors import IncompatibleStore
from graphmem.core.owners import Owner
from graphmem.db.database import Tx
from graphmem.db.values import fields
from graphmem.store.tags import tags_of


@dataclass(frozen=True)
class Locked:
    """A write transaction that holds one owner's lock. Store functions that write take one."""

    tx: Tx
    owner: Owner
    now: datetime
    state: dict[str, Any]
    """The properties of the owner's node."""
    single_valued: list[str]
    embedder_id: str | None
    cold_to_delete: list[list[str]] = field(default_factory=list)
    """The places of the cold copies of deleted nodes. They are deleted just before the commit."""

    def update(self, **properties: Any) -> None:
        self.tx.run("records.update", nodes=[properties | {"uid": self.owner.uid}])
        self.state.update(properties)

    def authored(self, kind: str, uid: str, **properties: Any) -> dict[str, Any]:
        """The same as `node`, with who wrote it if the owner is a shared space."""
        return self.node(kind, uid, **properties | {"author": properties.get("author") or self.owner.author})

    def node(self, kind: str, uid: str, **properties: Any) -> dict[str, Any]:
        """The properties of a new node of this owner."""
        if isinstance(metadata := properties.get("metadata"), str) and kind not in ("claim", "fact"):
            properties["tags"] = tags_of(self.owner.key, metadata)
        return {"uid": uid, "owner": self.owner.key, "kind": kind, **properties}


def lock(tx: Tx, owner: Owner, now: datetime, token: int = 0) -> Locked:
    """Locks the owner, and creates it if it is new."""
    while (locked := _try_lock(tx, owner, now, token, [])) is None:
        pass
    return locked


def lock_existing(tx: Tx, owner: Owner, now: datetime, token: int = 0) -> Locked | None:
    return _try_lock(tx, owner, now, token, ["existing"])


def _try_lock(tx: Tx, owner: Owner, now: datetime, token: int, options: list[str]) -> Locked | None:
    rows = tx.run("owners.lock", options, token=token, **lock_parameters(owner, now))
    if not rows and not options:
        raise IncompatibleStore("The store's own node was deleted while it was open. Open the store again.")
    # An owner that was erased while this waited for its lock has no properties left.
    return next(
        (Locked(tx, owner, now, fields(r["state"]), **r["store"]) for r in rows if "owner" in r["state"]),
        None,
    )


def lock_parameters(owner: Owner, now: datetime) -> dict[str, Any]:
    label, name = ("User", "user_id") if owner.kind == "user" else (owner.kind.title(), "name")
    properties = {"owner": owner.key, "kind": owner.kind, name: owner.name}
    return {"uid": owner.uid, "label": label, "properties": properties, "now": now}


def everyone(tx: Tx) -> list[Owner]:
    return [owner for kind in ("user", "space", "global") for owner in all_of_kind(tx, kind)]


def all_of_kind(tx: Tx, kind: str) -> list[Owner]:
    return [Owner.from_key(key) for key in tx.column("owners.keys", kind=kind)]


def add_projects(locked: Locked, names: Iterable[str | None]) -> None:
    if rows := project_rows(locked.owner, names):
        locked.tx.run("owners.add_projects", owner_uid=locked.owner.uid, projects=rows)


def project_rows(owner: Owner, names: Iterable[str | None]) -> list[dict[str, str]]:
    return [{"uid": owner.id_for("project", name), "name": name} for name in set(names) if name]
