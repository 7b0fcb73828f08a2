"""Counting which memories are used. Recall only notes them here; they are written later."""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

from graphmem.core.owners import Owner
from graphmem.recall.results import Hit
from graphmem.store.backend import Backend
from graphmem.store.owners import Locked

_HITS_THAT_COUNT = 3


@dataclass
class _Tally:
    uses: Counter[str] = field(default_factory=Counter)
    recalled: int = 0
    used: int = 0


class Usage:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._lock = threading.Lock()
        self._tallies: dict[Owner, _Tally] = defaultdict(_Tally)

    def note_recalled(self, owner: Owner, hits: Sequence[Hit]) -> None:
        """Recall fills `k` with whatever is nearest, so only the first few hits count as a use."""
        best = {
            source.id for hit in hits[:_HITS_THAT_COUNT] if not hit.outdated for source in hit.sources[-1:]
        }
        with self._lock:
            self._tallies[owner].uses.update(best)
            self._tallies[owner].recalled += len(hits)

    def note_used(self, owner: Owner, count: int, messages: Iterable[str]) -> None:
        with self._lock:
            self._tallies[owner].uses.update(messages)
            self._tallies[owner].used += count

    def save(self) -> None:
        with self._lock:
            tallies, self._tallies = self._tallies, defaultdict(_Tally)
        for owner, tally in tallies.items():
            self._backend.write_existing(owner, partial(_save, tally=tally))


def _save(locked: Locked, tally: _Tally) -> None:
    uses = list(tally.uses.items())
    locked.tx.run("ageing.count_uses", owner=locked.owner.key, uses=uses, now=locked.now)
    state = locked.state
    locked.update(recalled=state.get("recalled", 0) + tally.recalled, used=state.get("used", 0) + tally.used)
