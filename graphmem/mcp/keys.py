"""Making, checking and revoking the keys of the HTTP and MCP servers."""

import builtins
import hashlib
import secrets
from collections.abc import Iterable
from functools import partial
from typing import Any

from graphmem.api.facade import AnyMemory, backend_of
from graphmem.core.errors import NotFound
from graphmem.core.owners import EVERYONE, Owner
from graphmem.core.times import Time, optional_instant
from graphmem.db.database import Tx
from graphmem.db.values import fields
from graphmem.kinds.keys.records import Key, NewKey
from graphmem.store.checks import optional_flag, page, several
from graphmem.store.owners import Locked


class Keys:
    """For the operator. A user's keys are erased with that user."""

    def __init__(self, memory: AnyMemory) -> None:
        self._backend = backend_of(memory)
        self._checks = self._backend.checks

    def create(
        self,
        user_id: str,
        *,
        project: str | None = None,
        name: str | None = None,
        shared: Iterable[str] = (),
        writable: Iterable[str] = (),
        read_only: bool = False,
    ) -> NewKey:
        """It also reads the `shared` spaces, and writes to the `writable` ones."""
        return self._create(
            name,
            read_only,
            user_id=self._checks.name(user_id, "The user id"),
            project=self._checks.optional_name(project, "project"),
            shared=[self._checks.name(each, "shared") for each in several(shared)],
            writable=[self._checks.name(each, "writable") for each in several(writable)],
        )

    def create_operator(
        self, *, name: str | None = None, read_only: bool = False, expires_at: Time | None = None
    ) -> NewKey:
        """It opens every memory over HTTP, and none over MCP."""
        return self._create(name, read_only, expires_at=optional_instant(expires_at, "expires_at"))

    def _create(self, name: str | None, read_only: bool, **access: Any) -> NewKey:
        secret, now = f"gm_{secrets.token_urlsafe(32)}", self._backend.now()
        about = {
            "name": self._checks.optional_name(name, "name"),
            "read_only": bool(optional_flag(read_only, "read_only")),
        }
        key = Key(id=_hashed(secret), created_at=now, **access | about)
        owner = _owner_of(key)
        node = {"uid": key.id, "owner": owner.key, "kind": "key", **key.model_dump(exclude={"id"})}
        self._backend.write(
            owner, lambda locked: locked.tx.run("keys.create", owner_uid=owner.uid, key=node, now=now)
        )
        return NewKey(**key.model_dump(), secret=secret)

    def list(
        self, user_id: str | None = None, *, limit: int | None = None, offset: int = 0
    ) -> builtins.list[Key]:
        """Oldest first, revoked ones too."""
        user_id = self._checks.optional_name(user_id, "The user id")
        return self._backend.read(lambda tx: _found(tx, "keys.list", user_id=user_id))[page(limit, offset)]

    def revoke(self, id: str) -> Key:
        """Takes a key's id or its secret. Running servers refuse the key from its next request on."""
        given = self._checks.name(id, "id")
        for key in self._get(_hashed(given)) or self._get(given):
            revoke = partial(_revoked, uid=key.id)
            for revoked in self._backend.write_existing(_owner_of(key), revoke) or ():
                return revoked
        raise NotFound("There is no key with that id. `graphmem mcp keys list` shows them.")

    def check(self, secret: str) -> Key | None:
        """The key, if the secret is that of one that stands."""
        standing = (key for key in self._get(_hashed(secret)) if key.revoked_at is None)
        return next(
            (key for key in standing if not key.expires_at or self._backend.now() < key.expires_at), None
        )

    def _get(self, uid: str) -> builtins.list[Key]:
        return self._backend.database.read_latest(lambda tx: _found(tx, "keys.get", uid=uid))


def _owner_of(key: Key) -> Owner:
    return EVERYONE if key.user_id is None else Owner("user", key.user_id)


def _found(tx: Tx, statement: str, **parameters: object) -> list[Key]:
    return [Key(**fields(node)) for node in tx.column(statement, **parameters)]


def _revoked(locked: Locked, uid: str) -> list[Key]:
    return _found(locked.tx, "keys.revoke", uid=uid, now=locked.now)


def _hashed(secret: str) -> str:
    # The secret is 256 random bits, so a salt or a slow hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()[:32]
