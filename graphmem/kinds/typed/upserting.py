"""Writing one batch of rows: the records, then a claim for each value that is news."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from graphmem.core.ids import derived_id
from graphmem.core.owners import Owner
from graphmem.core.times import holds_at
from graphmem.db.values import fields, plain
from graphmem.extraction.records import USER, Claim
from graphmem.kinds.typed import search_text
from graphmem.kinds.typed.rows import Key, Row
from graphmem.knowledge import bulk, derivation, entities, merging, updates, values
from graphmem.knowledge.claims import SourcedClaim, StaleTimelines
from graphmem.knowledge.conforming import as_field, in_slot
from graphmem.knowledge.declarations import DeclaredField, Types
from graphmem.store import owners
from graphmem.store.owners import Locked


def id_of(owner: Owner, record: Key) -> str:
    return owner.id_for("record", *record)


@dataclass
class _Record:
    id: str
    name: str
    project: str | None
    is_filled: bool = False
    """It has had a row of its own, and is not just named by another."""
    is_merged: bool = False
    """Two keys lead to it, so two rows of one batch may be its."""
    facts: dict[str, list[dict[str, Any]]] = field(default_factory=dict)


@dataclass(frozen=True)
class Batch:
    id: str
    rows: Sequence[Row]
    """No two give a value for the same place."""
    types: Types
    project: str | None
    defaults: Callable[[Row], dict[str, list[Any]]]


class Upsert:
    def __init__(self, locked: Locked, batch: Batch) -> None:
        self._locked, self._batch, self._owner = locked, batch, locked.owner
        self._records: dict[Key, _Record] = {}
        self._claims = 0

    def run(self) -> Counter[str]:
        """Counts the rows that were created, updated and unchanged."""
        locked, rows = self._locked, self._batch.rows
        self._write_records()
        counts: Counter[str] = Counter()
        first: list[SourcedClaim] = []
        further: list[SourcedClaim] = []
        changed: list[_Record] = []
        for row in rows:
            record, is_news = self._records[row.record], False
            for name, given in (row.slots | ({} if record.is_filled else self._batch.defaults(row))).items():
                slot = self._batch.types.slots[row.record.type][name]
                said = list(self._news(row, record, slot, given))
                (further if name in record.facts or record.is_merged else first).extend(said)
                is_news |= bool(said)
            counts[
                "created" if not (record.is_filled or row.adds) else "updated" if is_news else "unchanged"
            ] += 1
            changed += [record] * (not row.adds and (is_news or not record.is_filled))
        bulk.add_first_claims(locked, first)
        if further:
            updates.add_claims(locked, further)
        self._rename([each.id for each in changed if each.facts])
        search_text.refresh(locked, [each.id for each in changed])
        return counts

    def _write_records(self) -> None:
        locked, batch = self._locked, self._batch
        own = {row.record: row for row in batch.rows if not row.adds}
        named = {row.record: row for row in batch.rows}
        named |= {
            key: row
            for row in batch.rows
            for some in row.slots.values()
            for key in some
            if isinstance(key, Key)
        }
        ids = {id_of(self._owner, key): key for key in named}
        subjects = {row.record for row in batch.rows}
        wanted = [{"uid": uid, "with_facts": key in subjects} for uid, key in ids.items()]
        for found in locked.tx.run("keyed.existing", records=wanted):
            self._records[ids[found["uid"]]] = _Record(**fields(found["record"]), facts=_by_predicate(found))
        rows: list[dict[str, Any]] = []
        for uid, key in ids.items():
            record = self._records.setdefault(key, _Record(uid, key.key, batch.project))
            row = own.get(key, named[key])
            given = row.slots.get(batch.types.all[key.type].named_by or "") if key in own else None
            if given and not record.is_filled:
                record.name = values.text_of(given[0])
            rows.append(
                {
                    "uid": record.id,
                    "type": key.type,
                    "key": key.key,
                    "key_id": entities.id_of(self._owner, key.key),
                    "name": record.name,
                    "name_id": entities.id_of(self._owner, record.name),
                    "at": row.at or locked.now,
                    "is_filled": key in own or None,
                }
            )
        renamed = locked.tx.column(
            "keyed.write", owner=self._owner.key, records=rows, now=locked.now, project=batch.project
        )
        owners.add_projects(locked, [batch.project])
        self._reword(renamed)
        self._adopt_names([row["uid"] for row in rows if row["is_filled"]])

    def _rename(self, ids: list[str]) -> None:
        """A record goes by the name that holds now."""
        named_by = {name: each.named_by for name, each in self._batch.types.entities.items()}
        rows = self._locked.tx.run("keyed.new_names", uids=ids, named_by=named_by) if ids else []
        if rows:
            named = [row | {"name_id": entities.id_of(self._owner, row["name"])} for row in rows]
            self._locked.tx.run("records.update", nodes=named)
            self._reword([row["uid"] for row in rows])
            self._adopt_names([row["uid"] for row in rows])

    def _reword(self, renamed: list[str]) -> None:
        if renamed and (series := self._locked.tx.run("keyed.reword", uids=renamed)):
            derivation.recompute(self._locked, StaleTimelines.whole(series))

    def _adopt_names(self, ids: list[str]) -> None:
        """What chat said under a name or key is about its record, for as long as no other shares it."""
        locked = self._locked
        for row in locked.tx.run("keyed.same_name", uids=ids, self=entities.id_of(self._owner, USER)):
            if row["is_shared"]:
                merging.part(locked, row["other"])
            else:
                merging.join(locked, row["uid"], row["other"], row["name"], "record")
                for record in (each for each in self._records.values() if each.id == row["uid"]):
                    [found] = locked.tx.run(
                        "keyed.existing", records=[{"uid": record.id, "with_facts": True}]
                    )
                    record.facts = _by_predicate(found)

    def _news(
        self, row: Row, record: _Record, slot: DeclaredField, given: list[Any]
    ) -> Iterator[SourcedClaim]:
        start = row.at or self._locked.now
        holding = {
            fact["value_key"]: fact
            for fact in record.facts.get(slot.name, ())
            if holds_at(fact["valid_from"], fact["valid_to"], start) and not fact["negated"]
        }
        stated = [self._claim(row, record, slot, value, start) for value in given]
        kept = {each.value_key or each.object_id for each in stated}
        if not row.adds and (slot.many or not stated):
            yield from (self._ending(record, fact, start) for key, fact in holding.items() if key not in kept)
        for each in stated:
            fact = holding.get(each.value_key or each.object_id)
            # A dated repeat is kept, or a row that is dated before it would overrule it.
            is_known = fact and (row.at is None or row.at in fact["starts"]) and not fact["conflict"]
            if not (fact and is_known and bulk.has_metadata(fact, row.metadata)):
                yield each

    def _claim(
        self, row: Row, record: _Record, slot: DeclaredField, value: Any, start: datetime
    ) -> SourcedClaim:
        target = self._records[value] if isinstance(value, Key) else None
        claim = Claim(
            subject=record.name, predicate=slot.name, object=target.name if target else "", valid_from=start
        )
        said = self._said(record, claim, target.id if target else None, metadata=row.metadata)
        return in_slot(said, slot) if target else as_field(self._owner, said, slot, value)

    def _ending(self, record: _Record, fact: dict[str, Any], at: datetime) -> SourcedClaim:
        claim = Claim(
            subject=record.name,
            predicate=fact["predicate"],
            object=fact["object"],
            stance="end",
            valid_from=at,
        )
        return replace(self._said(record, claim, fact["object_id"]), value_key=fact["value_key"])

    def _said(self, record: _Record, claim: Claim, object_id: str | None, **more: Any) -> SourcedClaim:
        self._claims += 1
        return SourcedClaim(
            derived_id(self._batch.id, self._claims),
            claim,
            self._locked.now,
            object_is_entity=object_id is not None,
            project=record.project,
            subject_id=record.id,
            object_id=object_id,
            author=self._owner.author,
            searched=False,
            **more,
        )


def _by_predicate(found: dict[str, Any]) -> dict[str, list[dict[str, Any]]]:
    facts = defaultdict(list)
    for fact in plain(found["facts"]):
        facts[fact["predicate"]].append(fact)
    return dict(facts)
