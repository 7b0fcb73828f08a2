"""Users and spaces, and the lock that every write takes first."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from graphmem.graph.database import Tx
from graphmem.graph.values import fields
from graphmem.model.owners import Owner


@dataclass(frozen=True)
class Locked:
    """A write transaction that holds one owner's lock. Store functions that write take one."""

    tx: Tx
    owner: Owner
    now: datetime
    state: dict[str, Any]
    """The properties of the owner's node."""
    single_valued: list[str]

    def update(self, **properties: Any) -> None:
        self.tx.run("owners.update", uid=self.owner.uid, properties=properties)
        self.state.update(properties)

    def node(self, kind: str, uid: str, **properties: Any) -> dict[str, Any]:
        """The properties of a new node of this owner."""
        return {"uid": uid, "owner": self.owner.key, "kind": kind, **properties}


def lock(tx: Tx, owner: Owner, now: datetime) -> Locked:
    """Locks the owner, and creates it if it is new."""
    locked = _locked("owners.lock", tx, owner, now)
    assert locked
    return locked


def lock_existing(tx: Tx, owner: Owner, now: datetime) -> Locked | None:
    return _locked("owners.lock_existing", tx, owner, now)


def _locked(statement: str, tx: Tx, owner: Owner, now: datetime) -> Locked | None:
    label, name = ("User", "user_id") if owner.kind == "user" else (owner.kind.title(), "name")
    properties = {"owner": owner.key, "kind": owner.kind, name: owner.name}
    for state, store in tx.run(statement, uid=owner.uid, label=label, properties=properties, now=now):
        return Locked(tx, owner, now, fields(state), store["single_valued"])
    return None


def all_of_kind(tx: Tx, kind: str) -> list[Owner]:
    return [Owner.from_key(key) for key in tx.column("owners.keys", kind=kind)]


def add_projects(locked: Locked, names: Iterable[str | None]) -> None:
    rows = [{"uid": locked.owner.id_for("project", name), "name": name} for name in set(names) if name]
    if rows:
        locked.tx.run("owners.add_projects", owner_uid=locked.owner.uid, projects=rows)
