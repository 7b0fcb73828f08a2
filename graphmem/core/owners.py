"""Whose memory a node is."""

from dataclasses import dataclass, field
from typing import Any, Literal, cast

from graphmem.core.ids import derived_id


@dataclass(frozen=True)
class Owner:
    kind: Literal["user", "space", "global"]
    name: str
    author: str | None = field(default=None, compare=False)
    """Who is writing, in a shared space."""

    @classmethod
    def from_key(cls, key: str) -> "Owner":
        kind, _, name = key.partition(":")
        return cls(cast(Any, kind), name)

    @property
    def key(self) -> str:
        """The `owner` property of each of its nodes."""
        return f"{self.kind}:{self.name}"

    @property
    def uid(self) -> str:
        """The id of its own node, and its token in both search indexes."""
        return derived_id(self.key)

    def id_for(self, kind: str, *key: object) -> str:
        return derived_id(self.key, kind, *key)


EVERYONE = Owner("global", "everyone")
"""Owns what belongs to no user or space: prompts, and the examples curated for all."""
