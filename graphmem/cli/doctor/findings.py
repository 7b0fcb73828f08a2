"""What a check reports."""

from dataclasses import dataclass
from typing import Literal

from graphmem.core.errors import GraphMemError


@dataclass(frozen=True)
class Finding:
    """A `note` is something that graphmem sees to by itself when it is needed."""

    check: str
    status: Literal["ok", "note", "problem"]
    detail: str
    fix: str | None = None


def problem(check: str, error: GraphMemError) -> Finding:
    """An error's last sentence is its fix."""
    cause, _, fix = str(error).rstrip(".").rpartition(". ")
    return Finding(check, "problem", cause, fix) if cause else Finding(check, "problem", fix)
