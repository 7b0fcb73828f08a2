"""The shared spaces that a caller names."""

import warnings
from difflib import get_close_matches

from graphmem.core.owners import Owner
from graphmem.store import owners
from graphmem.store.backend import Backend
from graphmem.store.checks import several


def spaces_named(backend: Backend, given: object) -> tuple[Owner, ...]:
    """One that holds nothing is likely mistyped. It may also be new, so that is only a warning."""
    spaces = tuple(Owner("space", backend.checks.name(name, "shared")) for name in several(given))
    there = (
        backend.read(lambda tx: tx.column("owners.existing", uids=[each.uid for each in spaces]))
        if spaces
        else []
    )
    for missing in (each for each in spaces if each.uid not in there):
        known = [each.name for each in backend.read(lambda tx: owners.all_of_kind(tx, "space"))]
        close = get_close_matches(missing.name, known, 1)
        hint = f"Did you mean {close[0]!r}?" if close else "memory.spaces() lists them."
        warnings.warn(f"There is no shared space {missing.name!r:.60}. {hint}", stacklevel=4)
    return spaces
