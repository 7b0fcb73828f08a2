"""Cutting a model call's messages down to a budget."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import TypeVar

from langchain_core.messages import BaseMessage

from graphmem.core.errors import LimitExceeded
from graphmem.core.times import DISTANT_PAST
from graphmem.kinds.sessions.window import cost, exchanges, newest_turns
from graphmem.messages.records import Message, Role
from graphmem.text.tokens import clip

M = TypeVar("M", bound=BaseMessage)
_ROLES: dict[str, Role] = {
    "ai": "assistant",
    "AIMessageChunk": "assistant",
    "system": "system",
    "tool": "tool",
}


def fitted(messages: Sequence[M], budget: int) -> dict[int, M]:
    """The system messages and the newest turns, by their place. They are valid input for a model."""
    records = [_as_record(place, message) for place, message in enumerate(messages)]
    if cost(records) <= budget:
        return dict(enumerate(messages))
    system = [record for record in records if record.role == "system"]
    room, found = budget - cost(system), exchanges(records)
    if found and found[-1][0].tool_calls:
        asked = [exchange[0] for exchange in found if exchange[0].role == "user"][-1:]
        found[-1] = _with_clipped_results(found[-1], room - cost(asked))
    turns = newest_turns(_from_a_fixed_start(found, room), room)
    if not turns:
        raise LimitExceeded(
            "prompt_budget leaves no room for the last message. Raise it, or shorten the prompt."
        )
    kept = {}
    for record in sorted([*system, *turns], key=lambda record: int(record.id)):
        message = messages[place := int(record.id)]
        kept[place] = (
            message if record == records[place] else message.model_copy(update={"content": record.text})
        )
    return kept


def _from_a_fixed_start(found: list[list[Message]], room: int) -> list[list[Message]]:
    """Old turns leave half a window at a time. One by one, no two prompts would start alike."""
    before = [0, *accumulate(map(cost, found))]
    step = max(room // 2, 1)
    dropped = math.ceil((before[-1] - room) / step) * step
    asked = [place for place, exchange in enumerate(found) if exchange[0].role == "user"]
    return found[next((place for place in asked if before[place] >= dropped), asked[-1] if asked else 0) :]


def _with_clipped_results(exchange: list[Message], room: int) -> list[Message]:
    """A model that is not shown the results that it has just asked for would ask again."""
    call, *results = exchange
    if cost(exchange) <= room:
        return exchange
    bare = [result.model_copy(update={"text": "", "blocks": None}) for result in results]
    share = (room - cost([call, *bare])) // len(results) - 1
    return [
        call,
        *(
            empty.model_copy(update={"text": clip(result.text, share)})
            for empty, result in zip(bare, results, strict=True)
        ),
    ]


def _as_record(place: int, message: BaseMessage) -> Message:
    return Message(
        id=str(place),
        at=DISTANT_PAST,
        role=_ROLES.get(message.type, "user"),
        name=message.name,
        text=message.text,
        blocks=message.content if isinstance(message.content, list) else None,
        tool_calls=getattr(message, "tool_calls", []),
        tool_call_id=getattr(message, "tool_call_id", None),
    )
