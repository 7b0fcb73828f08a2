"""The namespaces of LangGraph's store, and which user each belongs to."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

from graphmem.core.errors import InvalidInput

Namespace = tuple[str, ...]

ANY, USER = "*", "{user_id}"
USER_NAMESPACES: tuple[Namespace, ...] = (
    ("users", USER),
    ("user", USER),
    ("memories", USER),
    (USER, "memories"),
)


def user_label(user_id: str) -> str:
    """A user id as a namespace label, which cannot hold a dot: `ada@example%2Eorg`."""
    return user_id.replace("%", "%25").replace(".", "%2E")


def starts_with(namespace: Sequence[str], pattern: Sequence[str]) -> bool:
    return len(namespace) >= len(pattern) and all(
        wanted in (ANY, label) for label, wanted in zip(namespace, pattern, strict=False)
    )


class PatternRule:
    """The user of a namespace is its label at `{user_id}` in the first pattern with which it starts."""

    def __init__(self, patterns: Iterable[Sequence[str]]) -> None:
        self._patterns = []
        for pattern in patterns:
            if not isinstance(pattern, tuple | list) or pattern.count(USER) != 1:
                raise InvalidInput(
                    f"The namespace pattern {pattern!r:.60} is not a tuple with one {USER!r}. "
                    f'Pass a list such as [("notes", "{USER}")].'
                )
            self._patterns.append(
                ([ANY if label == USER else label for label in pattern], pattern.index(USER))
            )

    def __call__(self, namespace: Namespace) -> str | None:
        for pattern, place in self._patterns:
            if starts_with(namespace, pattern):
                return re.sub("%2E|%25", lambda escape: unquote(escape[0]), namespace[place])
        return None
