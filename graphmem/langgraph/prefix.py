"""Keeping the start of a thread's prompt the same from turn to turn.

Providers cache by prefix, and Claude refuses a thinking block whose prefix has changed.
"""

import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from langchain_core.messages import AIMessage, BaseMessage, MessageLikeRepresentation, convert_to_messages

from graphmem.langgraph.turns import current, is_from_user

M = TypeVar("M", bound=BaseMessage)
_STAMP = "graphmem_prefix"


def with_recalled(messages: Iterable[MessageLikeRepresentation], recalled: str) -> list[BaseMessage]:
    """Input for a model: the messages, with recalled text after the user's last words.

    The signed thinking of earlier turns is left out, since the text that it followed is gone.
    """
    given = convert_to_messages(messages)
    earlier = len(given) - len(current(given))
    return after_the_question([*map(_without_thinking, given[:earlier]), *given[earlier:]], recalled)


def after_the_question(messages: Sequence[M], recalled: str, cache_control: object = None) -> list[M]:
    """In the same message, since some chat templates refuse two of the user's in a row."""
    asked = [place for place, message in enumerate(messages) if is_from_user(message)]
    if not (recalled and asked):
        return list(messages)
    own = messages[asked[-1]].content
    content: str | list[Any]
    if isinstance(own, str) and not cache_control:
        content = f"{own}\n\n{recalled}"
    else:
        parts = [own] if isinstance(own, str) else own
        blocks = [{"type": "text", "text": each} if isinstance(each, str) else each for each in parts if each]
        if cache_control and blocks:
            # Anthropic caches only up to a marked block, and what follows this one will not be sent again.
            blocks[-1] = {**blocks[-1], "cache_control": cache_control}
        content = [*blocks, {"type": "text", "text": recalled}]
    return [
        m.model_copy(update={"content": content}) if n == asked[-1] else m for n, m in enumerate(messages)
    ]


def with_valid_thinking(system: BaseMessage | None, messages: Sequence[M]) -> tuple[list[M], str]:
    """Keeps the signed thinking that was written after just this prefix. Also returns the prefix's digest."""
    digest, kept = hashlib.blake2b(_as_sent(system) if system else b"", digest_size=12), []
    for message in messages:
        is_valid = message.response_metadata.get(_STAMP) == digest.hexdigest()
        kept.append(message if is_valid else _without_thinking(message))
        digest.update(_as_sent(kept[-1]))
    return kept, digest.hexdigest()


def stamp(answers: Iterable[BaseMessage], prefix: str) -> None:
    for message in answers:
        if _without_thinking(message) is not message:
            message.response_metadata[_STAMP] = prefix


def _without_thinking(message: M) -> M:
    if not isinstance(message, AIMessage) or not any(map(_is_signed, message.content)):
        return message
    return message.model_copy(update={"content": [each for each in message.content if not _is_signed(each)]})


def _is_signed(block: object) -> bool:
    """Claude's, as its own API, Bedrock and LangChain's standard blocks give it. OpenAI's must stay."""
    if not isinstance(block, dict):
        return False
    if block.get("type") == "non_standard":
        return _is_signed(block.get("value"))
    is_standard = block.get("type") == "reasoning" and "signature" in block.get("extras", ())
    return is_standard or block.get("type") in ("thinking", "redacted_thinking", "reasoning_content")


def _as_sent(message: BaseMessage) -> bytes:
    parts = message.type, message.content, getattr(message, "tool_calls", None)
    return json.dumps(parts, sort_keys=True, default=str).encode()
