"""Making, checking and revoking the keys of the MCP server."""

import builtins
import hashlib
import secrets

from graphmem.api.facade import AnyMemory, backend_of
from graphmem.core.errors import NotFound
from graphmem.core.owners import Owner
from graphmem.kinds.keys import store as keys
from graphmem.kinds.keys.records import Key, NewKey


class Keys:
    """For the operator. A user's keys are erased with that user."""

    def __init__(self, memory: AnyMemory) -> None:
        self._backend = backend_of(memory)
        self._checks = self._backend.checks

    def create(self, user_id: str, *, project: str | None = None, name: str | None = None) -> NewKey:
        secret = f"gm_{secrets.token_urlsafe(32)}"
        key = Key(
            id=_hashed(secret),
            user_id=self._checks.name(user_id, "The user id"),
            project=self._checks.optional_name(project, "project"),
            name=self._checks.optional_name(name, "name"),
            created_at=self._backend.now(),
        )
        self._backend.write(Owner("user", user_id), lambda locked: keys.create(locked, key))
        return NewKey(**key.model_dump(), secret=secret)

    def list(self, user_id: str | None = None) -> builtins.list[Key]:
        """Oldest first, revoked ones too."""
        user_id = self._checks.optional_name(user_id, "The user id")
        return self._backend.read(lambda tx: keys.list_all(tx, user_id))

    def revoke(self, id: str) -> Key:
        """Takes a key's id or its secret. Running servers refuse the key from its next request on."""
        given = self._checks.name(id, "id")
        key = self.check(given) or self._backend.read(lambda tx: keys.get(tx, given))
        if key:
            uid = key.id
            key = self._backend.write_existing(
                Owner("user", key.user_id), lambda locked: keys.revoke(locked, uid)
            )
        if key is None:
            raise NotFound("There is no key with that id. `graphmem mcp keys list` shows them.")
        return key

    def check(self, secret: str) -> Key | None:
        """The key, if the secret is that of one that stands."""
        key = self._backend.read(lambda tx: keys.get(tx, _hashed(secret)))
        return key if key and key.revoked_at is None else None


def _hashed(secret: str) -> str:
    # The secret is 256 random bits, so a salt or a slow hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()[:32]
