"""A thread's messages as memory keeps them."""

import json
from collections.abc import Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage

from graphmem.api.agent_tools import TOOLS
from graphmem.core.ids import derived_id
from graphmem.messages.records import IN_THE_LEDGER
from graphmem.recall.question import MOST_TURNS_BEFORE
from graphmem.store.policy import Policy
from graphmem.text.tokens import clip

NOT_KEPT = "(not kept)"
"""Stands for what a memory tool returned. A copy of that would outlive forgetting."""
_TOOL_RESULT_TOKENS = 1000
_LONGEST_ID = 200
_LONGEST_EARLIER = 1000


def is_from_user(message: BaseMessage) -> bool:
    # LangChain's own summaries come as human messages, and say where they are from.
    return isinstance(message, HumanMessage) and "lc_source" not in message.additional_kwargs


def current(messages: Sequence[BaseMessage]) -> Sequence[BaseMessage]:
    """The turn under way: the user's last messages in a row, and all that has followed."""
    start = None
    for place in reversed(range(len(messages))):
        if is_from_user(messages[place]):
            start = place
        elif start is not None and isinstance(messages[place], AIMessage | ToolMessage):
            break
    return messages[start:]


def question(messages: Sequence[BaseMessage]) -> str:
    return "\n".join(message.text for message in current(messages) if is_from_user(message))


def earlier_questions(messages: Sequence[BaseMessage]) -> list[str]:
    """What a follow-up is read with."""
    earlier = messages[: len(messages) - len(current(messages))]
    return [each.text[:_LONGEST_EARLIER] for each in earlier if is_from_user(each)][-MOST_TURNS_BEFORE:]


def stored_ids(messages: Sequence[BaseMessage]) -> list[str]:
    """A user's message keeps its id, and each that follows it is numbered from there.

    A model gives new ids when a turn is replayed. This way its new answer supersedes the old one.
    """
    ids, anchor, count = [], None, 0
    for place, message in enumerate(messages):
        own = message.id or derived_id(place, message.text)
        own = own if len(own) <= _LONGEST_ID else derived_id(own)
        if is_from_user(message):
            anchor, count = own, 0
        elif isinstance(message, AIMessage | ToolMessage):
            count += 1
            own = f"{anchor}+{count}" if anchor else own
        ids.append(own)
    return ids


def to_store(messages: Sequence[BaseMessage], policy: Policy) -> list[dict[str, Any]]:
    """The current turn as `add` takes it. System messages are left out."""
    turn = current(messages)
    return [
        _as_dict(message, policy) | {"id": id}
        for message, id in zip(turn, stored_ids(turn), strict=True)
        if is_from_user(message) or isinstance(message, AIMessage | ToolMessage)
    ]


def _as_dict(message: BaseMessage, policy: Policy) -> dict[str, Any]:
    if isinstance(message, ToolMessage):
        # The ledger holds the whole result.
        text = NOT_KEPT if message.name in TOOLS else clip(message.text, _TOOL_RESULT_TOKENS)
        reply = message.model_dump(include={"name", "tool_call_id", "status"})
        return reply | {"role": "tool", "content": text, "metadata": IN_THE_LEDGER}
    content = message.content if _fits(message.content, policy) else message.text
    if not isinstance(message, AIMessage):
        return {"role": "user", "content": content, "name": message.name}
    calls = [
        call if call["name"] not in TOOLS and _fits(call["args"], policy) else {**call, "args": {}}
        for call in message.tool_calls
    ]
    # Some providers repeat a call's arguments in the content.
    return {
        "role": "assistant",
        "content": message.text if calls else content,
        "name": message.name,
        "tool_calls": calls,
    }


def _fits(value: object, policy: Policy) -> bool:
    """A large image, or raw bytes, must not cost the turn its text."""
    try:
        return len(json.dumps(value, allow_nan=False)) <= policy.max_message_bytes // 2
    except (TypeError, ValueError):
        return False
