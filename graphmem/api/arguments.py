"""Arguments that take one value or many, and a record in place of its id."""

from collections.abc import Iterable, Mapping
from typing import Any

from graphmem.model.base import Record
from graphmem.model.checks import Checks
from graphmem.model.errors import InvalidInput


def several(given: Any) -> list[Any]:
    if given is None:
        return []
    is_one = isinstance(given, str | bytes | Record | Mapping) or not isinstance(given, Iterable)
    return [given] if is_one else list(given)


def id_of(checks: Checks, given: object, what: str = "id") -> str:
    return checks.name(given.id if isinstance(given, Record) else given, what)


def ids_of(checks: Checks, given: Any, what: str) -> list[str]:
    return list(dict.fromkeys(id_of(checks, each, what) for each in several(given)))


def optional_text(checks: Checks, given: object, what: str) -> str | None:
    return None if given is None else checks.text(given, what).strip() or None


def optional_flag(given: object, what: str) -> bool | None:
    if not isinstance(given, bool | None):
        raise InvalidInput(f"{what} must be True or False, not {given!r:.40}.")
    return given
