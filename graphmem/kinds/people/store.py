"""Friendships and events."""

from datetime import datetime

from graphmem.core.errors import InvalidInput, NotFound
from graphmem.core.owners import Owner
from graphmem.db.database import Tx
from graphmem.kinds.people.records import Event, Friendship
from graphmem.registry import indexing
from graphmem.registry.indexing import IndexEntry
from graphmem.store import nodes
from graphmem.store.owners import Locked


def friendships(tx: Tx, owner: Owner, friend: str | None = None) -> list[Friendship]:
    """Oldest first, ended ones too."""
    found = [Friendship(**node) for node in indexing.all_of(tx, owner, "friendship", "Friendship")]
    return sorted((f for f in found if friend in (None, f.user_id)), key=lambda f: (f.valid_from, f.user_id))


def befriend(locked: Locked, new: Friendship, entry: IndexEntry) -> Friendship:
    """Both users must be locked."""
    for known in friendships(locked.tx, locked.owner, new.user_id):
        if known.valid_to is None:
            return known
        if new.valid_from < known.valid_to:
            raise InvalidInput(
                f"An earlier friendship with {new.user_id!r:.60} lasted until {known.valid_to.isoformat()}. "
                "Pass a since from then on."
            )
    indexing.create(locked, "friendship", new, "HAS_FRIENDSHIP", entry)
    _mirror(locked, new)
    return new


def end_friendship(locked: Locked, friend: str, at: datetime) -> Friendship:
    """Both users must be locked. One that has ended by then stays as it is."""
    known = friendships(locked.tx, locked.owner, friend)
    if not known:
        raise NotFound(f"There is no friendship with {friend!r:.60}. friends.list() gives the current ones.")
    last = known[-1]
    if at < last.valid_from:
        raise InvalidInput(f"This friendship starts at {last.valid_from.isoformat()}. Pass a later end.")
    ended = last.model_copy(update={"valid_to": min(at, last.valid_to or at)})
    nodes.update(locked, ended.id, valid_to=ended.valid_to)
    _mirror(locked, ended)
    return ended


def forget_friendship(locked: Locked, uid: str) -> list[str]:
    locked.tx.run("people.unfriend", owner_uid=locked.owner.uid, uid=uid)
    return indexing.delete(locked, [uid])


def events(tx: Tx, owner: Owner) -> list[Event]:
    found = [Event(**node) for node in indexing.all_of(tx, owner, "event", "Event")]
    return sorted(found, key=lambda event: (event.at, event.name))


def _mirror(locked: Locked, friendship: Friendship) -> None:
    friend = Owner("user", friendship.user_id)
    locked.tx.run("people.befriend", uid=friendship.id, owner_uid=locked.owner.uid, friend_uid=friend.uid)
