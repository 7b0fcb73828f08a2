"""Records as they stood, on either clock."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple

from graphmem.core.owners import Owner
from graphmem.core.times import DISTANT_PAST, day, holds_at
from graphmem.db.database import Tx
from graphmem.db.values import plain
from graphmem.knowledge import derivation, entities, values
from graphmem.knowledge.claims import StaleTimelines
from graphmem.knowledge.declarations import DeclaredField, Types
from graphmem.knowledge.records import Entity, EntityRecord
from graphmem.registry.kind import When
from graphmem.store import nodes

_MOST_SHOWN = 8


class Held(NamedTuple):
    """One value of a field or relation, over one interval."""

    predicate: str
    text: str
    value: Any
    conflict: bool
    key: str | None
    valid_from: datetime | None
    valid_to: datetime | None


def history(
    tx: Tx,
    owner: Owner,
    ids: Collection[str],
    known_at: datetime | None,
    predicates: Collection[str] | None = None,
) -> dict[str, list[Held]]:
    """By record, the latest first."""
    asked = {
        "owner": owner.key,
        "uids": list(ids),
        "predicates": None if predicates is None else list(predicates),
    }
    found: dict[str, list[Held]] = defaultdict(list)
    if known_at is None:
        for uid, predicate, text, value, conflict, key, *span in tx.value("keyed.values", **asked):
            start, end = (each and datetime.fromisoformat(each) for each in span)
            found[uid].append(Held(predicate, text, plain(value), conflict, key, start, end))
    else:
        timelines = StaleTimelines.whole(tx.run("keyed.timelines", **asked))
        facts = [each.fact for each in derivation.as_known(tx, timelines, known_at) if not each.fact.negated]
        ends = entities.resolve(tx, owner, filter(None, (each.object_id for each in facts)))
        for f in facts:
            key, value = ends[f.object_id].key if f.object_id in ends else None, values.stored(f.value)
            found[f.subject_id or ""].append(
                Held(f.predicate, f.object, value, f.conflict, key, f.valid_from, f.valid_to)
            )
    for each in found.values():
        each.sort(key=lambda held: held.text)
        each.sort(key=lambda held: held.valid_from or DISTANT_PAST, reverse=True)
    return found


def fields_at(slots: Mapping[str, DeclaredField], held: list[Held], moment: datetime) -> dict[str, Any]:
    """Of two values in conflict, the later."""
    found: dict[str, Any] = {name: [] if slot.many else None for name, slot in slots.items()}
    for each in held:
        if (slot := slots.get(each.predicate)) and holds_at(each.valid_from, each.valid_to, moment):
            value = each.key or (each.text if each.value is None else each.value)
            value = Decimal(each.text) if slot.type == "Decimal" and each.value is not None else value
            if slot.many:
                found[slot.name].append(value)
            elif found[slot.name] is None:
                found[slot.name] = value
    return found


def load(tx: Tx, owner: Owner, ids: Collection[str], when: When, types: Types) -> list[EntityRecord]:
    """In order. One that was not there yet is left out."""
    stored = [
        each for each in nodes.properties(tx, owner, ids) if each.get("key") and each["kind"] == "entity"
    ]
    held = history(tx, owner, [each["id"] for each in stored], when.known_at)
    return [_record(node, held[node["id"]], when, types) for node in stored if existed(node, when)]


def existed(node: Mapping[str, Any], when: When) -> bool:
    return bool(node["at"] <= when.as_of and node["recorded_at"] <= (when.known_at or node["recorded_at"]))


def _record(node: dict[str, Any], held: list[Held], when: When, types: Types) -> EntityRecord:
    entity, declared = Entity(**node), types.entities.get(node["type"])
    slots = types.slots.get(entity.type, {})
    fields = fields_at(slots, held, when.as_of)
    if declared and declared.key:
        fields[declared.key] = int(node["key"]) if slots[declared.key].type == "int" else node["key"]
    begun = [
        each for each in held if each.predicate in slots and (each.valid_from or DISTANT_PAST) <= when.as_of
    ]
    shown = [
        each for each in begun if when.with_history or holds_at(each.valid_from, each.valid_to, when.as_of)
    ]
    parts = [
        _line(name, [each for each in shown if each.predicate == name], entity.name, when) for name in slots
    ]
    kind = entity.type.replace("_", " ") + f" {entity.key}" * (entity.key != entity.name)
    text = ": ".join(filter(None, [f"{entity.name} ({kind})", "; ".join(filter(None, parts))]))
    at = max((each.valid_from for each in begun if each.valid_from), default=node["at"])
    return EntityRecord(**dict(entity), fields=fields, text=text, at=at)


def _line(name: str, held: list[Held], own_name: str, when: When) -> str:
    has_changed = any(each.valid_to and each.valid_to <= when.as_of for each in held)

    def shown(each: Held) -> str:
        start = day(each.valid_from) if each.valid_from else "some time"
        if each.valid_to and each.valid_to <= when.as_of:
            return f"was {each.text} from {start} until {day(each.valid_to)}"
        return (
            each.text + f" since {start}" * (has_changed or each.conflict) + " (in conflict)" * each.conflict
        )

    if [each.text for each in held] in ([], [own_name]):
        return ""
    more = [f"and {len(held) - _MOST_SHOWN} more"] * (len(held) > _MOST_SHOWN)
    return f"{name.replace('_', ' ')}: {', '.join([*map(shown, held[:_MOST_SHOWN]), *more])}"
