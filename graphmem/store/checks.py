"""Argument checks. They run before anything is written."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from graphmem.core.errors import InvalidInput, LimitExceeded
from graphmem.core.records import Record
from graphmem.store.policy import Policy
from graphmem.text.secrets import masked, masked_json

_MOST_ROWS = 10**9
EVERY_ROW = slice(0, _MOST_ROWS)


@cache
def _adapter(kind: Any, **constraints: Any) -> TypeAdapter[Any]:
    return TypeAdapter(Annotated[kind, Field(**constraints)])


def checked(value: object, what: str, expected: str, kind: Any, **constraints: Any) -> Any:
    """`constraints` are those of a pydantic field, and `expected` says the same in words."""
    try:
        return _adapter(kind, **constraints).validate_python(value, strict=True)
    except ValidationError:
        raise InvalidInput(f"{what} must be {expected}, not {value!r:.40}.") from None


def whole_number(value: object, what: str, *, least: int = 1, most: int | None = None) -> int:
    number: int = checked(value, what, f"a whole number of at least {least}", int, ge=least)
    if most is not None and number > most:
        raise LimitExceeded(f"{what} is {number:,}, and the limit is {most:,}. Pass a smaller one.")
    return number


def positive_seconds(value: object, what: str) -> float:
    return float(checked(value, what, "a positive number of seconds", float, gt=0, allow_inf_nan=False))


def fraction(value: object, what: str) -> float:
    return float(checked(value, what, "a number from 0 to 1", float, ge=0, le=1))


def optional_flag(value: object, what: str) -> bool | None:
    return None if value is None else bool(checked(value, what, "True or False", bool))


def several(given: Any) -> list[Any]:
    """For an argument that takes one value or many."""
    is_one = isinstance(given, str | bytes | Record | Mapping) or not isinstance(given, Iterable)
    return [] if given is None else [given] if is_one else list(given)


def utf8_size(text: str, what: str) -> int:
    try:
        return len(text.encode())
    except UnicodeEncodeError as error:
        raise InvalidInput(
            f"{what} holds a lone surrogate at position {error.start}, which is not valid Unicode. "
            "Decode the source with its right encoding, or remove that character."
        ) from None


def _filled(text: str, what: str) -> str:
    if not text.strip():
        raise InvalidInput(f"{what} is empty. Pass at least one character that is not a space.")
    return text


@dataclass(frozen=True)
class Checks:
    policy: Policy

    def name(self, value: object, what: str) -> str:
        """An id, label or other short key."""
        limit = self.policy.max_id_length
        if isinstance(value, str) and len(value) > limit:
            raise LimitExceeded(
                f"{what} has {len(value):,} characters, and the limit is {limit} "
                "(Policy.max_id_length). Shorten or hash it."
            )
        return _filled(self._sized(value, what), what)

    def optional_name(self, value: object, what: str) -> str | None:
        return None if value is None else self.name(value, what)

    def text(self, value: object, what: str, *, limit: int | None = None) -> str:
        return self.policy.for_storing(self._sized(value, what, limit))

    def _sized(self, value: object, what: str, limit: int | None = None) -> str:
        if not isinstance(value, str):
            raise InvalidInput(f"{what} must be a string, not {type(value).__name__}.")
        most = limit or self.policy.max_message_bytes
        if len(value) > most or utf8_size(value, what) > most:
            setting = "" if limit else " (Policy.max_message_bytes)"
            raise LimitExceeded(f"{what} is over the limit of {most:,} bytes{setting}. Split it into parts.")
        return value

    def filled(self, value: object, what: str) -> str:
        return _filled(self.text(value, what), what)

    def optional_text(self, value: object, what: str) -> str | None:
        return None if value is None else self.text(value, what).strip() or None

    def id(self, given: object, what: str = "id") -> str:
        """A record may stand for its id."""
        return self.name(given.id if isinstance(given, Record) else given, what)

    def ids(self, given: object, what: str) -> list[str]:
        return list(dict.fromkeys(self.id(each, what) for each in several(given)))

    def json(self, value: object, what: str, *, limit: int | None = None) -> str:
        """The value as JSON text, if it would read back the same."""

        def refuse(other: object) -> Any:
            if not isinstance(other, Mapping):
                raise ValueError(f"it holds {other!r:.40}")
            return dict(other)

        self._check_nesting(value, what, 1)
        try:
            text = json.dumps(value, ensure_ascii=False, allow_nan=False, default=refuse)
        except ValueError as error:
            raise InvalidInput(
                f"{what} is not JSON: {error}. Use strings, finite numbers, booleans, None, lists and dicts."
            ) from None
        return self._sized(text, what, limit)

    def content(self, value: Any) -> Any:
        """Checked JSON that a person or a tool wrote, as it is to be stored."""
        return masked_json(value, masked) if self.policy.secrets == "discard" else value

    def metadata(self, value: object, what: str = "metadata") -> dict[str, Any]:
        return {} if value is None else json.loads(self.json(checked(value, what, "a dict", Mapping), what))

    def _check_nesting(self, value: object, what: str, depth: int) -> None:
        if not isinstance(value, Mapping | list | tuple):
            return
        if depth > (limit := self.policy.max_metadata_depth):
            raise LimitExceeded(
                f"{what} is nested more than {limit} levels deep (Policy.max_metadata_depth). Flatten it."
            )
        if isinstance(value, Mapping) and not all(isinstance(key, str) for key in value):
            raise InvalidInput(f"{what} has a key that is not a string, so it is not JSON. Convert it.")
        for child in value.values() if isinstance(value, Mapping) else value:
            self._check_nesting(child, what, depth + 1)


def page(limit: int | None, offset: int) -> slice:
    start = whole_number(offset, "offset", least=0, most=_MOST_ROWS)
    return slice(
        start, start + (_MOST_ROWS if limit is None else whole_number(limit, "limit", most=_MOST_ROWS))
    )


def rows_of(page: slice) -> dict[str, Any]:
    """As a statement's parameters."""
    return {"skip": page.start, "limit": page.stop - page.start}
