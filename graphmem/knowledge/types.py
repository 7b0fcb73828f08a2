"""Keeping the declared types. They belong to everyone."""

from collections.abc import Sequence
from functools import lru_cache

from graphmem.core.owners import EVERYONE
from graphmem.db.database import Tx
from graphmem.knowledge.declarations import DeclaredType, Types
from graphmem.store.owners import Locked


def id_of(name: str) -> str:
    return EVERYONE.id_for("type", name)


def load(tx: Tx) -> Types:
    return _parsed(tuple(tx.column("types.list", uid=EVERYONE.uid)))


def write(locked: Locked, declared: Sequence[DeclaredType]) -> None:
    rows = [
        locked.node("type", each.id, **each.model_dump(exclude={"id", "fields"}))
        | {"fields": [field.name for field in each.fields], "declaration": each.model_dump_json()}
        for each in declared
    ]
    locked.tx.run("types.write", uid=EVERYONE.uid, types=rows)


@lru_cache(maxsize=16)
def _parsed(declarations: tuple[str, ...]) -> Types:
    return Types(map(DeclaredType.model_validate_json, declarations))
