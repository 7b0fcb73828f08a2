"""Committing one call's raw messages, batch by batch."""

from collections.abc import Sequence

from graphmem.core.ids import new_id
from graphmem.core.owners import Owner
from graphmem.ingest import appending
from graphmem.ingest.appending import Appended, Draft
from graphmem.messages import store as messages
from graphmem.messages.records import Message
from graphmem.store import queue
from graphmem.store.backend import Backend


class Intake:
    """With `leased`, the caller will read the messages itself, and workers leave them alone for a while."""

    def __init__(self, backend: Backend, owner: Owner, *, leased: bool) -> None:
        self._backend = backend
        self._owner = owner
        self._lease = new_id() if leased else None
        self._life: str | None = None
        self.stored: dict[str, Message] = {}
        self.unread: dict[str, None] = {}
        self.maintenance_is_due = False

    def append(self, drafts: Sequence[Draft]) -> bool:
        """False if the owner was erased since the first batch, which must end the call."""
        now = self._backend.now()

        def attempt() -> Appended:
            return self._backend.database.write_at_once(
                lambda tx: appending.append(tx, self._owner, drafts, now, self._life, self._lease)
            )

        while (result := attempt()).erasing or (result.life is None and self._life is None):
            self._backend.finish_erasing(self._owner)
        if self._life not in (None, result.life):
            return False
        self._life = result.life
        if every := self._backend.policy.maintain_every:
            self.maintenance_is_due |= result.ever_added % every < result.created

        changed = []
        for message in (draft.message for draft in drafts):
            if message.id not in result.known:
                self._note(message.model_copy(update={"recorded_at": now}), unread=True)
            elif (old := result.known[message.id]) and old["digest"] == messages.digest(message):
                self._note(messages.as_message(old), unread="due_at" in old)
            elif old:
                changed.append(message)
        if changed:
            self._supersede(changed)
        return True

    def hand_over(self, ids: Sequence[str]) -> None:
        """Gives up the lease on messages that could not be read."""
        if lease := self._lease:
            self._backend.database.write(lambda tx: queue.release(tx, lease, ids, self._backend.now()))

    def _supersede(self, changed: Sequence[Message]) -> None:
        stored = self._backend.write_existing(
            self._owner, lambda locked: appending.supersede(locked, changed, self._lease)
        )
        for message in stored or ():
            self._note(message, unread=True)

    def _note(self, message: Message, *, unread: bool) -> None:
        self.stored[message.id] = message
        if unread:
            self.unread[message.id] = None
