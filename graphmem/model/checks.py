"""Argument checks. They run before anything is written."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from graphmem.model.errors import InvalidInput, LimitExceeded
from graphmem.model.policy import Policy


def utf8_size(text: str, what: str) -> int:
    try:
        return len(text.encode())
    except UnicodeEncodeError as error:
        raise InvalidInput(
            f"{what} holds a lone surrogate at position {error.start}, which is not valid Unicode. "
            "Decode the source with its right encoding, or remove that character."
        ) from None


def whole_number(value: object, what: str, *, least: int = 1, most: int | None = None) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or value < least:
        raise InvalidInput(f"{what} must be a whole number of at least {least}, not {value!r:.40}.")
    if most is not None and value > most:
        raise LimitExceeded(f"{what} is {value:,}, and the limit is {most:,}. Pass a smaller one.")
    return value


def positive_seconds(value: object, what: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value < math.inf:
        raise InvalidInput(f"{what} must be a positive number of seconds, not {value!r:.40}.")
    return value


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
        return self.filled(value, what)

    def optional_name(self, value: object, what: str) -> str | None:
        return None if value is None else self.name(value, what)

    def text(self, value: object, what: str, *, limit: int | None = None) -> str:
        if not isinstance(value, str):
            raise InvalidInput(f"{what} must be a string, not {type(value).__name__}.")
        most = limit or self.policy.max_message_bytes
        if len(value) > most or utf8_size(value, what) > most:
            setting = "" if limit else " (Policy.max_message_bytes)"
            raise LimitExceeded(f"{what} is over the limit of {most:,} bytes{setting}. Split it into parts.")
        return value

    def filled(self, value: object, what: str) -> str:
        text = self.text(value, what)
        if not text.strip():
            raise InvalidInput(f"{what} is empty. Pass at least one character that is not a space.")
        return text

    def json(self, value: object, what: str, *, limit: int | None = None) -> str:
        """The value as JSON text, if it would read back the same."""
        self._check_json_shape(value, what)
        return self.text(json.dumps(value, ensure_ascii=False, default=dict), what, limit=limit)

    def metadata(self, value: object, what: str = "metadata") -> dict[str, Any]:
        if value is None:
            return {}
        if not isinstance(value, Mapping):
            raise InvalidInput(f"{what} must be a dict, not {type(value).__name__}.")
        copy: dict[str, Any] = json.loads(self.json(value, what))
        return copy

    def _check_json_shape(self, root: object, what: str) -> None:
        limit = self.policy.max_metadata_depth
        waiting = [(root, 1)]
        while waiting:
            value, depth = waiting.pop()
            if isinstance(value, Mapping | list | tuple):
                if depth > limit:
                    raise LimitExceeded(
                        f"{what} is nested more than {limit} levels deep "
                        "(Policy.max_metadata_depth). Flatten it."
                    )
                if isinstance(value, Mapping) and not all(isinstance(key, str) for key in value):
                    raise InvalidInput(
                        f"{what} has a key that is not a string, so it is not JSON. Convert it."
                    )
                children = value.values() if isinstance(value, Mapping) else value
                waiting.extend((child, depth + 1) for child in children)
            elif not _is_json_scalar(value):
                raise InvalidInput(
                    f"{what} holds {value!r:.40}, which is not JSON. "
                    "Use strings, finite numbers, booleans, None, lists and dicts."
                )


def _is_json_scalar(value: object) -> bool:
    return math.isfinite(value) if isinstance(value, float) else isinstance(value, str | int | None)
