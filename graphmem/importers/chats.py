"""Lists of messages: OpenAI's, ShareGPT's and LangChain's."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from graphmem.importers.fields import by_field, folded, label, time_of, turns_of
from graphmem.importers.identity import as_conversation
from graphmem.importers.items import Item, Skip, Turn, attempt
from graphmem.importers.timestamps import Timestamps

_LISTS = ("messages", "conversations", "conversation", "chatmessages", "items", "turns", "history")


def messages_in(record: Any) -> list[Any] | None:
    """None if the record is not a conversation."""
    if isinstance(record, list):
        return record
    lists = (value for key, value in record.items() if isinstance(value, list) and folded(key) in _LISTS)
    return next(lists, None)


def dialect_of(record: Any) -> str | None:
    messages = messages_in(record)
    for message in [record] if messages is None else messages:
        if isinstance(message, dict):
            if _is_a_response_item(message):
                return "openai"
            if "lc" in message or ("type" in message and "role" not in message and _body(message)):
                return "langchain"
            if "from" in message:
                return "sharegpt"
            if by_field(message).keys() & {"role", "content", "prompt"}:
                return "openai"
    return "openai" if messages == [] else None


def read_chat(where: str, record: Any, times: Timestamps) -> Iterator[Item]:
    """The record is a conversation, or a single message."""
    messages = messages_in(record)
    if messages is None:
        yield from _message(where, record, times)
        return
    if not messages:
        yield Skip(where, "empty conversation")
        return
    about = {} if isinstance(record, list) else {k: v for k, v in record.items() if v is not messages}
    system = [Turn(where, about["system"], "system")] if about.get("system") else []
    items: list[Item] = [*system]
    for number, message in enumerate(messages, 1):
        items += attempt(f"{where}, message {number}", _message, message, times)
    given = by_field(about)
    for turn in (item for item in items if isinstance(item, Turn)):
        turn.user = turn.user or label(given.get("user"))
        turn.project = turn.project or label(given.get("project"))
        titled = {"title": about["title"]} if about.get("title") else {}
        turn.metadata = titled | (given.get("metadata") or {}) | turn.metadata
    session = label(given.get("session", given.get("id")))
    yield from as_conversation(items, session, time_of(where, given, times))


def _body(message: dict[str, Any]) -> dict[str, Any] | None:
    """Where a LangChain message has its fields: `dumpd`, `messages_to_dict` and `model_dump` differ."""
    places = (message.get("kwargs"), message.get("data"), message)
    return next((each for each in places if isinstance(each, dict) and "content" in each), None)


def _message(where: str, message: dict[str, Any], times: Timestamps) -> Iterator[Item]:
    if _is_a_response_item(message):
        return _response_item(where, message, times)
    if "role" in message or "type" not in message or not (body := _body(message)):
        files = [each for key in ("attachments", "files", "images") for each in message.get(key) or ()]
        return chain(
            (Skip(where, "image or other attachment") for _ in files),
            turns_of(where, by_field(message), times),
        )
    kind = (message["id"][-1] if "lc" in message else message["type"]).lower()
    kind = kind.removesuffix("chunk").removesuffix("message")
    extra = by_field(body.get("additional_kwargs") or {})
    given = ({} if "lc" in message else by_field(message)) | by_field(body)
    given = extra | given | {"tool_calls": given.get("tool_calls") or extra.get("tool_calls")}
    if kind == "chat":
        given = {"speaker": given.pop("role", None)} | given
    elif "speaker" not in given or kind not in ("", "text"):
        given["role"] = kind
    return turns_of(where, given, times)


def _is_a_response_item(message: dict[str, Any]) -> bool:
    """Of OpenAI's Responses API, and no message."""
    return "role" not in message and bool(
        re.search("_call(?:_output)?$|^reasoning$", str(message.get("type")))
    )


def _response_item(where: str, item: dict[str, Any], times: Timestamps) -> Iterator[Item]:
    kind, given = item["type"], {"id": item.get("id"), "at": by_field(item).get("at")}
    if kind.endswith("_output"):
        reply = {"role": "tool", "content": item.get("output") or "", "tool_call_id": item.get("call_id")}
        yield from turns_of(where, given | reply, times)
    elif "name" in item:
        arguments = item.get("arguments") or json.dumps({"input": item.get("input")})
        call = {"id": item.get("call_id"), "function": {"name": item["name"], "arguments": arguments}}
        yield from turns_of(where, given | {"role": "assistant", "tool_calls": [call]}, times)
    else:
        yield Skip(where, "model's hidden reasoning" if kind == "reasoning" else "call of a built-in tool")
