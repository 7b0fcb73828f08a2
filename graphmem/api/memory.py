"""`GraphMemory`: one open store."""

import threading
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from neo4j import Driver
from neo4j.exceptions import DriverError, Neo4jError

from graphmem.api import warming
from graphmem.api.services import Services
from graphmem.api.shared import SharedMemory
from graphmem.api.user import UserMemory
from graphmem.core.errors import InvalidInput
from graphmem.core.owners import EVERYONE, Owner
from graphmem.core.records import Results, Rows
from graphmem.core.times import Clock, system_clock
from graphmem.db.database import DEFAULT_TIMEOUT, open_database, patiently
from graphmem.db.read_only import read_only
from graphmem.extraction.records import Extractor
from graphmem.inference.embedding import DEFAULT_MODELS
from graphmem.kinds.examples.api import Examples
from graphmem.kinds.prompts.api import Prompts
from graphmem.kinds.typed.declaring import DeclaredTypes
from graphmem.knowledge.updates import follow_policy
from graphmem.lifecycle import exporting, integrity, reembedding, restoring
from graphmem.registry.discovery import registered
from graphmem.store import owners, queue
from graphmem.store.backend import Backend, build_embedder
from graphmem.store.checks import page, positive_seconds
from graphmem.store.policy import Policy
from graphmem.store.reports import MaintenanceReport, QueueState, Stats, Violation

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings
    from langchain_core.language_models import BaseChatModel


class GraphMemory:
    """Long-term memory in Neo4j. One object serves any number of users and threads.

    The server is `driver`, `uri`, or the managed local one in the folder `path`. With none of them it is
    NEO4J_URI, or else the local store in GRAPHMEM_HOME or the user's data folder.
    A call waits out an outage of up to `timeout` seconds, and then raises `Unavailable`.
    """

    _checks_embedder_on_open = True

    def __init__(
        self,
        uri: str | None = None,
        *,
        auth: Any = None,
        database: str | None = None,
        driver: Driver | None = None,
        path: str | Path | None = None,
        language: str | None = None,
        embedder: "str | Path | Embeddings | None" = None,
        extractor: str | Extractor = "spacy",
        llm: "BaseChatModel | None" = None,
        policy: Policy | None = None,
        clock: Clock = system_clock,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        if language is not None and language not in DEFAULT_MODELS:
            raise InvalidInput(
                f"The language {language!r:.40} is unknown. Use {' or '.join(DEFAULT_MODELS)}."
            )
        registered()
        chosen = None if embedder is None else build_embedder(embedder)
        opening = partial(
            open_database, uri, auth, database, driver, path, positive_seconds(timeout, "timeout")
        )
        libraries = ["onnxruntime", "tokenizers"] * (embedder is None) + ["spacy"] * (
            extractor == "spacy" and warming.HAS_SPARE_CORES
        )
        self._database = warming.importing_meanwhile(opening, libraries * self._checks_embedder_on_open)
        with ExitStack() as on_failure:
            on_failure.callback(self._database.close)
            self._backend = Backend(self._database, policy or Policy(), clock, language, chosen)
            follow_policy(self._backend)
            self._services = Services(self._backend, extractor, llm)
            # A caller's own models may cost money, and are given nothing but what the caller sends.
            self._has_own_models = not (self._backend.has_default_embedder and isinstance(extractor, str))
            self._warming = warming.Warming(self._services)
            if self._checks_embedder_on_open:
                self._backend.check_embedder()
                self._services.start_backfills()
                # Warming a new store would settle its embedder, which is for its first use to do.
                if self._backend.was_used and self.policy.in_process_worker and not self._has_own_models:
                    self._warming.start()
            on_failure.pop_all()

    @property
    def policy(self) -> Policy:
        return self._backend.policy

    @property
    def language(self) -> str:
        return self._backend.language

    @property
    def prompts(self) -> Prompts:
        return Prompts(self._services, EVERYONE)

    @property
    def examples(self) -> Examples:
        """Those curated for everyone."""
        return Examples(self._services, EVERYONE)

    @property
    def types(self) -> DeclaredTypes:
        return DeclaredTypes(self._services, EVERYONE)

    def shared(self, name: str, *, author: str | None = None) -> SharedMemory:
        """What is written through the result keeps `author`."""
        checks = self._backend.checks
        owner = Owner("space", checks.name(name, "The space's name"), checks.optional_name(author, "author"))
        return SharedMemory(self._services, owner)

    def spaces(self, *, limit: int | None = None, offset: int = 0) -> list[str]:
        """The names of the shared spaces that hold anything."""
        return [owner.name for owner in self._backend.read(lambda tx: owners.all_of_kind(tx, "space"))][
            page(limit, offset)
        ]

    def user(self, id: str) -> UserMemory:
        return UserMemory(self._services, Owner("user", self._backend.checks.name(id, "The user id")))

    def users(self, *, limit: int | None = None, offset: int = 0) -> list[str]:
        """The ids of the users who have stored anything."""
        return [owner.name for owner in self._backend.read(lambda tx: owners.all_of_kind(tx, "user"))][
            page(limit, offset)
        ]

    def cypher(
        self, query: str, params: Mapping[str, Any] | None = None, *, timeout: float | None = None
    ) -> Rows:
        """Runs a read-only query over the whole database. For the operator: never give it to a model."""
        if timeout is not None:
            positive_seconds(timeout, "timeout")
        if not isinstance(params, Mapping | None):
            raise InvalidInput("params must be a dict of names and values.")
        return Rows(
            read_only(self._database, self._backend.checks.filled(query, "The query"), params or {}, timeout)
        )

    def warm_up(self) -> None:
        """Loads the models and plans the usual statements now, so that the first calls are quick."""
        self._warming.stop()
        warming.load_models(self._services)
        if not self._has_own_models:
            # As for a database user who may only read.
            with suppress(Neo4jError, DriverError):
                warming.rehearse(self._services)

    def flush(self) -> None:
        """Drains the whole store's queue, and tries parked work again. Raises `WorkFailed` if any fails."""
        self._services.flush()

    def work(self, stop: threading.Event | None = None) -> None:
        """Serves the queue until `stop` is set, as `graphmem worker` does."""
        self._services.work(stop or threading.Event())

    def maintain(self, dry_run: bool = False) -> MaintenanceReport:
        """Promotes, merges, archives and deletes as the policy says, for every owner."""
        return self._services.maintain(self._backend.read(owners.everyone), dry_run=dry_run)

    def queue(self) -> QueueState:
        """What waits, and what has failed. Unlike `stats`, it is quick on any store."""
        return self._backend.read(queue.state)

    def stats(self) -> Stats:
        """Counts the whole store. Latencies are those of this object's own calls."""
        self._services.usage.save()
        with patiently():
            return self._services.metrics.stats()

    def check(self) -> Results[Violation]:
        """The graph's invariants that do not hold. Empty for a sound store."""
        with patiently():
            return Results(integrity.check(self._backend), Violation)

    def export(self, path: str | Path) -> dict[str, int]:
        """Writes the whole store as JSON Lines, and returns counts by kind."""
        return exporting.export(self._backend, self._backend.read(owners.everyone), Path(path).expanduser())

    def restore(self, path: str | Path) -> dict[str, int]:
        """Adds what an export holds and the store lacks, and returns counts by kind. Ids stay the same."""
        added = restoring.restore(self._backend, Path(path).expanduser())
        self._services.start_backfills()
        return added

    def reembed(
        self, embedder: "str | Path | Embeddings", *, progress: Callable[[int], object] | None = None
    ) -> int:
        """Changes the store's embedder, and returns how many chunks it embedded. Call it again to resume.

        Nothing is extracted again. `progress` is called with the size of each finished batch.
        """
        return reembedding.reembed(self._backend, build_embedder(embedder), progress or (lambda _: None))

    def reprocess(self, *, progress: Callable[[int], object] | None = None) -> int:
        """Does `reprocess` for every user and space."""
        everyone, pipeline = self._backend.read(owners.everyone), self._services.pipeline
        return sum(pipeline.reprocess(owner, progress or (lambda _: None)) for owner in everyone)

    def close(self, stop_server: bool = False) -> None:
        """A caller's own driver stays open. `stop_server` stops a managed local server at once."""
        self._warming.stop()
        self._services.close(stop_server=stop_server)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class LazyGraphMemory(GraphMemory):
    """Checks its embedder only on first use, so that what embeds nothing can read any store."""

    _checks_embedder_on_open = False
