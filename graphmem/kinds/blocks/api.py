"""`user.blocks`"""

from collections.abc import Callable
from typing import Any

from graphmem.core.errors import InvalidInput, NotFound
from graphmem.core.ids import record_id
from graphmem.core.records import Results
from graphmem.core.times import Time, optional_instant
from graphmem.inference.rewriting import shortened
from graphmem.kinds.blocks import store
from graphmem.kinds.blocks.records import (
    DEFAULT_LIMIT,
    HIGHEST_LIMIT,
    Block,
    Evicted,
    check_fits,
    cut_lines,
    cut_oldest,
    without,
)
from graphmem.registry import indexing
from graphmem.registry.groups import Group
from graphmem.registry.indexing import IndexEntry, entry_for
from graphmem.store.checks import page, whole_number
from graphmem.store.owners import Locked


class Blocks(Group):
    """Short, versioned texts that `context` always holds. A limit counts characters."""

    def set(self, label: str, value: str, limit: int | None = None, description: str | None = None) -> Block:
        """Makes a block or a new version of it. Its limit (at first 2,000) and description carry over."""
        label, value = self._checks.name(label, "label"), self._checks.text(value, "value")
        described = self._checks.optional_text(description, "description")
        check_fits(
            label, value, HIGHEST_LIMIT if limit is None else whole_number(limit, "limit", most=HIGHEST_LIMIT)
        )
        entry = self._entry(label, value)

        def write(locked: Locked) -> Block:
            older = store.find(locked.tx, self._owner, label)
            own: dict[str, Any] = {
                "text": value,
                "limit": limit or (older.limit if older else DEFAULT_LIMIT),
                "description": older.description if older and description is None else described,
            }
            if older and older.model_dump(include={*own}) == own:
                return older
            return store.write(locked, entry, older, label=label, **own)

        return self._write_once(entry, label, write)

    def append(self, label: str, text: str) -> Block:
        """Adds a line. Appends that run at the same time all arrive."""
        label, text = self._checks.name(label, "label"), self._checks.filled(text, "text")
        check_fits(label, text, HIGHEST_LIMIT)
        entry = self._entry(label, text)

        def write(locked: Locked) -> Block:
            older = store.get(locked.tx, self._owner, label)
            joint = "\n" if older.text and not older.text.endswith("\n") else ""
            return store.write(locked, entry, older, **_like(older, older.text + joint + text), extends=True)

        return self._write_once(entry, label, write)

    def replace(self, label: str, old: str, new: str) -> Block:
        """Replaces a text that stands exactly once in the block."""
        old, new = self._checks.filled(old, "old"), self._checks.text(new, "new")

        def edit(block: Block) -> tuple[str, str]:
            _check_stands_once(block, old)
            return "", block.text.replace(old, new) if new else without(block.text, old)

        return self._edit(label, edit)

    def compress(self, label: str) -> Block:
        """Roughly halves a block. The LLM rewrites it; without one, its oldest lines are evicted."""
        llm = self._services.llm

        def edit(block: Block) -> tuple[str, str]:
            if llm and block.text.strip():
                return "", shortened(llm, block.text, block.description or block.label)
            return cut_oldest(block.text, len(block.text) // 2)

        return self._edit(label, edit)

    def evict(self, label: str, text: str | None = None, *, lines: int | None = None) -> Block:
        """Moves `text`, or the oldest `lines`, or else everything to where `recall` finds it."""
        if text is not None and lines is not None:
            raise InvalidInput("text and lines each choose what to evict. Pass only one of them.")

        def edit(block: Block) -> tuple[str, str]:
            if text is not None:
                _check_stands_once(block, self._checks.filled(text, "text"))
                return text, without(block.text, text)
            return (block.text, "") if lines is None else cut_lines(block.text, whole_number(lines, "lines"))

        return self._edit(label, edit)

    def split(self, label: str, into: str) -> Block:
        """Moves the older half of a block to the new block `into`, which gets the same limit."""
        into = self._checks.name(into, "into")
        return self._edit(label, lambda block: cut_oldest(block.text, len(block.text) // 2), into)

    def get(self, label: str, as_of: Time | None = None) -> Block:
        label, moment = self._checks.name(label, "label"), optional_instant(as_of, "as_of")
        return self._read(lambda tx: store.get(tx, self._owner, label, moment))

    def list(self, as_of: Time | None = None, *, limit: int | None = None, offset: int = 0) -> Results[Block]:
        """By label."""
        moment = optional_instant(as_of, "as_of")
        return Results(self._read(lambda tx: store.holding(tx, self._owner, moment)), Block)[
            page(limit, offset)
        ]

    def history(self, label: str, *, limit: int | None = None, offset: int = 0) -> Results[Block]:
        label = self._checks.name(label, "label")
        return Results(self._read(lambda tx: store.history(tx, self._owner, label)), Block)[
            page(limit, offset)
        ]

    def delete(self, label: str) -> None:
        """Deletes the block with its history. What was evicted from it stays."""
        label = self._checks.name(label, "label")
        self._write(lambda locked: store.forget(locked, store.get(locked.tx, self._owner, label).id))

    def _entry(self, label: str, text: str) -> IndexEntry:
        part = Evicted(id=record_id(), label=label, text=text, at=self._backend.now())
        return entry_for(self._services, "block", part)

    def _write_once(self, entry: IndexEntry, label: str, write: Callable[[Locked], Block]) -> Block:
        def once(locked: Locked) -> Block:
            done = indexing.exists(locked, entry.record)
            return store.get(locked.tx, self._owner, label) if done else write(locked)

        return self._write(once)

    def _edit(self, label: str, edit: Callable[[Block], tuple[str, str]], into: str | None = None) -> Block:
        """`edit` gives what moves out and what stays. It runs again if the block changed meanwhile."""
        while True:
            block = self.get(label)
            moved, kept = edit(block)
            if kept == block.text:
                return block
            if written := self._try_edit(block, moved, kept, into):
                return written

    def _try_edit(self, block: Block, moved: str, kept: str, into: str | None) -> Block | None:
        check_fits(block.label, kept, block.limit)
        entry, outside = self._entry(block.label, kept), self._entry(into or block.label, moved)

        def write(locked: Locked) -> Block | None:
            current = store.get(locked.tx, self._owner, block.label)
            if indexing.exists(locked, entry.record):
                return current
            if current.id != block.id:
                return None
            if into and store.find(locked.tx, self._owner, into):
                raise InvalidInput(f"There is a block {into!r:.60} already. Split into a new label.")
            if into:
                store.write(locked, outside, None, **_like(block.model_copy(update={"label": into}), moved))
            elif moved.strip():
                store.keep_evicted(locked, outside, block.label, moved)
            return store.write(locked, entry, current, **_like(current, kept))

        return self._write(write)


def _like(block: Block, text: str) -> dict[str, Any]:
    return {"label": block.label, "text": text, "limit": block.limit, "description": block.description}


def _check_stands_once(block: Block, text: str) -> None:
    count = block.text.count(text)
    if not count:
        raise NotFound(f"The block {block.label!r:.60} does not hold {text!r:.60}. Quote its text exactly.")
    if count > 1:
        raise InvalidInput(f"{text!r:.60} stands {count} times in the block. Quote more of it, to pick one.")
