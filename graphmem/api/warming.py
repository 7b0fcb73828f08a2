"""Doing ahead of time what would make the first calls slow: loading models and planning statements."""

import atexit
import logging
import os
import threading
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from importlib import import_module
from typing import TypeVar
from weakref import WeakSet

from graphmem.api.services import Services
from graphmem.api.user import UserMemory
from graphmem.core.deadlines import in_daemon
from graphmem.core.forks import at_fork
from graphmem.core.ids import new_id
from graphmem.core.owners import Owner
from graphmem.db.rehearsal import rehearsal
from graphmem.ingest.pipeline import Pipeline
from graphmem.lifecycle.metrics import Metrics
from graphmem.local.fetch import without_fetching

T = TypeVar("T")
_log = logging.getLogger("graphmem")
_SLOW_OPENING_SECONDS = 1.0
_QUIET_SECONDS = 1.0
"""Longer than a call takes to load an encoder, during which it asks the server nothing."""
HAS_SPARE_CORES = (os.cpu_count() or 1) > 2
"""A server that is starting keeps two busy."""
# Between them they reach the statements for entities, facts, a changed fact and the user's own statements.
_TURNS = {
    "en": [
        ("I live in Porto, and my sister Ana works at Acme.", "Where does my sister work?"),
        ("I moved to Lisbon. I love spicy food.", "Suggest some food that I would love."),
    ],
    "ko": [
        ("저는 부산에 살고, 제 동생은 카카오에 다녀요.", "제 동생은 어디에 다녀요?"),
        ("저는 서울로 이사했어요. 매운 음식을 좋아해요.", "제가 좋아할 음식을 추천해 줘."),
    ],
}

_running: "WeakSet[Warming]" = WeakSet()
_warmed: set[str] = set()


def importing_meanwhile(open_: Callable[[], T], libraries: list[str]) -> T:
    """Uses the wait for a server to start. The caller's thread imports, so no import of theirs can clash."""
    opening = in_daemon(open_)
    wait([opening], _SLOW_OPENING_SECONDS)
    for library in libraries:
        if not opening.done():
            import_module(library)
    return opening.result()


def load_models(services: Services, checkpoint: Callable[[], None] = lambda: None) -> None:
    backend = services.backend
    for embedder in (backend.embedder, backend.topic_embedder):
        checkpoint()
        backend.calibration(embedder(), backend.language)
    checkpoint()
    services.pipeline.load_models()


def rehearse(services: Services, checkpoint: Callable[[], None] = lambda: None) -> None:
    """Two turns of a made-up user, which leave nothing behind."""
    stand_in, language = copy(services), services.backend.language
    stand_in.backend = backend = copy(services.backend)
    backend.policy = backend.policy.model_copy(update={"maintain_every": None, "in_process_worker": False})
    stand_in.llm, stand_in.metrics = None, _Unmeasured()
    stand_in.pipeline = Pipeline(stand_in, llm_tier=False, extractor_is_loaded=True)
    with rehearsal(backend.database, checkpoint) as backend.database:
        user = UserMemory(stand_in, Owner("user", new_id()))
        for said, asked in _TURNS[language]:
            user.add(said, session="first")
            user.preview(asked)
        user.search(said, kinds=["statement"])


class _Unmeasured(Metrics):
    def __init__(self) -> None:
        pass

    def timed(self, _operation: str) -> AbstractContextManager[None]:  # type: ignore[override]
        return nullcontext()

    def record(self, name: str, value: float) -> None:
        pass


class _GivingWay(BaseException):
    """Not an Exception, so that no step takes it for its own failure."""


class Warming:
    """Both in a thread, while no call is under way, and once for each store in a process."""

    def __init__(self, services: Services) -> None:
        self._services, self._database = services, services.backend.database
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="graphmem-warming", daemon=True)

    def start(self) -> None:
        if self._services.backend.store_id not in _warmed:
            _running.add(self)
            self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        while not self._stopped.wait(_QUIET_SECONDS):
            try:
                with without_fetching():
                    load_models(self._services, self._give_way)
                    rehearse(self._services, self._give_way)
            except _GivingWay:
                continue
            except Exception as error:  # noqa: BLE001
                # The call that needs it will meet the same error, and report it.
                _log.debug("Warming up ended early: %s", error)
            _warmed.add(self._services.backend.store_id)
            return

    def _give_way(self) -> None:
        """A rehearsal is rolled back rather than paused, or a change of an index would wait for it."""
        if self._stopped.is_set() or self._database.is_busy(_QUIET_SECONDS):
            raise _GivingWay


def _stop_all() -> None:
    for warming in list(_running):
        warming.stop()


atexit.register(_stop_all)
at_fork(before=_stop_all)
