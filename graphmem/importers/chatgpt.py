"""ChatGPT's data export."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from graphmem.core.errors import InvalidInput
from graphmem.core.ids import derived_id
from graphmem.importers.branches import ABANDONED, kept_branch
from graphmem.importers.fields import label, turns_of
from graphmem.importers.identity import as_conversation
from graphmem.importers.items import Item, Skip, Turn, attempt
from graphmem.importers.timestamps import Timestamps
from graphmem.messages.records import WRITTEN_BY_A_MODEL

_MARKER = re.compile(
    r" ?\ue200cite[^\ue201]*\ue201|\ue200[^\ue200\ue201]*\ue201|[\ue200-\ue206]|【\d+(?::\d+)?†[^】]*】"
)
_ENTITY = re.compile(r'\ue200entity\ue202\["[^"]*", ?"([^"]*)"')
_MEMORY = re.compile(r"(?m)^(?:\d+\. )?(?:\[(\d{4}-\d\d-\d\d)\]\.? )?(\S.*)")
_TEXT_KEYS = ("text", "result", "user_profile", "user_instructions")


def read_chatgpt(where: str, record: dict[str, Any], times: Timestamps) -> Iterator[Item]:
    nodes = record["mapping"]
    if record.get("is_do_not_remember"):
        yield Skip(where, "conversation that was marked not to be remembered")
        return
    kept = kept_branch(
        {key: node.get("parent") for key, node in nodes.items()},
        record.get("current_node"),
        lambda key: float((nodes[key].get("message") or {}).get("create_time") or 0),
    )
    for key, node in nodes.items():
        if key not in kept and node.get("message"):
            yield Skip(where, ABANDONED)
    items = [
        item
        for key in kept
        if (message := nodes[key].get("message"))
        for item in attempt(f"{where}, message {key:.40}", _message, message, record.get("title"), times)
    ]
    session = label(record.get("conversation_id") or record.get("id"))
    began = None
    # The messages have times of their own.
    with suppress(InvalidInput):
        began = times.read(record.get("create_time"), where)
    yield from as_conversation(items, session, began)


def _message(where: str, message: dict[str, Any], title: str | None, times: Timestamps) -> Iterator[Item]:
    content, author = message.get("content") or {}, message["author"]
    kind = content.get("content_type")
    if kind in ("thoughts", "reasoning_recap"):
        yield Skip(where, "model's hidden reasoning")
        return
    if kind == "model_editable_context":
        for day, text in _MEMORY.findall(content.get("model_set_context") or ""):
            yield _memory(where, text, times.read(day or message.get("create_time"), where))
        return
    about = message.get("metadata") or {}
    if about.get("is_visually_hidden_from_conversation") and kind != "user_editable_context":
        yield Skip(where, "hidden message")
        return
    for _ in about.get("attachments") or () if kind == "text" else ():
        yield Skip(where, "image or other attachment")
    texts = []
    for part in [*(content.get("parts") or ()), *map(content.get, _TEXT_KEYS)]:
        if text := part.get("text") if isinstance(part, dict) else part:
            texts.append(_MARKER.sub(_shown_of, text))
        elif part:
            yield Skip(where, "image or other attachment")
    given = {
        "id": message.get("id"),
        # Custom instructions come again in every conversation, which is no new support for a fact.
        "role": "system" if kind == "user_editable_context" else author["role"],
        "speaker": author.get("name") if author["role"] == "tool" else None,
        "content": "\n".join(texts),
        "at": message.get("create_time"),
        "metadata": {"title": title} if title else {},
    }
    if author["role"] == "assistant" and (tool := message.get("recipient") or "all") != "all":
        given |= {"content": "", "tool_calls": [{"name": tool, "args": {"input": given["content"]}}]}
        if tool == "bio" and (text := "\n".join(texts).strip()):
            yield _memory(where, text, times.read(given["at"], where))
    yield from turns_of(where, given, times)


def _memory(where: str, text: str, at: datetime | None) -> Turn:
    """ChatGPT's own, which it repeats at the start of each conversation."""
    text = text.strip()
    return Turn(
        where,
        text,
        at=at,
        id=derived_id("memory", text),
        is_note=True,
        once=True,
        metadata=dict(WRITTEN_BY_A_MODEL),
    )


def _shown_of(marker: re.Match[str]) -> str:
    """A citation shows as a button, and an entity as its name."""
    name = _ENTITY.match(marker[0])
    return name[1] if name else ""
