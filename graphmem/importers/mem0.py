"""What mem0's `get_all` returns: short memories, and the relations of its graph."""

import warnings
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from graphmem.core.times import system_clock
from graphmem.importers.fields import label, turns_of
from graphmem.importers.items import Item, Skip, Statement, Turn, attempt
from graphmem.importers.timestamps import Timestamps

_KEPT_AS_METADATA = ("agent_id", "app_id", "actor_id", "categories", "created_at", "expiration_date")
_PAGE_SIZES = (20, 100)
EXPIRED = "memory that had expired"


def is_mem0(record: dict[str, Any]) -> bool:
    return "memory" in record or any(isinstance(record.get(key), list) for key in ("results", "memories"))


def read_mem0(where: str, record: dict[str, Any], times: Timestamps) -> Iterator[Item]:
    if "memory" in record:
        yield from _memory(where, record, times)
        return
    if record.get("next"):
        warnings.warn(
            f"{where} is one page of a longer list. Save and import the other pages too.", stacklevel=2
        )
    for number, memory in enumerate(record.get("results") or record.get("memories") or (), 1):
        yield from attempt(f"{where}, memory {number}", _memory, memory, times)
    for number, relation in enumerate(record.get("relations") or (), 1):
        yield from attempt(f"{where}, relation {number}", _relation, relation)


def warn_if_one_page(memories: int) -> None:
    if memories in _PAGE_SIZES:
        warnings.warn(
            f"There are just {memories} memories, which is where get_all stops by default. "
            "If mem0 has more, export them with a higher top_k or limit.",
            stacklevel=2,
        )


def _memory(where: str, memory: dict[str, Any], times: Timestamps) -> Iterator[Item]:
    expires = times.read(memory.get("expiration_date"), where)
    # A day alone is the last on which it holds.
    expires = expires and expires + timedelta(days=len(str(memory["expiration_date"])) == len("2025-01-31"))
    if expires and expires <= system_clock():
        yield Skip(where, EXPIRED)
        return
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
            item.is_note, item.expires = True, expires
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
