"""Keys for the MCP server."""

from graphmem.db.database import Tx
from graphmem.db.values import fields
from graphmem.kinds.keys.records import Key
from graphmem.store.owners import Locked


def create(locked: Locked, key: Key) -> None:
    node = locked.node("key", key.id, **key.model_dump(exclude={"id"}))
    locked.tx.run("keys.create", owner_uid=locked.owner.uid, key=node)


def get(tx: Tx, uid: str) -> Key | None:
    return next((Key(**fields(node)) for node in tx.column("keys.get", uid=uid)), None)


def list_all(tx: Tx, user_id: str | None) -> list[Key]:
    return [Key(**fields(node)) for node in tx.column("keys.list", user_id=user_id)]


def revoke(locked: Locked, uid: str) -> Key | None:
    return next(
        (Key(**fields(node)) for node in locked.tx.column("keys.revoke", uid=uid, now=locked.now)), None
    )
