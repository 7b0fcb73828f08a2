"""The version chain that profiles, prompts, blocks and summaries share."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from graphmem.core.ids import derived_id
from graphmem.db.database import Tx
from graphmem.db.values import fields


@dataclass(frozen=True)
class Chain:
    """(holder)-[:head]->(newest:label)-[:PREVIOUS]->(older). `name` tells one holder's chains apart."""

    holder: str
    head: str
    label: str
    name: str = ""

    @property
    def series(self) -> str:
        return derived_id(self.holder, self.head, self.name)

    def insert(self, tx: Tx, versions: Sequence[dict[str, Any]]) -> None:
        """Each has a `uid` and a `valid_from`, which gives its place. The holder must be locked.

        Each gets a `position`, counted from 1 in the order of writing. A known uid changes nothing.
        """
        last = tx.value("versions.last_position", series=self.series) or 0
        rows = [
            version | {"position": position, "valid_from": version["valid_from"].astimezone(UTC)}
            for position, version in enumerate(versions, last + 1)
        ]
        tx.run("versions.create", series=self.series, label=self.label, versions=rows)
        self.relink(tx)

    def append(self, tx: Tx, version: dict[str, Any], newest: dict[str, Any] | None) -> dict[str, Any]:
        """Puts a version after `newest`, which was read under the holder's lock. Returns its fields.

        A writer reads the clock before it waits for the lock, so its `valid_from` may be moved forward.
        """
        start = max(version["valid_from"], (newest or version)["valid_from"]).astimezone(UTC)
        position = newest["position"] + 1 if newest else 1
        row = version | {"valid_from": start, "position": position, "series": self.series}
        place = {"holder": self.holder, "head": self.head, "label": self.label}
        tx.run("versions.append", **place, version=row, older=newest and newest["id"])
        return fields(row)

    def relink(self, tx: Tx) -> None:
        """Mends the chain after versions were deleted."""
        tx.run("versions.relink", holder=self.holder, head=self.head, series=self.series)

    def at(self, tx: Tx, as_of: datetime | None = None) -> dict[str, Any] | None:
        """The version that held then, or the newest."""
        options = ["as_of"] if as_of else []
        found = tx.value("versions.at", options, series=self.series, as_of=as_of and as_of.astimezone(UTC))
        return None if found is None else fields(found)

    def history(self, tx: Tx, since: datetime | None = None) -> list[dict[str, Any]]:
        """Oldest first: all versions, or those that held at `since` or after."""
        rows = tx.column("versions.history", series=self.series, since=since and since.astimezone(UTC))
        return [fields(row) for row in rows]
