"""Claude's data export."""

from collections.abc import Iterator
from typing import Any

from graphmem.core.ids import derived_id
from graphmem.importers.branches import ABANDONED, kept_branch
from graphmem.importers.fields import label, turns_of
from graphmem.importers.identity import as_conversation
from graphmem.importers.items import Item, Skip, attempt
from graphmem.importers.timestamps import Timestamps

_KEPT_BLOCKS = ("text", "tool_use", "tool_result")


def read_claude(where: str, record: dict[str, Any], times: Timestamps) -> Iterator[Item]:
    listed = record["chat_messages"]
    messages = {each.get("uuid") or str(number): each for number, each in enumerate(listed)}
    # Older exports name no parents, and hold one branch.
    before = dict(zip(messages, [None, *messages], strict=False))
    parents = {key: each.get("parent_message_uuid") or before[key] for key, each in messages.items()}
    last = record.get("current_leaf_message_uuid")
    kept = kept_branch(parents, last, lambda key: messages[key].get("created_at") or "")
    yield from (Skip(where, ABANDONED) for key in messages if key not in kept)
    if not listed:
        yield Skip(where, "empty conversation")
    items = [
        item
        for key in kept
        for item in attempt(f"{where}, message {key:.40}", _message, messages[key], record.get("name"), times)
    ]
    yield from as_conversation(items, label(record.get("uuid")), times.read(record.get("created_at"), where))


def _message(where: str, message: dict[str, Any], title: str | None, times: Timestamps) -> Iterator[Item]:
    about = {"title": title} if title else {}
    given = {
        "id": message.get("uuid"),
        "role": message["sender"],
        "at": message.get("created_at"),
        "metadata": about,
    }
    attachments = message.get("attachments") or []
    for number, attachment in enumerate(attachments):
        if text := attachment.get("extracted_content"):
            # Set off, since what is pasted says nothing about the user.
            pasted = {
                "id": derived_id(given["id"], number, text),
                "content": f"~~~\n{text.replace('~~~', '~ ~ ~')}\n~~~",
            }
            named = {"attachment": attachment.get("file_name") or "pasted text"}
            yield from turns_of(where, given | pasted | {"rest": named}, times)
    read = {each.get("file_name") for each in attachments if each.get("extracted_content")}
    for _ in {each.get("file_name") for each in (*attachments, *(message.get("files") or ()))} - read:
        yield Skip(where, "image or other attachment")
    blocks = message.get("content") or []
    for block in (each for each in blocks if each["type"] not in _KEPT_BLOCKS):
        yield Skip(
            where, "model's hidden reasoning" if "thinking" in block["type"] else f"{block['type']:.40} block"
        )
    kept = [each for each in blocks if each["type"] in _KEPT_BLOCKS]
    text = "\n\n".join(each["text"] for each in kept if each["type"] == "text") or message.get("text") or ""
    has_tools = any(each["type"] != "text" for each in kept)
    yield from turns_of(where, given | {"content": kept if has_tools else text}, times)
