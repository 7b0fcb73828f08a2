"""Choosing the newest turns that fit a budget and are valid input for a chat model."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import regex

from graphmem.kinds.sessions.records import Summary
from graphmem.messages.records import Message
from graphmem.text.secrets import Mask, masked_json
from graphmem.text.tokens import clip, count_tokens

MESSAGE_OVERHEAD = 4
_ATTACHMENT_TOKENS = 800
_SHORTEST_CLIP = 4
_VALID_NAME = regex.compile(r"[A-Za-z0-9_-]{1,64}")

Exchange = list[Message]
"""One turn, or an assistant's tool calls with all their results. It is kept or dropped whole."""


class Window(list[dict[str, Any]]):
    """OpenAI-style messages, which LangChain's chat models take too.

    `turns` are the stored messages among them, and `summary` covers the rest.
    """

    def __init__(
        self, turns: Iterable[Message] = (), summary: Summary | None = None, recap: str = ""
    ) -> None:
        self.turns = list(turns)
        self.summary = summary
        inputs = [as_input(turn) for turn in self.turns]
        self.tokens = cost(self.turns)
        if recap:
            inputs.insert(
                sum(turn.role == "system" for turn in self.turns), {"role": "system", "content": recap}
            )
            self.tokens += count_tokens(recap) + MESSAGE_OVERHEAD
        super().__init__(inputs)

    @property
    def messages(self) -> list[dict[str, Any]]:
        return list(self)


def as_input(message: Message) -> dict[str, Any]:
    given: dict[str, Any] = {"role": message.role, "content": message.content}
    if message.role == "tool":
        return given | {"tool_call_id": message.tool_call_id}
    if message.name and _VALID_NAME.fullmatch(message.name):
        given["name"] = message.name
    if message.tool_calls and message.role == "assistant":
        given["tool_calls"] = [
            {
                "id": call["id"],
                "type": "function",
                "function": {"name": call["name"], "arguments": _args(call)},
            }
            for call in message.tool_calls
        ]
    return given


def masked_turn(message: Message, mask: Mask) -> Message:
    content = {name: masked_json(getattr(message, name), mask) for name in ("blocks", "tool_calls")}
    return message.model_copy(update=content | {"text": mask(message.text)})


def cost(messages: Iterable[Message]) -> int:
    total = 0
    for message in messages:
        calls = [f"{call['name']} {_args(call)}" for call in message.tool_calls]
        total += count_tokens(" ".join([message.name or "", message.text, *calls]))
        total += MESSAGE_OVERHEAD * (1 + len(calls)) + sum(map(_block_cost, message.blocks or ()))
    return total


def exchanges(messages: Sequence[Message]) -> list[Exchange]:
    """Leaves out what a model would refuse: an empty turn, a call with no result, a result with no call."""
    found: list[Exchange] = []
    waiting: dict[str, Exchange] = {}
    for message in messages:
        if message.role == "tool":
            if exchange := waiting.pop(message.tool_call_id or "", None):
                exchange.append(message)
        elif message.role == "assistant" and message.tool_calls:
            found.append([message])
            waiting |= {str(call["id"]): found[-1] for call in message.tool_calls}
        elif message.role != "system" and (message.text.strip() or message.blocks):
            found.append([message])
    return [each for each in found if len(each) == 1 + len(each[0].tool_calls) or each[0].role == "user"]


def newest_turns(found: Sequence[Exchange], budget: int) -> list[Message]:
    """They start with a user's turn, as some providers demand.

    When the user's last turn and all that followed it do not fit, that turn stays, clipped if need be,
    with the newest of what followed.
    """
    asked = [place for place, exchange in enumerate(found) if exchange[0].role == "user"]
    start = _first_that_fits(found, budget)
    if start and asked and asked[-1] < start:
        [question] = found[asked[-1]]
        if cost([question]) > budget:
            return _clipped(question, budget)
        start = _first_that_fits(found, budget - cost([question]))
        return [question, *(message for exchange in found[start:] for message in exchange)]
    if start:
        start = next((place for place in asked if place >= start), start)
    return [message for exchange in found[start:] for message in exchange]


def _first_that_fits(found: Sequence[Exchange], budget: int) -> int:
    for place in reversed(range(len(found))):
        budget -= cost(found[place])
        if budget < 0:
            return place + 1
    return 0


def _clipped(message: Message, budget: int) -> list[Message]:
    bare = message.model_copy(update={"text": "", "blocks": None})
    room = budget - cost([bare])
    text = clip(message.text, room) if room >= _SHORTEST_CLIP else ""
    return [bare.model_copy(update={"text": text})] if text else []


def _block_cost(block: Any) -> int:
    if not isinstance(block, dict) or "text" in block:
        return 0
    is_attachment = (
        str(block.get("type")).removeprefix("input_").startswith(("image", "audio", "video", "file", "doc"))
    )
    return _ATTACHMENT_TOKENS if is_attachment else count_tokens(json.dumps(block, ensure_ascii=False))


def _args(call: dict[str, Any]) -> str:
    """Arguments that a model garbled are stored as text, and providers take only an object."""
    args = call["args"]
    return json.dumps(args if isinstance(args, dict) else {"input": args}, ensure_ascii=False)
