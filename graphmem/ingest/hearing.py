"""A stored message as the readers get it: who is speaking, whether in earnest, and with no secrets."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from graphmem.core.owners import Owner
from graphmem.extraction.own_words import Frame, frame_after, has_another_voice
from graphmem.extraction.records import USER, Claim, Utterance
from graphmem.messages.records import Message
from graphmem.messages.store import QueuedMessage
from graphmem.text.fencing import without_recalled
from graphmem.text.names import name_key
from graphmem.text.secrets import Mask

_LONGEST_PAUSE = timedelta(hours=6)
"""A game that nobody ends is over after this."""
UNNAMED = "someone unnamed"
"""Who writes in a shared space without a name. What they say of other things still counts."""


class Heard(NamedTuple):
    unread: QueuedMessage
    utterance: Utterance | None


class Hearing:
    """Follows one owner's messages in order, since a turn can say how the next ones are meant."""

    def __init__(self, owner: Owner, mask: Mask, entity_types: tuple[str, ...]) -> None:
        self._owner, self._mask, self._entity_types = owner, mask, entity_types
        self._frames: dict[str, Frame | None] = {}

    def __call__(self, batch: Sequence[QueuedMessage]) -> list[Heard]:
        return [self._heard(each) for each in batch]

    def _heard(self, unread: QueuedMessage) -> Heard:
        said = utterance_of(self._owner, unread.message, unread.previous, self._mask)
        if said and self._entity_types:
            said = said.model_copy(update={"entity_types": self._entity_types})
        if said is None or said.speaker is None:
            return Heard(unread, said)
        before = self._frame_before(unread)
        after = self._frames[said.id] = frame_after(said.text, before)
        if before == "pastes" or before == after == "plays":
            said = said.model_copy(update={"speaker": None})
        quotes = said.speaker is None or has_another_voice(said.text)
        return Heard(replace(unread, frame=after, quotes=quotes), said)

    def _frame_before(self, unread: QueuedMessage) -> Frame | None:
        message, earlier = unread.message, unread.earlier
        if earlier is None or message.at - earlier.at > _LONGEST_PAUSE:
            return None
        stored: Frame | None = "plays" if "plays" in unread.earlier_traits else None
        frame = self._frames.get(earlier.id, stored or frame_after(earlier.text, None))
        # Notes have no end as a session has, and a game between two people is rare.
        return None if message.name != earlier.name or (frame == "plays" and not message.session) else frame


def utterance_of(owner: Owner, message: Message, previous: Message | None, mask: Mask) -> Utterance | None:
    text = without_recalled(message.text)
    if message.role not in ("user", "assistant") or not text.strip():
        return None
    if message.role == "assistant":
        speaker = None
    elif message.name and (owner.kind == "space" or name_key(message.name) != name_key(owner.name)):
        speaker = message.name
    else:
        speaker = USER if owner.kind == "user" else UNNAMED
    before = previous and utterance_of(owner, previous, None, mask)
    return Utterance(**dict(message) | {"text": mask(text)}, speaker=speaker, previous=before)


def is_about_nobody(claim: Claim) -> bool:
    return UNNAMED in claim.subject or UNNAMED in claim.object
