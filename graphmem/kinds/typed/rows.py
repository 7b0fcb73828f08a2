"""Checking rows against their type. All are checked before any is written."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple, NoReturn

from pydantic import BaseModel

from graphmem.core.errors import InvalidInput
from graphmem.kinds.typed.tables import Table, folded
from graphmem.knowledge import values
from graphmem.knowledge.declarations import ENTITY, DeclaredField, DeclaredType, Types
from graphmem.knowledge.records import Entity
from graphmem.store.checks import Checks, several

_AT = " at"
"""Stands for the column that dates each row. No field has this name."""
_TIME = DeclaredField(name="at", type="datetime")
_LONGEST_TEXT = 100_000


class Key(NamedTuple):
    type: str
    key: str


@dataclass
class Row:
    where: str
    record: Key
    at: datetime | None
    slots: dict[str, list[Any]]
    """By field or relation, its values. A relation's are keys."""
    adds: bool = False
    """It is one fact of a relation, and leaves the others as they are."""
    metadata: dict[str, Any] = field(default_factory=dict)
    is_one_of_many: bool = False


class RowReader:
    def __init__(
        self,
        types: Types,
        declared: DeclaredType,
        checks: Checks,
        columns: Mapping[str, str],
        at_column: str | None,
        day_first: bool | None,
    ) -> None:
        self._types, self._declared, self._checks, self._day_first = types, declared, checks, day_first
        self._at_column = at_column
        if declared.source:
            ends = {"subject": declared.source, "object": declared.target}
            self._slots = {n: DeclaredField(name=n, type=ENTITY, target=each) for n, each in ends.items()}
            self._slots |= {each.name: each for each in declared.fields}
        else:
            self._slots = types.slots[declared.name]
        for kind in filter(None, [declared.source, declared.target] if declared.source else [declared.name]):
            self._key_of(kind)
        if unknown := [name for name in columns.values() if name not in self._slots]:
            raise InvalidInput(
                f"{declared.name} has no field {unknown[0]!r:.40}. It has {', '.join(self._slots)}."
            )
        self._fields = {folded(at_column): _AT} if at_column else {}
        self._fields |= {folded(name): name for name in self._slots if name not in columns.values()}
        self._fields |= {folded(column): name for column, name in columns.items()}
        self._decimal: str | None = None

    def field_of(self, column: object) -> str | None:
        return self._fields.get(folded(column))

    def rows(self, table: Table, at: datetime | None) -> list[Row]:
        self._decimal = table.decimal
        return [self._row(where, given, at) for where, given in table.rows]

    def defaults(self, row: Row) -> dict[str, list[Any]]:
        """For a record that is new."""
        return {
            name: self._values(row.where, slot, slot.default)
            for name, slot in self._slots.items()
            if name not in row.slots and slot.default is not None and not row.adds
        }

    def missing(self, row: Row) -> list[str]:
        """What a new record must have."""
        required = [
            name for name, slot in self._slots.items() if slot.required and name != self._declared.key
        ]
        return [] if row.adds else [name for name in required if name not in row.slots]

    def _row(self, where: str, given: dict[str, Any], at: datetime | None) -> Row:
        declared = self._declared
        if self._at_column:
            moments = self._values(where, _TIME, given.get(self.field_of(self._at_column) or ""))
            at = moments[0] if moments else self._refuse(where, self._at_column, "is empty")
        slots = {
            name: self._values(where, self._slots[name], each) for name, each in given.items() if name != _AT
        }
        needed = ["subject", "object"] if declared.source else [declared.key or ""]
        needed += [
            name for name, slot in self._slots.items() if slot.required and (name in slots or declared.source)
        ]
        if empty := [name for name in needed if not slots.get(name) and not self._slots[name].many]:
            self._refuse(where, empty[0], "is missing")
        if not declared.source:
            key = self._checks.name(values.text_of(slots.pop(declared.key or "")[0]), f"{where}'s key")
            for name in slots.get(declared.named_by or "", ()):
                self._checks.name(values.text_of(name), f"{where}'s {declared.named_by}")
            return Row(where, Key(declared.name, key), at, slots)
        subject, target = slots.pop("subject")[0], slots.pop("object")
        own = {name: some if self._slots[name].many else some[0] for name, some in slots.items() if some}
        return Row(
            where,
            subject,
            at,
            {declared.name: target},
            adds=True,
            metadata=values.as_json(own),
            is_one_of_many=not declared.single,
        )

    def _values(self, where: str, slot: DeclaredField, given: Any) -> list[Any]:
        if slot.many and isinstance(given, str):
            given = re.split(r"[;|\n]" if re.search(r"[;|\n]", given) else ",", given)
        some = several(given) if slot.many and not isinstance(given, BaseModel) else [given]
        try:
            filled = (
                each for each in some if each is not None and not (isinstance(each, str) and not each.strip())
            )
            return list(dict.fromkeys(self._value(slot, each) for each in filled))
        except (ValueError, InvalidInput) as error:
            self._refuse(where, slot.name, f"cannot be {given!r:.60}: {str(error).rstrip('.')}")

    def _value(self, slot: DeclaredField, given: Any) -> Any:
        if slot.target is None:
            value = values.parsed(slot, given, day_first=self._day_first, decimal=self._decimal)
            return self._checks.text(value, "it", limit=_LONGEST_TEXT) if isinstance(value, str) else value
        key = self._key_of(slot.target)
        if isinstance(given, Entity) and given.type != slot.target:
            raise ValueError(f"it must be a {slot.target}")
        if isinstance(given, BaseModel):
            given = given.key if isinstance(given, Entity) else getattr(given, key.name, None)
        return Key(slot.target, self._checks.name(values.text_of(values.parsed(key, given)), "it"))

    def _key_of(self, kind: str) -> DeclaredField:
        if (key := self._types.all[kind].key) is None:
            raise InvalidInput(
                f'The type {kind} has no key, so it has no records. Declare it with key="...".'
            )
        return self._types.slots[kind][key]

    def _refuse(self, where: str, name: str, problem: str) -> NoReturn:
        raise InvalidInput(f"{where}: {name} {problem}. Nothing was written.")
