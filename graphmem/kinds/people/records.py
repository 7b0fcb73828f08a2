"""A user's friendships, and the events that they attended."""

from datetime import datetime

from graphmem.core.records import Record


class Friendship(Record):
    """One stretch of a friendship, as one side recorded it. `user_id` is the friend's."""

    user_id: str
    text: str
    valid_from: datetime
    valid_to: datetime | None = None
    at: datetime


class Event(Record):
    name: str
    description: str | None = None
    text: str
    at: datetime
