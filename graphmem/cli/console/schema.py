"""The names that the database uses, read when they are first wanted."""

from typing import NamedTuple

from graphmem.graph.database import Database


class Names(NamedTuple):
    labels: list[str]
    types: list[str]
    keys: list[str]


class Schema:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._names: Names | None = None
        self._keys: dict[str, list[str]] = {}

    def names(self) -> Names:
        self._names = self._names or Names(
            *map(sorted, self._database.read(lambda tx: tx.run("console.names"))[0])
        )
        return self._names

    def keys_of(self, label: str) -> list[str]:
        if (keys := self._keys.get(label)) is None:
            keys = self._database.read(lambda tx: tx.column("console.keys_of_label", label=label))
            self._keys[label] = keys
        return keys

    def forget(self) -> None:
        self._names, self._keys = None, {}
