"""The names that the database uses, read when they are first wanted."""

from typing import NamedTuple

from graphmem.db.database import Database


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
        if self._names is None:
            [row] = self._database.read(lambda tx: tx.run("console.names"))
            self._names = Names(**{column: sorted(names) for column, names in row.items()})
        return self._names

    def keys_of(self, label: str) -> list[str]:
        if (keys := self._keys.get(label)) is None:
            keys = self._database.read(lambda tx: tx.column("console.keys_of_label", label=label))
            self._keys[label] = keys
        return keys

    def forget(self) -> None:
        self._names, self._keys = None, {}
