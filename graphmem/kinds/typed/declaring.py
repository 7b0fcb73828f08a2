"""`memory.types`"""

import builtins
from typing import Any

from graphmem.core.errors import InvalidInput
from graphmem.core.records import Results
from graphmem.knowledge import types
from graphmem.knowledge.declarations import (
    DeclaredType,
    EntityType,
    RelationType,
    Types,
    declaration_of,
    name_of,
)
from graphmem.registry.groups import Group
from graphmem.store import nodes
from graphmem.store.checks import page
from graphmem.store.owners import Locked


class DeclaredTypes(Group):
    """The entity and relation types of the whole store."""

    def declare(self, *classes: type[EntityType | RelationType]) -> Results[DeclaredType]:
        """Keeps their declarations, each in the place of an earlier one of its name. No record changes."""
        new = [declaration_of(each, types.id_of(name_of(each))) for each in classes]

        def write(locked: Locked) -> None:
            old = types.load(locked.tx)
            _check_targets(Types([*old.all.values(), *new]))
            for each in new:
                if each.name in old.all and old.all[each.name].key != each.key:
                    _check_unused(locked, each.name, "its key cannot change")
            types.write(locked, new)

        self._write(write)
        return Results(new, DeclaredType)

    def get(self, type: Any) -> DeclaredType:
        """By its class or its name."""
        return self._read(types.load).named(type)

    def list(self, *, limit: int | None = None, offset: int = 0) -> Results[DeclaredType]:
        return Results(self._read(types.load).all.values(), DeclaredType)[page(limit, offset)]

    def remove(self, type: Any) -> None:
        """Refused while it has records, or another type refers to it."""

        def write(locked: Locked) -> None:
            declared = types.load(locked.tx)
            gone = declared.named(type)
            _check_targets(Types(each for each in declared.all.values() if each != gone))
            _check_unused(locked, gone.name, "it cannot be removed")
            nodes.delete(locked, [gone.id])

        self._write(write)


def _check_targets(declared: Types) -> None:
    for each in declared.all.values():
        needed: builtins.list[str | None] = [
            each.source,
            each.target,
            *(field.target for field in each.fields),
        ]
        if missing := [name for name in needed if name and name not in declared.entities]:
            raise InvalidInput(f"The type {each.name} refers to {missing[0]}, which must be declared too.")


def _check_unused(locked: Locked, name: str, refusal: str) -> None:
    if locked.tx.value("types.in_use", name=name):
        raise InvalidInput(f"There are records of the type {name}, so {refusal}. Forget them first.")
