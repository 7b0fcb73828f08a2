"""An open store: its database, embedder, policy and clock."""

import secrets
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn, TypeVar, cast

from graphmem.core.errors import GraphMemError, IncompatibleStore, InvalidInput
from graphmem.core.forks import per_process
from graphmem.core.ids import new_id
from graphmem.core.owners import Owner
from graphmem.core.times import Clock, instant
from graphmem.db.database import Database, Tx
from graphmem.db.migrations import has_filtered_search, migrate
from graphmem.inference.calibration import Calibration, calibrate
from graphmem.inference.embedding import ALIASES, DEFAULT_MODELS, TOPIC_MODELS, Embedder, LangChainEmbedder
from graphmem.inference.named_model import NamedModel
from graphmem.inference.onnx_model import OnnxModel
from graphmem.inference.sentence_model import SentenceModel
from graphmem.local.folders import default_store
from graphmem.store import agreement, erasure, owners, settings
from graphmem.store.checks import Checks
from graphmem.store.cold import ColdStorage, Place
from graphmem.store.owners import Locked
from graphmem.store.policy import Policy

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings

T = TypeVar("T")
_MOST_QUERIES_AT_ONCE = 100


def build_embedder(choice: "str | Path | Embeddings") -> Embedder:
    if isinstance(choice, str) and (name := ALIASES.get(choice, choice)) in DEFAULT_MODELS.values():
        return OnnxModel(name)
    if isinstance(choice, Path) or (isinstance(choice, str) and choice.strip()):
        return (SentenceModel if find_spec("sentence_transformers") else NamedModel)(choice)
    if not isinstance(choice, str) and hasattr(choice, "embed_documents") and hasattr(choice, "embed_query"):
        return LangChainEmbedder(choice)
    raise InvalidInput("embedder must be a sentence-transformers name or folder, or a LangChain Embeddings.")


def topic_embedder_beside(embedder: Embedder, stored_name: str) -> Embedder:
    """The name is the one that the store knows its embedder by, so every process chooses alike."""
    return OnnxModel(TOPIC_MODELS[stored_name]) if stored_name in TOPIC_MODELS else embedder


class _Rehearsed(GraphMemError):
    pass


class Backend:
    # Kept, since starting one costs a recall 0.3 ms. They start on demand, and end with this object.
    query_threads = per_process(lambda _: ThreadPoolExecutor(_MOST_QUERIES_AT_ONCE, "graphmem-query"))
    _binding = per_process(lambda _: threading.Lock())

    def __init__(
        self,
        database: Database,
        policy: Policy,
        clock: Clock,
        language: str | None,
        embedder: Embedder | None,
    ) -> None:
        self.database = database
        self.policy = policy
        self.checks = Checks(policy)
        self._clock = clock
        self.filtered_search = has_filtered_search(database)
        migrate(database)

        stored = database.read(settings.read)
        if "language" not in stored:
            defaults = {
                "language": language or "en",
                "single_valued": sorted(policy.single_valued),
                "store_id": new_id(),
            }
            stored = database.write(lambda tx: settings.set_defaults(tx, **defaults))
        self.language: str = language or stored["language"]
        self.store_id: str = stored["store_id"]
        self.is_switching_embedder = "switching" in stored
        self._apply(agreement.on_opening(database, policy))
        self._stored_embedder = stored.get("embedder", DEFAULT_MODELS[self.language])
        if embedder is None and stored.get("embedder_is_loadable", True):
            self._embedder: Embedder | None = build_embedder(self._stored_embedder)
        else:
            self._embedder = embedder
        self.was_used = "probe" in stored
        self.has_default_embedder = getattr(self._embedder, "name", None) in DEFAULT_MODELS.values()
        self.embedder_id: str | None = None
        self._calibrations: dict[tuple[str, str], Calibration] = {}
        settings.ensure_vector_index(database, stored, filtered=self.filtered_search)

    def follow_retention(self) -> None:
        """Before anything is expired."""
        self._apply(agreement.current(self.database, self.policy))

    def _apply(self, policy: Policy) -> None:
        server = self.database.connection.server
        self.policy = policy
        self.cold = ColdStorage(policy, (server.path if server else default_store()) / "cold", self.store_id)

    def check_embedder(self) -> None:
        """Refuses the wrong embedder now. The store's own model is not loaded until it is needed."""
        if not (self._embedder and self._embedder.loadable and self._embedder.name == self._stored_embedder):
            self.embedder()

    def embedder(self) -> Embedder:
        """The embedder, loaded and known to be the store's."""
        if self._embedder is None:
            raise IncompatibleStore(
                f"This store was made with the LangChain embedder {self._stored_embedder}. "
                "Pass it as embedder= on every open; reembed() then changes it to another."
            )
        with self._binding:
            if self.embedder_id is None:
                stored = settings.bind_embedder(self.database, self._embedder)
                settings.ensure_vector_index(self.database, stored, filtered=self.filtered_search)
                self._calibrations = {}
                if not self._embedder.loadable:
                    known = settings.calibration(self.database, stored, self._embedder)
                    self._calibrations[self._embedder.name, stored["language"]] = known
                self._topic_embedder = topic_embedder_beside(self._embedder, stored["embedder"])
                self.embedder_id = stored["embedder_id"]
        return self._embedder

    def topic_embedder(self) -> Embedder:
        """For chunks that are found by topic. Its vectors have the embedder's size, and share its index."""
        self.embedder()
        return self._topic_embedder

    def calibration(self, embedder: Embedder, language: str) -> Calibration:
        if (embedder.name, language) not in self._calibrations:
            self._calibrations[embedder.name, language] = calibrate(embedder, language)
        return self._calibrations[embedder.name, language]

    def now(self) -> datetime:
        return instant(self._clock(), "The clock's time")

    def read(self, work: Callable[[Tx], T]) -> T:
        return self.database.read(work)

    def write(self, owner: Owner, work: Callable[[Locked], T]) -> T:
        """One transaction under the owner's lock. `work` may be run again, so make its ids beforehand."""
        return cast(T, self._write(owners.lock, owner, work))

    def write_existing(self, owner: Owner, work: Callable[[Locked], T]) -> T | None:
        """The same, but an owner that does not exist is not created, and the result is None."""
        return self._write(owners.lock_existing, owner, work)

    def rehearse(self, owner: Owner, work: Callable[[Locked], T]) -> T:
        """What `write` would return. The transaction is rolled back."""

        def rolled_back(locked: Locked) -> NoReturn:
            raise _Rehearsed(work(locked))

        try:
            self.write(owner, rolled_back)
        except _Rehearsed as rehearsed:
            return cast(T, rehearsed.args[0])

    def finish_erasing(self, owner: Owner) -> None:
        self.write_existing(owner, lambda _: None)

    def switch_embedder(self, embedder: Embedder) -> None:
        with self._binding:
            self._embedder, self.embedder_id = embedder, None

    def check_embedder_is_current(self, stored_id: str | None) -> None:
        if self.embedder_id not in (None, stored_id):
            raise IncompatibleStore("reembed() has changed this store's embedder. Open the store again.")

    def _write(
        self,
        lock: Callable[[Tx, Owner, datetime, int], Locked | None],
        owner: Owner,
        work: Callable[[Locked], T],
    ) -> T | None:
        results: dict[int, T] = {}

        def attempt(tx: Tx) -> tuple[bool, T | None]:
            locked = lock(tx, owner, self.now(), token := secrets.randbits(62))
            if locked is None:
                return True, None
            # An earlier attempt was committed, and only its acknowledgement was lost.
            for committed in results.keys() & set(locked.state["writes"]):
                return True, results[committed]
            self.check_embedder_is_current(locked.embedder_id)
            if erasing := locked.state.get("erasing"):
                self.cold.clear(locked.state.get("shelves", ()), owner)
                erasure.step(locked)
            else:
                results[token] = work(locked)
            self.cold.delete([Place(*place) for place in locked.cold_to_delete])
            return not erasing, results.get(token)

        while True:
            done, result = self.database.write(attempt)
            if done:
                return result
