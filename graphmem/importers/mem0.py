"""What mem0's `get_all` returns: short memories, and the relations of its graph."""

from collections.abc import Iterator
from typing import Any

from graphmem.importers.fields import label, turns_of
from graphmem.importers.items import Item, Statement, Turn, attempt
from graphmem.importers.timestamps import Timestamps

_KEPT_AS_METADATA = ("agent_id", "app_id", "actor_id", "categories", "created_at")


def is_mem0(record: dict[str, Any]) -> bool:
    return "memory" in record or any(isinstance(record.get(key), list) for key in ("results", "memories"))


def read_mem0(where: str, record: dict[str, Any], times: Timestamps) -> Iterator[Item]:
    if "memory" in record:
        yield from _memory(where, record, times)
        return
    for number, memory in enumerate(record.get("results") or record.get("memories") or (), 1):
        yield from attempt(f"{where}, memory {number}", _memory, memory, times)
    for number, relation in enumerate(record.get("relations") or (), 1):
        yield from attempt(f"{where}, relation {number}", _relation, relation)


def _memory(where: str, memory: dict[str, Any], times: Timestamps) -> Iterator[Item]:
    given = {
        "id": memory.get("id"),
        "content": memory["memory"],
        "role": "assistant" if "assistant" in (memory.get("attributed_to"), memory.get("role")) else None,
        # mem0 rewrites a memory in place, so its words date from the last update.
        "at": memory.get("updated_at") or memory.get("created_at"),
        "user": memory.get("user_id"),
        "session": memory.get("run_id"),
        "metadata": memory.get("metadata"),
        "rest": {key: memory[key] for key in _KEPT_AS_METADATA if memory.get(key)},
    }
    for item in turns_of(where, given, times):
        if isinstance(item, Turn):
            item.is_note = True
        yield item


def _relation(where: str, relation: dict[str, Any]) -> Iterator[Item]:
    target = relation.get("target") or relation["destination"]
    subject = relation["source"].removeprefix("user_id:_")
    yield Statement(
        where,
        subject,
        relation["relationship"],
        target.replace("_", " "),
        user=label(relation.get("user_id")),
    )
