"""Core blocks are in every context. Text that was evicted from one is found by recall."""

from typing import Any

from graphmem.db.database import Query, Tx
from graphmem.db.values import fields
from graphmem.kinds.blocks import store
from graphmem.registry.kind import CoreMemory, CoreRequest, CoreSection, Drawn, Exported, Indexed, Kind


def _query(asked: CoreRequest) -> Query:
    return store.holding_at(asked.owner, min(filter(None, (asked.as_of, asked.known_at)), default=None))


def _sections(_tx: Tx, asked: CoreRequest, rows: list[Any]) -> list[CoreSection]:
    held = [store.as_block(fields(row)) for row in rows]
    entries = [
        asked.marked(f"{b.label}{f' ({b.description})' if b.description else ''}: {b.text}", b.author)
        for b in held
    ]
    return [CoreSection(20, "Core blocks", entries, 0.75, [block.id for block in held], keeps_all=True)]


BLOCK = Kind(
    "block",
    ("Block", "Evicted"),
    load=store.load,
    forget=store.forget,
    indexed=Indexed(heading=lambda block: block.label),
    core_memory=CoreMemory(_query, _sections),
    drawn=Drawn(2.5, 0.6, closed_as="replaced", details=("label",)),
    exported=Exported(chain_heads=("HAS_BLOCK",)),
)
