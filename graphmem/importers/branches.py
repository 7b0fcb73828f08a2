"""A conversation that is a tree, with a branch for each edit and each retry."""

from collections.abc import Callable, Mapping
from typing import Any

from graphmem.core.errors import InvalidInput

ABANDONED = "message on an abandoned branch"


def kept_branch(
    parents: Mapping[str, str | None], last: str | None, time_of: Callable[[str], Any]
) -> dict[str, None]:
    """From the root to the turn that was on the screen, or else to the newest leaf."""
    if last not in parents:
        inner = set(parents.values())
        last = max((key for key in reversed([*parents]) if key not in inner), key=time_of, default=None)
    branch: dict[str, None] = {}
    while last is not None and last in parents:
        if last in branch:
            raise InvalidInput("Its messages form a loop.")
        branch[last] = None
        last = parents[last]
    return dict.fromkeys(reversed(branch))
