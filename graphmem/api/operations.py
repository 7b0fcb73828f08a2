"""The operator's methods of `GraphMemory`."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from graphmem.api.services import Services
from graphmem.core.records import Results
from graphmem.lifecycle import exporting, integrity, reembedding, restoring
from graphmem.store import owners
from graphmem.store.backend import build_embedder
from graphmem.store.reports import MaintenanceReport, Stats, Violation

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings


class Operations:
    _services: Services

    def warm_up(self) -> None:
        """Loads the models now, so that the first `add` or `recall` is quick."""
        self._services.pipeline.load_models()

    def flush(self) -> None:
        """Drains the whole store's queue, and tries parked work again. Raises `WorkFailed` if any fails."""
        self._services.worker.drain()
        self._services.background.do_chores()

    def work(self, stop: threading.Event | None = None) -> None:
        """Serves the queue until `stop` is set, as `graphmem worker` does."""
        self._services.worker.serve(stop or threading.Event())

    def maintain(self, dry_run: bool = False) -> MaintenanceReport:
        """Promotes, merges, archives and deletes as the policy says, for every owner."""
        return self._services.maintain(self._services.backend.read(owners.everyone), dry_run=dry_run)

    def stats(self) -> Stats:
        """Counts the whole store. Latencies are those of this object's own calls."""
        self._services.usage.save()
        return self._services.metrics.stats()

    def check(self) -> Results[Violation]:
        """The graph's invariants that do not hold. Empty for a sound store."""
        return Results(integrity.check(self._services.backend), Violation)

    def export(self, path: str | Path) -> dict[str, int]:
        """Writes the whole store as JSON Lines, and returns counts by kind."""
        backend = self._services.backend
        return exporting.export(backend, backend.read(owners.everyone), Path(path).expanduser())

    def restore(self, path: str | Path) -> dict[str, int]:
        """Adds what an export holds and the store lacks, and returns counts by kind. Ids stay the same."""
        return restoring.restore(self._services.backend, Path(path).expanduser())

    def reembed(
        self, embedder: "str | Path | Embeddings", *, progress: Callable[[int], object] | None = None
    ) -> int:
        """Changes the store's embedder, and returns how many chunks it embedded. Call it again to resume.

        Nothing is extracted again. `progress` is called with the size of each finished batch.
        """
        return reembedding.reembed(
            self._services.backend, build_embedder(embedder), progress or (lambda _: None)
        )
