"""What a kind of memory declares. Recall, context, the view, forgetting, export and `check` read this."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from graphmem.core.owners import Owner
from graphmem.core.records import Record
from graphmem.core.times import DISTANT_FUTURE, microseconds
from graphmem.db.database import Query, Tx
from graphmem.knowledge.results import ForgetResult
from graphmem.knowledge.updates import Analysis
from graphmem.registry.groups import Services
from graphmem.store import nodes
from graphmem.store.owners import Locked

Node = dict[str, Any]
Derive = Callable[[Locked, Collection[str]], object]
"""Writes what was derived from the messages with these ids. The others have changed or gone meanwhile."""
Loader = Callable[[Tx, Owner, Collection[str]], Sequence[Record]]


def from_properties(record: type[Record]) -> Loader:
    return lambda tx, owner, ids: [record(**node) for node in nodes.properties(tx, owner, ids)]


class When(NamedTuple):
    as_of: datetime
    known_at: datetime | None = None
    with_history: bool = False
    """The question is about an earlier time."""

    def bounds(self) -> dict[str, int]:
        return {"as_of": microseconds(self.as_of), "known_at": microseconds(self.known_at or DISTANT_FUTURE)}


@dataclass(frozen=True)
class Indexed:
    """How recall finds a record. Its node has `at`, and the record has `text` and `at`."""

    texts: Callable[[Any], Sequence[str]] = lambda record: [record.text]
    heading: Callable[[Any], str | None] = lambda _: None
    session: Callable[[Any], str | None] = lambda record: getattr(record, "session", None)
    names: Callable[[Any], Sequence[str]] = lambda _: ()
    """The texts whose entities it is linked to."""
    load: Callable[[Tx, Owner, Collection[str], When], Sequence[Record]] | None = None
    """For a hit, if that leaves something out or depends on the time."""
    passage: Callable[[Any, str], str] = lambda _, matched: matched
    """What a hit shows of the record, given the text that matched."""
    outdated_at: Callable[[Any], datetime | None] = lambda _: None
    topic_lanes: tuple[str, ...] = ()
    """If it is found by topic: the kinds of its chunks. Each competes only within its lane."""


class Reserved(NamedTuple):
    """A part of the context that one topic lane fills before other memories do."""

    heading: str
    share: float
    most: int
    of_a_space: str
    """The heading for what is not the reader's own."""
    for_advice: float = 0.0
    """The further share that it gets where the query asks for advice."""


@dataclass(frozen=True)
class Shown:
    """How a hit reads in a context: `[label] text`, under a heading."""

    heading: str = "Memories"
    label: Callable[[Any], list[str]] | None = None
    """By default its date and kind."""
    text: Callable[[Any, int], str] | None = None
    """From the record and its most tokens. By default, the sentences that match."""
    hidden: Callable[[Any], bool] = lambda _: False
    repeats_sources: bool = False
    """It adds nothing to a message that it came from."""
    on_request: Callable[[Any], bool] = lambda _: False
    """It stays out of ordinary chat."""
    reserved: Mapping[str, Reserved] = field(default_factory=dict)
    """By lane, which is also the `kind` of its records."""


class CoreRequest(NamedTuple):
    """Times are in UTC."""

    owner: Owner
    moment: datetime
    as_of: datetime | None
    known_at: datetime | None
    session: str | None
    project: str | None

    def marked(self, entry: str, author: str | None) -> str:
        """What a space holds must not pass for the reader's own."""
        by = f"by {author} " if author else ""
        return f"[{by}in the space {self.owner.name}] {entry}" if self.owner.kind == "space" else entry


class CoreSection(NamedTuple):
    order: int
    heading: str
    entries: list[str]
    share: float
    """The most of the budget that it may take."""
    shown: Collection[str] = ()
    """The ids of the records that a hit would only repeat."""
    keeps_all: bool = False
    """Short of room, its longest entries are clipped so that none is dropped."""
    at_least: int = 0
    """The tokens that it may take of a small budget, beyond its share."""


class CoreMemory(NamedTuple):
    """What it puts in a context whatever is asked. All kinds' queries share one round trip."""

    query: Callable[[CoreRequest], Query]
    sections: Callable[[Tx, CoreRequest, list[Any]], list[CoreSection]]


class Drawn(NamedTuple):
    """How the view chooses its nodes, the cheapest to reach first, and how they look."""

    cost: float = 1.5
    crowding: float = 0.3
    """Added for each node of the kind that is nearer in time, so that no kind takes all the room."""
    alone: bool = True
    """Whether it means anything with no neighbour."""
    group: str = "other"
    radius: int = 9
    caption: str = "title"
    plural: str | None = None
    closed_as: str = "closed"
    details: tuple[str, ...] = ()
    """The properties that its panel lists."""


class Backfill(NamedTuple):
    """The job that derives a kind from what was stored before its schema version."""

    since_schema: int
    job: str


class Exported(NamedTuple):
    """An export holds every node and link. This is what a restore mends where they meet stored ones."""

    chain_heads: tuple[str, ...] = ()
    """The relationships that point to the newest version of a chain."""
    mend: Callable[[Locked], object] | None = None
    backfill: Backfill | None = None


class Archived(NamedTuple):
    """What goes to cold storage, as JSON, and how the record is made whole from the node and that."""

    original: Callable[[Node], str]
    whole: Callable[[Node, dict[str, Any]], Record]
    shorten: Callable[[Locked, list[Node]], object]
    """Cuts nodes that were copied down to a digest."""


class Maintained(NamedTuple):
    """Its part in maintenance. Each string names a Cypher statement."""

    expired: str | None = None
    expired_with_messages: str | None = None
    bulky: str | None = None
    messages_each: int | None = None
    """With consolidation, one stays searchable for so many messages of the cap."""
    remnants: str | None = None
    """Gives the ids to delete of what is no longer searched, so that it stays within the cap `$keep`."""
    before_session_expires: Callable[[Services, Owner, str], object] | None = None


@dataclass(frozen=True)
class Kind:
    name: str
    """The `kind` property of its nodes."""
    labels: tuple[str, ...]
    """Each of its nodes has one of these."""
    load: Loader | None = None
    """With none, `get` and `forget` do not know the kind."""
    forget: Callable[[Locked, str], ForgetResult | list[str]] | None = None
    """Returns what went. With none, a record goes only with what it was derived from."""
    forget_with_source: Callable[[Locked, str], list[str]] | None = None
    """For when a node that it is DERIVED_FROM is forgotten."""
    indexed: Indexed | None = None
    shown: Shown = field(default_factory=Shown)
    core_memory: CoreMemory | None = None
    drawn: Drawn | None = None
    exported: Exported = field(default_factory=Exported)
    archived: Archived | None = None
    maintained: Maintained = field(default_factory=Maintained)
    invariants: str | None = None
    """A file of statements, each of which returns the ids of the nodes that break its rule."""
    jobs: Mapping[str, Callable[..., object]] = field(default_factory=dict)
    """By name. Each is called with the services, the owner and the arguments that were queued."""
    from_messages: Callable[[Services, Owner, Sequence[Analysis]], Derive] | None = None
    """Runs its models on the messages that were just read, and returns the write."""
    reinstate: Callable[[Locked, Sequence[str]], object] | None = None
    """Undoes what it did about these messages' corrections and requests to forget."""
