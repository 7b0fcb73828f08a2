"""A circuit breaker, so that an agent can go on while the database is away."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import copy_context
from functools import partial
from typing import TypeVar

from graphmem.core.deadlines import deadline, in_daemon
from graphmem.core.errors import GraphMemError, Unavailable
from graphmem.db.database import Database

T = TypeVar("T")
_log = logging.getLogger("graphmem")
_SUSPICIOUS, _PING = 1.5, 2.5
"""In seconds. Their sum is the longest that a frozen database holds up a turn."""
_BETWEEN_PINGS = 0.5
_MOST_WAITING = 1000


class Breaker:
    """Work that is merely slow is waited for, as long as the database answers a ping."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._waiting: deque[Callable[[], object]] = deque(maxlen=_MOST_WAITING)
        self.is_open = False

    def read(self, work: Callable[[], T]) -> T | None:
        return None if self.is_open else self.result_of(in_daemon(work))

    def write(self, work: Callable[[], object]) -> None:
        """What cannot be written now is written when the database is back, if this process still runs."""
        later = partial(copy_context().run, work)
        if self.is_open:
            self._open(later)
            return
        written = in_daemon(work)
        self.result_of(written)

        def keep_if_lost(_: object) -> None:
            if isinstance(written.exception(), Unavailable):
                self._open(later)

        written.add_done_callback(keep_if_lost)

    def result_of(self, running: Future[T]) -> T | None:
        try:
            while not wait([running], _SUSPICIOUS).done:
                ping = in_daemon(self._ping)
                if self.is_open or not wait([ping], _PING).done:
                    raise Unavailable("Neo4j does not answer.")
                ping.result()
            return running.result()
        except Unavailable as error:
            _log.warning("Going on without memory: %s", error)
            self._open()
            return None

    def _ping(self) -> None:
        with deadline(_PING):
            self._database.ping()

    def _open(self, *writes: Callable[[], object]) -> None:
        with self._lock:
            self._waiting.extend(writes)
            if not self.is_open:
                self.is_open = True
                threading.Thread(target=self._recover, name="graphmem-outage", daemon=True).start()

    def _recover(self) -> None:
        while True:
            try:
                self._ping()
            except Unavailable:
                time.sleep(_BETWEEN_PINGS)
                continue
            except GraphMemError:
                self._waiting.clear()
            with self._lock:
                if not self._waiting:
                    self.is_open = False
                    return
                write = self._waiting.popleft()
            try:
                write()
            except Unavailable:
                self._waiting.appendleft(write)
            except GraphMemError as error:
                _log.warning("A turn of the outage was not stored: %s", error)
