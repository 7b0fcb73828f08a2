"""`user.records`"""

import builtins
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from pydantic import BaseModel

from graphmem.core.errors import InvalidInput, NotFound
from graphmem.core.ids import record_id
from graphmem.core.records import Frozen
from graphmem.core.times import Time, optional_instant
from graphmem.db.database import Tx
from graphmem.kinds.typed import reading
from graphmem.kinds.typed.conditions import are_met, conditions_of, slot_named
from graphmem.kinds.typed.rows import Key, Row, RowReader
from graphmem.kinds.typed.tables import table_of
from graphmem.kinds.typed.upserting import Batch, Upsert, id_of
from graphmem.knowledge import entities, types, values
from graphmem.knowledge.declarations import DeclaredType, Types
from graphmem.knowledge.records import EntityRecord, RecordList
from graphmem.registry.groups import Group
from graphmem.registry.kind import When
from graphmem.store.checks import optional_flag, page
from graphmem.store.owners import Locked

_BATCH = 250


class UpsertResult(Frozen):
    created: int = 0
    updated: int = 0
    unchanged: int = 0


class Records(Group):
    """Rows of the types that `memory.types` declares. Nothing is extracted from them."""

    def upsert(
        self,
        type: Any,
        rows: Any = None,
        *,
        at: Time | None = None,
        at_column: str | None = None,
        project: str | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        day_first: bool | None = None,
        progress: Callable[[int, int], object] | None = None,
    ) -> UpsertResult:
        """Writes records, or facts of a relation, by their keys. All rows are checked first.

        `rows` is a dict or a model, many of them, a DataFrame or a CSV's path. A model needs no `type`.
        A field that is left out stays as it is, and one that is None or empty ends.
        The values hold from `at` (now), or from the time in each row's `at_column`.
        `columns` maps a column's name to its field. `progress` is given (rows done, rows in all).
        """
        if rows is None and isinstance(type, BaseModel):
            type, rows = type.__class__, type
        if at is not None and at_column is not None:
            raise InvalidInput("at and at_column each date the rows. Pass only one of them.")
        declared = self._read(types.load)
        reader = RowReader(
            declared,
            declared.named(type),
            self._checks,
            columns or {},
            at_column,
            optional_flag(day_first, "day_first"),
        )
        checked = reader.rows(table_of(rows, reader.field_of, encoding), optional_instant(at, "at"))
        self._check_new_ones(checked, reader)
        project = self._checks.optional_name(project, "project")
        counts: Counter[str] = Counter()
        for some in _batches(checked):
            counts += self._write(
                partial(_upsert, batch=Batch(record_id(), some, declared, project, reader.defaults))
            )
            if progress:
                progress(counts.total(), len(checked))
        self._services.work_soon()
        return UpsertResult(**counts)

    def get(
        self, type: Any, key: str | int, *, as_of: Time | None = None, known_at: Time | None = None
    ) -> EntityRecord:
        """The record as it stood at `as_of` (now), by what had been learned by `known_at` (now)."""
        when, text = self._when(as_of, known_at), self._checks.name(values.text_of(key), "key").strip()

        def read(tx: Tx) -> EntityRecord:
            declared = types.load(tx)
            kind = _entity_type(declared, type).name
            uid = id_of(self._owner, Key(kind, text))
            ids = [each.id for each in entities.resolve(tx, self._owner, [uid]).values()]
            for record in reading.load(tx, self._owner, ids, when, declared):
                return record
            raise NotFound(
                f"There {'was' if ids else 'is'} no {kind} with the key {text!r:.60}{' then' * bool(ids)}."
            )

        return self._read(read)

    def find(
        self,
        type: Any,
        where: Mapping[str, Any] | None = None,
        *,
        as_of: Time | None = None,
        known_at: Time | None = None,
        project: str | None = None,
        order_by: str | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> RecordList:
        """The records whose fields met `where` then, by key or by `order_by`, where "-amount" is descending.

        `where` takes the operators of a metadata filter. A relation is compared with its object's key.
        """
        when, project = self._when(as_of, known_at), self._checks.optional_name(project, "project")
        wanted = page(limit, offset)

        def read(tx: Tx) -> RecordList:
            declared = types.load(tx)
            kind = _entity_type(declared, type)
            slots = declared.slots[kind.name]
            conditions = conditions_of(where or {}, slots)
            order = (
                order_by and slot_named(self._checks.name(order_by, "order_by").removeprefix("-"), slots).name
            )
            keys = dict(
                tx.value(
                    "keyed.of_type", owner=self._owner.key, type=kind.name, project=project, **when.bounds()
                )
            )
            needed = {name: slots[name] for name in (*conditions, order) if name}
            held = reading.history(tx, self._owner, keys if needed else [], when.known_at, needed)
            is_number = slots[kind.key or ""].type == "int"
            fields = {
                uid: reading.fields_at(needed, held[uid], when.as_of)
                | {kind.key or "": int(key) if is_number else key}
                for uid, key in keys.items()
            }
            found = {uid: own for uid, own in fields.items() if are_met(conditions, own)}
            ids = _ordered(found, order or kind.key or "", descending=(order_by or "").startswith("-"))
            return RecordList(reading.load(tx, self._owner, ids[wanted], when, declared))

        return self._read(read)

    def _when(self, as_of: Time | None, known_at: Time | None) -> When:
        return When(self._time_or_now(as_of, "as_of"), optional_instant(known_at, "known_at"))

    def _check_new_ones(self, rows: builtins.list[Row], reader: RowReader) -> None:
        first = {row.record: row for row in reversed(rows)}
        partial_rows = {id_of(self._owner, key): row for key, row in first.items() if reader.missing(row)}
        known = (
            self._read(lambda tx: tx.column("keyed.filled", uids=list(partial_rows))) if partial_rows else []
        )
        for row in (partial_rows[uid] for uid in partial_rows.keys() - set(known)):
            raise InvalidInput(
                f"{row.where} is a new record, and has no {reader.missing(row)[0]}. Nothing was written."
            )


def _upsert(locked: Locked, batch: Batch) -> Counter[str]:
    return Upsert(locked, batch).run()


def _entity_type(declared: Types, given: Any) -> DeclaredType:
    if (kind := declared.named(given)).key is None:
        raise InvalidInput(
            f"The type {kind.name} has no key, so it has no records. Use facts.list or entities.list."
        )
    return kind


def _ordered(fields: Mapping[str, Mapping[str, Any]], name: str, *, descending: bool) -> builtins.list[str]:
    """Those with no value come last."""
    valued = [uid for uid, own in fields.items() if own[name] is not None]
    valued.sort(key=lambda uid: fields[uid][name], reverse=descending)
    return valued + [uid for uid, own in fields.items() if own[name] is None]


def _batches(rows: builtins.list[Row]) -> Iterator[builtins.list[Row]]:
    """A record's second row waits for a later round, and so meets the first as stored."""
    seen: Counter[object] = Counter()
    rounds = defaultdict(list)
    for row in rows:
        same = (row.record, *map(tuple, row.slots.values())) if row.is_one_of_many else row.record
        rounds[seen[same]].append(row)
        seen[same] += 1
    for some in rounds.values():
        yield from (some[start : start + _BATCH] for start in range(0, len(some), _BATCH))
