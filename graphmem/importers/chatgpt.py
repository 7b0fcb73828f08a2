"""ChatGPT's data export. A conversation is a tree, with a branch for each edit and each retry."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from graphmem.core.errors import InvalidInput
from graphmem.importers.fields import label, turns_of
from graphmem.importers.identity import as_conversation
from graphmem.importers.items import Item, Skip, attempt
from graphmem.importers.timestamps import Timestamps

_TEXT_KEYS = ("text", "result", "user_profile", "user_instructions")


def read_chatgpt(where: str, record: dict[str, Any], times: Timestamps) -> Iterator[Item]:
    nodes = record["mapping"]
    kept = _kept_branch(nodes, record.get("current_node"))
    for key, node in nodes.items():
        if key not in kept and node.get("message"):
            yield Skip(where, "message on an abandoned branch")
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


def _kept_branch(nodes: dict[str, Any], last: str | None) -> dict[str, None]:
    """From the root to the turn that was on the screen, or else to the newest leaf."""
    if last not in nodes:
        parents = {node.get("parent") for node in nodes.values()}
        last = max(
            (key for key in reversed(nodes) if key not in parents),
            key=lambda key: float((nodes[key].get("message") or {}).get("create_time") or 0),
            default=None,
        )
    branch: dict[str, None] = {}
    while last in nodes:
        if last in branch:
            raise InvalidInput("Its messages form a loop.")
        branch[last] = None
        last = nodes[last].get("parent")
    return dict.fromkeys(reversed(branch))


def _message(where: str, message: dict[str, Any], title: str | None, times: Timestamps) -> Iterator[Item]:
    content, author = message.get("content") or {}, message["author"]
    kind = content.get("content_type")
    if kind in ("thoughts", "reasoning_recap"):
        yield Skip(where, "model's hidden reasoning")
        return
    texts = []
    for part in [*(content.get("parts") or ()), *map(content.get, _TEXT_KEYS)]:
        if text := part.get("text") if isinstance(part, dict) else part:
            texts.append(text)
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
    yield from turns_of(where, given, times)
