"""`where=`: a metadata filter's operators, on the declared type of each field."""

from collections.abc import Mapping
from typing import Any

from graphmem.core.errors import InvalidInput
from graphmem.knowledge import values
from graphmem.knowledge.declarations import ENTITY, DeclaredField
from graphmem.knowledge.records import Entity
from graphmem.store.filters import check_operator, matches

Conditions = dict[str, dict[str, Any]]


def conditions_of(where: object, slots: Mapping[str, DeclaredField]) -> Conditions:
    if not isinstance(where, Mapping):
        raise InvalidInput('where must be a dict, such as {"stage": "won", "amount": {"$gte": 1000}}.')
    return {
        name: {
            operator: _operand(slot_named(name, slots), operator, operand)
            for operator, operand in (wanted if isinstance(wanted, Mapping) else {"$eq": wanted}).items()
        }
        for name, wanted in where.items()
    }


def slot_named(name: str, slots: Mapping[str, DeclaredField]) -> DeclaredField:
    if name not in slots:
        raise InvalidInput(f"There is no field {name!r:.40}. Use {', '.join(slots)}.")
    return slots[name]


def are_met(conditions: Conditions, fields: Mapping[str, Any]) -> bool:
    """Of a list, any member may meet a condition, but none may be what is excluded."""
    for name, wanted in conditions.items():
        some = [
            *map(values.comparable, fields[name] if isinstance(fields[name], list) else [fields[name]])
        ] or [None]
        excluding = {operator: wanted[operator] for operator in ("$ne", "$nin") if operator in wanted}
        if not (
            any(matches(each, wanted) for each in some) and all(matches(each, excluding) for each in some)
        ):
            return False
    return True


def _operand(slot: DeclaredField, operator: str, given: Any) -> Any:
    check_operator(operator, given)
    if isinstance(given, list):
        return [_operand(slot, "$eq", each) for each in given]
    if given is None or slot.type == ENTITY:
        return (given.key or given.name) if isinstance(given, Entity) else given and values.text_of(given)
    kind = "float" if slot.type == "int" else "datetime" if slot.type == "date" else slot.type
    try:
        loose = slot.model_copy(update={"type": kind, "constraints": {}})
        return given if type(given) is int and kind == "float" else values.parsed(loose, given)
    except ValueError as error:
        raise InvalidInput(f"{slot.name} cannot be compared with {given!r:.60}: {error}.") from None
