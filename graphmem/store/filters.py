"""Metadata filters, with the operators of LangGraph's store."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

from graphmem.core.errors import InvalidInput

_ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    "$gt": operator.gt,
    "$gte": operator.ge,
    "$lt": operator.lt,
    "$lte": operator.le,
}
_OPERATORS = ("$eq", "$ne", "$in", "$nin", *_ORDERINGS)


def check_filter(wanted: object) -> None:
    if not isinstance(wanted, Mapping):
        return
    for key, operand in wanted.items():
        if not key.startswith("$"):
            check_filter(operand)
        else:
            check_operator(key, operand)
            if key in _ORDERINGS and not isinstance(operand, str | int | float):
                raise InvalidInput(f"The filter operator {key} takes a number or a string.")


def check_operator(name: str, operand: object) -> None:
    if name not in _OPERATORS:
        raise InvalidInput(f"The filter operator {name!r:.40} is unknown. Use {', '.join(_OPERATORS)}.")
    if name in ("$in", "$nin") and not isinstance(operand, list):
        raise InvalidInput(f"The filter operator {name} takes a list.")


def matches(value: Any, wanted: Any) -> bool:
    if not isinstance(wanted, Mapping):
        return bool(value == wanted)
    return all(
        _holds(key, value, operand)
        if key.startswith("$")
        else isinstance(value, Mapping) and matches(value.get(key), operand)
        for key, operand in wanted.items()
    )


def _holds(name: str, value: Any, operand: Any) -> bool:
    if name in ("$eq", "$ne"):
        return (value == operand) is (name == "$eq")
    if name in ("$in", "$nin"):
        return (value in operand) is (name == "$in")
    try:
        return _ORDERINGS[name](value, operand)
    except TypeError:
        return False
