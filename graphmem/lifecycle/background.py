"""The thread that works while the caller goes on. It starts when there is first something to do."""

import atexit
import logging
import os
import threading
import time
from collections.abc import Callable

from graphmem.core.errors import GraphMemError
from graphmem.lifecycle.worker import Worker

_log = logging.getLogger("graphmem")
_IDLE_SECONDS = 5.0
_QUIET_SECONDS = 0.05
_GATHER_SECONDS = 1.0
_CLOSING_SECONDS = 20.0


class Background:
    """It runs the shared queue once `work_soon` was called, and this process's own chores."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._process = os.getpid()
        self._serves_queue = False
        self._chores: dict[object, Callable[[], object]] = {}
        self._doing_chores = threading.Lock()
        self._woken = threading.Event()
        self._urgent = threading.Event()
        self._closing_at: float | None = None
        self._starting = threading.Lock()
        self._thread: threading.Thread | None = None

    def work_soon(self, *, urgent: bool = False) -> None:
        self._serves_queue = True
        if urgent:
            self._urgent.set()
        self._woken.set()
        self._start()

    def add_chore(self, key: object, chore: Callable[[], object]) -> None:
        """It runs within seconds, once however often it is added under that key."""
        self._chores[key] = chore
        self._start()

    def do_chores(self) -> None:
        with self._doing_chores:
            while self._chores:
                self._chores.pop(next(iter(self._chores)))()

    def close(self) -> None:
        """Goes on with what is due for a little while. The rest stays in the queue."""
        # A forked child inherits its parent's exit handlers.
        if os.getpid() != self._process:
            return
        self._closing_at = time.monotonic() + _CLOSING_SECONDS
        self._urgent.set()
        self._woken.set()
        if self._thread:
            self._thread.join(3 * _CLOSING_SECONDS)
        atexit.unregister(self.close)

    def _start(self) -> None:
        with self._starting:
            if self._closing_at is None and not (self._thread and self._thread.is_alive()):
                self._thread = threading.Thread(target=self._run, name="graphmem-worker", daemon=True)
                self._thread.start()
                atexit.register(self.close)

    def _run(self) -> None:
        closing = False
        while not closing:
            if self._woken.wait(self._worker.rest() or _IDLE_SECONDS):
                self._gather()
            closing = self._closing_at is not None
            try:
                self.do_chores()
                while (
                    self._serves_queue and not self._is_out_of_time() and self._worker.work_if_due().claimed
                ):
                    self.do_chores()
            except GraphMemError as error:
                _log.warning("Background work stopped for now, and nothing is lost: %s", error)

    def _gather(self) -> None:
        """Lets a burst of adds end first, so that they are read as one batch."""
        until = time.monotonic() + _GATHER_SECONDS
        while self._woken.is_set() and time.monotonic() < until:
            self._woken.clear()
            if self._urgent.wait(_QUIET_SECONDS):
                break
        if self._closing_at is None:
            self._urgent.clear()

    def _is_out_of_time(self) -> bool:
        return self._closing_at is not None and time.monotonic() > self._closing_at
