"""The contract between graphmem and an extractor."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, Protocol, runtime_checkable

from graphmem.core.records import Frozen
from graphmem.messages.records import Message
from graphmem.text.names import name_key

USER = "user"
"""The subject that stands for the memory's owner."""

ANIMAL = "animal"
"""The type of a pet. It stands, though later sentences treat the pet as a person."""

Stance = Literal["assert", "deny", "end"]
Action = Literal["added", "confirmed", "reworded", "rejected", "superseded"]
"""What a model did about a claim."""


class Utterance(Message):
    """A user's or assistant's message, as an extractor is given it."""

    speaker: str | None = USER
    """Who "I" is: `USER`, a named speaker, or None when it is nobody to remember, as for an assistant."""
    previous: "Utterance | None" = None
    """The turn before this one in its session, itself without a `previous`."""
    entity_types: tuple[str, ...] = ()
    """The names of those that the store has declared."""


class Mention(Frozen):
    """An entity that a message names."""

    name: str
    type: str = "thing"
    aliases: tuple[str, ...] = ()
    """Other names that the message itself gives it, as in "Quiet Valley Rail (QVR)"."""


class Claim(Frozen):
    """One thing said. Its object is an entity if the same extraction mentions it, else a plain value."""

    subject: str
    predicate: str
    object: str
    stance: Stance = "assert"
    """"deny" makes the negation a fact. "end" only closes the value, or every value if `object` is empty."""
    additive: bool = False
    """Said with "also": the value joins the others even if the predicate is single-valued."""
    measure: bool = False
    """The object is the subject's quantity or setting, so it replaces the last such value."""
    tentative: bool = False
    """It may replace the value that holds, or stand beside it. Both are then marked as in conflict."""
    valid_from: datetime | None = None
    """When the assertion, denial or ending took effect. None means when it was said."""
    valid_to: datetime | None = None


class Extraction(Frozen):
    entities: tuple[Mention, ...] = ()
    claims: tuple[Claim, ...] = ()


@runtime_checkable
class Extractor(Protocol):
    def extract(self, messages: Sequence[Utterance]) -> list[Extraction]:
        """One extraction for each message, in order."""
        ...


def triple_of(claim: Claim) -> tuple[str, str, str]:
    """Equal for claims on one fact, whatever their stance."""
    return claim.subject, claim.predicate, name_key(claim.object)
