"""Core blocks: short texts that are always in context."""

from datetime import datetime

import regex
from pydantic import computed_field

from graphmem.core.errors import LimitExceeded
from graphmem.core.records import Record, Version

DEFAULT_LIMIT = 2000
HIGHEST_LIMIT = 100_000
_BREAKS = (regex.compile(r"\n+"), regex.compile(r"(?<=[.!?])\s+|(?<=[。！？])(?=.)"))


class Block(Version):
    """One version of a block. `limit` counts characters."""

    label: str
    text: str
    description: str | None = None
    limit: int
    version: int
    at: datetime
    author: str | None = None
    """In a shared space, who wrote it."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def value(self) -> str:
        return self.text


class Evicted(Record):
    """Text that was moved out of the block `label`. Recall finds it."""

    label: str
    text: str
    at: datetime
    author: str | None = None


def check_fits(label: str, value: str, limit: int) -> None:
    if len(value) > limit:
        raise LimitExceeded(
            f"The block {label!r:.60} would hold {len(value):,} characters, and its limit is {limit:,}. "
            "Make room: compress it, split it into two blocks, or evict text to searchable memory."
        )


def cut_oldest(value: str, keep: int) -> tuple[str, str]:
    """The oldest lines, and the newest that fit in `keep` characters or else the last one.

    A single line is cut between sentences, and a single sentence is all old.
    """
    value = value.strip()
    for pattern in _BREAKS:
        if cuts := [found.end() for found in pattern.finditer(value)]:
            cut = next((cut for cut in cuts if len(value) - cut <= keep), cuts[-1])
            return value[:cut].rstrip(), value[cut:]
    return value, ""


def cut_lines(value: str, count: int) -> tuple[str, str]:
    lines = value.strip().split("\n")
    return "\n".join(lines[:count]), "\n".join(lines[count:])


def without(value: str, text: str) -> str:
    """The value less its first `text`, and less the line that this leaves empty."""
    before, _, after = value.partition(text)
    if not before or before.endswith("\n"):
        after = after.removeprefix("\n")
    return (before + after).rstrip("\n")
