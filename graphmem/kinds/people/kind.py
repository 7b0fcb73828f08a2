"""Friendships, and the events that the user attended."""

from graphmem.core.times import day
from graphmem.kinds.people import store
from graphmem.kinds.people.records import Event, Friendship
from graphmem.registry import indexing
from graphmem.registry.kind import Drawn, Indexed, Kind, Shown, from_properties

FRIENDSHIP = Kind(
    "friendship",
    ("Friendship",),
    load=from_properties(Friendship),
    forget=store.forget_friendship,
    indexed=Indexed(),
    shown=Shown(
        label=lambda f: [f"{day(f.at)} friendship", f"until {day(f.valid_to)}" if f.valid_to else ""]
    ),
    drawn=Drawn(),
)
EVENT = Kind(
    "event",
    ("Event",),
    load=from_properties(Event),
    forget=indexing.forget_alone,
    indexed=Indexed(names=lambda event: [f"I attended {event.name}.", *filter(None, [event.description])]),
    drawn=Drawn(),
)
