"""`user.friends` and `user.events`"""

from collections.abc import Callable

from graphmem.core.errors import InvalidInput
from graphmem.core.ids import record_id
from graphmem.core.owners import Owner
from graphmem.core.records import Results
from graphmem.core.times import Time, holds_at, microseconds, optional_instant
from graphmem.db.database import Tx
from graphmem.kinds.people import store
from graphmem.kinds.people.records import Event, Friendship
from graphmem.registry import indexing
from graphmem.registry.groups import Group
from graphmem.registry.indexing import entry_for
from graphmem.store import owners
from graphmem.store.checks import page
from graphmem.store.owners import Locked


class Friends(Group):
    """Whom this user counts as friends. It shows nothing of their memory, and nothing in it."""

    def add(self, user: str, since: Time | None = None) -> Friendship:
        """A friendship that is open already stays as it is."""
        friend, start = self._friend(user), self._time_or_now(since, "since")
        new = Friendship(
            id=record_id(), user_id=user, text=f"User is friends with {user}", valid_from=start, at=start
        )
        entry = entry_for(self._services, "friendship", new)
        return self._write_with(friend, lambda locked: store.befriend(locked, new, entry))

    def end(self, user: str, at: Time | None = None) -> Friendship:
        friend, moment = self._friend(user), self._time_or_now(at, "at")
        return self._write_with(
            friend, lambda locked: store.end_friendship(locked, user, moment), create=False
        )

    def list(
        self, as_of: Time | None = None, *, limit: int | None = None, offset: int = 0
    ) -> Results[Friendship]:
        """Those that hold at `as_of` (now)."""
        moment = self._time_or_now(as_of, "as_of")
        return Results(
            [each for each in self.history() if holds_at(each.valid_from, each.valid_to, moment)], Friendship
        )[page(limit, offset)]

    def history(self, *, limit: int | None = None, offset: int = 0) -> Results[Friendship]:
        return Results(self._read(lambda tx: store.friendships(tx, self._owner)), Friendship)[
            page(limit, offset)
        ]

    def _friend(self, user: str) -> Owner:
        if self._checks.name(user, "The friend's user id") == self._owner.name:
            raise InvalidInput("A user cannot be their own friend. Pass another user's id.")
        return Owner("user", user)

    def _write_with(
        self, friend: Owner, work: Callable[[Locked], Friendship], *, create: bool = True
    ) -> Friendship:
        def write(tx: Tx) -> Friendship:
            now = self._backend.now()
            # In one order, so that two users who add each other do not deadlock.
            for owner in sorted((self._owner, friend), key=lambda owner: owner.uid):
                if owner == self._owner:
                    locked = owners.lock(tx, owner, now)
                else:
                    (owners.lock if create else owners.lock_existing)(tx, owner, now)
            return work(locked)

        # An erasure that was interrupted would take the new friendship with it.
        for each in (self._owner, friend):
            self._backend.finish_erasing(each)
        return self._backend.database.write(write)


class Events(Group):
    def add(self, name: str, at: Time | None = None, *, description: str | None = None) -> Event:
        """The user attended it at that time (now). The same again changes nothing."""
        name, moment = self._checks.filled(name, "name").strip(), self._time_or_now(at, "at")
        described = self._checks.optional_text(description, "description")
        text = f"User attended {name}" + (f": {described}" if described else "")
        uid = record_id() if at is None else self._owner.id_for("event", text, microseconds(moment))
        event = Event(id=uid, name=name, description=described, text=text, at=moment)
        entry = entry_for(self._services, "event", event)
        self._write(lambda locked: indexing.create(locked, "event", event, "ATTENDED", entry))
        return event

    def list(
        self,
        since: Time | None = None,
        until: Time | None = None,
        *,
        limit: int | None = None,
        offset: int = 0,
    ) -> Results[Event]:
        """Oldest first, within [since, until)."""
        start, end = optional_instant(since, "since"), optional_instant(until, "until")
        found = self._read(lambda tx: store.events(tx, self._owner))
        return Results([event for event in found if holds_at(start, end, event.at)], Event)[
            page(limit, offset)
        ]
