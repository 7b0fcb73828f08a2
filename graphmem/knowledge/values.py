"""A field's value: from what was given or typed to its declared type, and to what the store keeps."""

import re
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from functools import cache
from typing import Annotated, Any

from dateutil import parser
from pydantic import Field, TypeAdapter, ValidationError
from pydantic_core import to_jsonable_python

from graphmem.core.times import instant
from graphmem.knowledge.declarations import SCALARS, DeclaredField
from graphmem.text.amounts import amount_in
from graphmem.text.names import name_key

Value = str | bool | int | float | datetime | date
_MOST = 2**63
_TWO_DEFAULTS = (datetime(2001, 1, 1), datetime(2002, 2, 2))  # noqa: DTZ001


def parsed(
    slot: DeclaredField, given: Any, *, day_first: bool | None = None, decimal: str | None = None
) -> Any:
    """Raises a `ValueError` that says what is wrong."""
    value = given.value if isinstance(given, Enum) else given
    if isinstance(value, str):
        value = value.strip()
        if slot.type in ("int", "float", "Decimal"):
            value = amount_in(value, decimal)
        elif slot.type in ("date", "datetime"):
            value = _moment_in(value, day_first)
    elif isinstance(value, bool) and slot.type != "bool":
        raise ValueError(f"it must be a {slot.type}")
    elif slot.type == "str" and isinstance(value, int | float):
        value = text_of(value)
    if slot.choices:
        same = (each for each in slot.choices if name_key(text_of(each)) == name_key(text_of(value)))
        if (value := next(same, None)) is None:
            raise ValueError(f"it must be one of {', '.join(map(str, slot.choices))}")
    try:
        value = _adapter(slot.type, tuple(slot.constraints.items())).validate_python(value)
    except ValidationError as error:
        raise ValueError(error.errors()[0]["msg"].replace("Input", "it", 1)) from None
    if isinstance(value, int) and not -_MOST <= value < _MOST:
        raise ValueError("it is too large for a 64-bit number")
    return instant(value, "it") if isinstance(value, datetime) else value


def text_of(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, date):
        return value.isoformat()
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)


def stored(value: Any) -> Value | None:
    """None for text, which is the object itself. Neo4j has no decimals, so their digits are in the text."""
    return None if isinstance(value, str) else float(value) if isinstance(value, Decimal) else value


def as_json(value: dict[str, Any]) -> dict[str, Any]:
    converted: dict[str, Any] = to_jsonable_python(value)
    return converted


def comparable(value: Any) -> Any:
    """A date can be compared with a time."""
    return instant(value, "A date") if isinstance(value, date) else value


@cache
def _adapter(kind: str, constraints: tuple[tuple[str, Any], ...]) -> TypeAdapter[Any]:
    plain: TypeAdapter[Any] = TypeAdapter(SCALARS[kind])
    limits: dict[str, Any] = {
        name: plain.validate_python(limit) if name in ("gt", "ge", "lt", "le", "multiple_of") else limit
        for name, limit in constraints
    }
    finite: dict[str, Any] = {"allow_inf_nan": False} if kind in ("float", "Decimal") else {}
    limited: Any = Annotated[SCALARS[kind], Field(**limits, **finite)]
    return TypeAdapter(limited)


def _moment_in(text: str, day_first: bool | None) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        pass
    orders = [False] if re.match(r"\d{4}", text) else [False, True] if day_first is None else [day_first]
    plain = re.sub(r"(?<=\d)[년월] ?|(?<=\d)\. (?=\d)", "-", text).replace("일", "")
    try:
        readings = {
            parser.parse(plain, default=each, dayfirst=order) for each in _TWO_DEFAULTS for order in orders
        }
    except (ValueError, OverflowError):
        raise ValueError("it is no date") from None
    if len(readings) > 1:
        raise ValueError("it could be several dates: write it as 2025-03-14, or pass day_first")
    return readings.pop()
