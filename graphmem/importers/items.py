"""What the readers give, whatever the format. `where` names the place in the source."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from graphmem.core.errors import InvalidInput


@dataclass
class Turn:
    where: str
    content: Any
    role: str = "user"
    name: str | None = None
    at: datetime | None = None
    id: str | None = None
    session: str | None = None
    is_note: bool = False
    """It needs no session. Other turns without one are taken to be one conversation."""
    once: bool = False
    """It stands apart from its conversation, and where its id comes again it is left out."""
    expires: datetime | None = None
    opens: bool = False
    """It is the first of a conversation."""
    user: str | None = None
    project: str | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    tool_calls: list[Any] = field(default_factory=list)
    tool_call_id: str | None = None

    def as_message(self) -> dict[str, Any]:
        return vars(self)


@dataclass
class Statement:
    """A fact that the source holds as such."""

    where: str
    subject: str
    predicate: str
    object: str
    valid_from: datetime | None = None
    valid_to: datetime | None = None
    user: str | None = None


@dataclass
class Call:
    where: str
    arguments: dict[str, Any]
    """Those of `tool_calls.record`."""
    user: str | None = None


@dataclass
class Skip:
    where: str
    reason: str
    problem: str | None = None
    """What is wrong with a broken record. None if it is left out by design."""


Entry = Turn | Statement | Call
Item = Entry | Skip


def broken(where: str, problem: object) -> Skip:
    return Skip(where, "broken record", str(problem))


def attempt(where: str, read: Callable[..., Iterable[Item]], *arguments: Any) -> list[Item]:
    """What `read` makes of one record, or else why it is broken."""
    try:
        return list(read(where, *arguments))
    except InvalidInput as error:
        return [broken(where, error)]
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        # JSON can hold any type in any place, so the readers assume the right shape and fail here.
        return [broken(where, f"A field is missing or of the wrong type ({error!s:.80}).")]
