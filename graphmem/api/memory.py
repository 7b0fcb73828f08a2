"""`GraphMemory`: one open store."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from neo4j import Driver

from graphmem.api.operations import Operations
from graphmem.api.services import Services
from graphmem.api.shared import SharedMemory
from graphmem.api.user import UserMemory
from graphmem.core.errors import InvalidInput
from graphmem.core.owners import EVERYONE, Owner
from graphmem.core.records import Rows
from graphmem.core.times import Clock, system_clock
from graphmem.db.database import open_database
from graphmem.db.read_only import read_only
from graphmem.extraction.records import Extractor
from graphmem.inference.embedding import DEFAULT_MODELS
from graphmem.kinds.examples.api import Examples
from graphmem.kinds.prompts.api import Prompts
from graphmem.knowledge.updates import follow_policy
from graphmem.registry.discovery import registered
from graphmem.store import owners
from graphmem.store.backend import Backend, build_embedder
from graphmem.store.checks import positive_seconds
from graphmem.store.policy import Policy

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings
    from langchain_core.language_models import BaseChatModel


class GraphMemory(Operations):
    """Long-term memory in Neo4j. One object serves any number of users and threads.

    The server is `driver`, `uri`, or the managed local one in the folder `path`. With none of them it is
    NEO4J_URI, or else the local store in GRAPHMEM_HOME or the user's data folder.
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
    ) -> None:
        if language is not None and language not in DEFAULT_MODELS:
            raise InvalidInput(
                f"The language {language!r:.40} is unknown. Use {' or '.join(DEFAULT_MODELS)}."
            )
        registered()
        chosen = None if embedder is None else build_embedder(embedder)
        self._database = open_database(uri, auth, database, driver, path)
        with ExitStack() as on_failure:
            on_failure.callback(self._database.close)
            self._backend = Backend(self._database, policy or Policy(), clock, language, chosen)
            follow_policy(self._backend)
            self._services = Services(self._backend, extractor, llm)
            if self._checks_embedder_on_open:
                self._backend.check_embedder()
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

    def shared(self, name: str) -> SharedMemory:
        return SharedMemory(
            self._services, Owner("space", self._backend.checks.name(name, "The space's name"))
        )

    def spaces(self) -> list[str]:
        """The names of the shared spaces that hold anything."""
        return [owner.name for owner in self._backend.read(lambda tx: owners.all_of_kind(tx, "space"))]

    def user(self, id: str) -> UserMemory:
        return UserMemory(self._services, Owner("user", self._backend.checks.name(id, "The user id")))

    def users(self) -> list[str]:
        """The ids of the users who have stored anything."""
        return [owner.name for owner in self._backend.read(lambda tx: owners.all_of_kind(tx, "user"))]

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

    def close(self, stop_server: bool = False) -> None:
        """A caller's own driver stays open. `stop_server` stops a managed local server at once."""
        self._services.close(stop_server=stop_server)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class LazyGraphMemory(GraphMemory):
    """Checks its embedder only on first use, so that what embeds nothing can read any store."""

    _checks_embedder_on_open = False
