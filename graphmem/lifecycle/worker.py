"""Doing queued work. Any number of workers, in any number of processes, share one queue."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from graphmem.core.errors import GraphMemError, IncompatibleStore, SetupError, Unavailable, WorkFailed
from graphmem.core.ids import new_id
from graphmem.db.database import Tx
from graphmem.inference.failures import LastingFailure, retry_after
from graphmem.ingest.pipeline import Outcome, Pipeline
from graphmem.store import queue
from graphmem.store.backend import Backend
from graphmem.store.queue import QueueEntry

Job = Callable[..., object]

MOST_ATTEMPTS = 5
_log = logging.getLogger("graphmem")
_IDLE_SECONDS = 0.5
_CLAIM = 128
_FIRST_BACKOFF = timedelta(seconds=2)
_FIRST_PAUSE = 0.05
_LONGEST_PAUSE = 60.0
_NOT_THE_WORKS_FAULT = (Unavailable, SetupError, IncompatibleStore)


@dataclass
class Round:
    """One claim and what came of it."""

    claimed: int = 0
    done: int = 0
    error: GraphMemError | None = None
    retry_after: float | None = None


class Worker:
    def __init__(
        self, backend: Backend, pipeline: Pipeline, jobs: Mapping[str, Job], lanes: queue.Lanes
    ) -> None:
        self._backend = backend
        self._pipeline = pipeline
        self._jobs = jobs
        self._lanes = lanes
        self._one_round_at_a_time = threading.Lock()
        self._fruitless_rounds = 0
        self._resting_until = 0.0

    def rest(self) -> float:
        """The seconds to wait before the next round, after failures or a rate limit."""
        return max(self._resting_until - time.monotonic(), 0.0)

    def work_if_due(self) -> Round:
        now = self._backend.now()
        if self.rest() or not self._backend.read(lambda tx: queue.anything_due(tx, now, self._lanes)):
            return Round()
        result = self._round(self._lanes)
        if result.error:
            _log.warning("Queued work failed, and will be tried again or parked: %s", result.error)
        return result

    def serve(self, stop: threading.Event) -> None:
        while not stop.is_set():
            try:
                last = self.work_if_due()
            except Unavailable as error:
                _log.warning("Waiting for the database: %s", error)
                last = Round()
            if not last.claimed:
                stop.wait(self.rest() or _IDLE_SECONDS)

    def drain(self, lanes: queue.Lanes) -> int:
        """Works until nothing is left that this process can do. Parked work gets one more try."""
        self._write(lambda tx: queue.unpark(tx, self._backend.now(), MOST_ATTEMPTS - 1))
        self._fruitless_rounds = done = 0
        others, unchanged_since = None, time.monotonic()
        while True:
            # A lease that is not renewed belongs to a dead worker, whatever the clock says.
            last = self._round(
                lanes, impatient=True, steal=time.monotonic() - unchanged_since > queue.LEASE.total_seconds()
            )
            done += last.done
            if last.claimed:
                if self._fruitless_rounds > MOST_ATTEMPTS or self.rest() > _LONGEST_PAUSE:
                    break
                time.sleep(self.rest())
            elif (held := self._backend.read(queue.leases))["count"]:
                if held != others:
                    others, unchanged_since = held, time.monotonic()
                time.sleep(_FIRST_PAUSE)
            else:
                break
        state = self._backend.read(queue.state)
        if state.parked or last.error:
            cause = (
                last.error or f"{state.failures[0].task} {state.failures[0].id}: {state.failures[0].error}"
            )
            raise WorkFailed(
                f"Queued work failed ({state.parked} parked, {state.queued} waiting), and every message is "
                "still stored. Mend the cause, then call flush() again or run `graphmem queue retry`. "
                f"Cause: {cause}"
            ) from last.error
        return done

    def _round(self, lanes: queue.Lanes, **urgency: bool) -> Round:
        lease = new_id()
        with self._one_round_at_a_time:
            entries = self._write(
                lambda tx: queue.claim(
                    tx, lease, self._backend.now(), _CLAIM if False in self._lanes else 1, lanes, **urgency
                )
            )
            result = Round(claimed=len(entries))
            if entries:
                with self._holding(lease, entries):
                    self._do(lease, entries, result)
                self._fruitless_rounds = 0 if result.done else self._fruitless_rounds + 1
                pause = (
                    min(_FIRST_PAUSE * 2 ** min(self._fruitless_rounds, 16), _LONGEST_PAUSE)
                    if result.error
                    else 0
                )
                self._resting_until = time.monotonic() + max(pause, result.retry_after or 0)
        return result

    def _do(self, lease: str, entries: Sequence[QueueEntry], result: Round) -> None:
        for unit in _units(entries):
            outcome = Outcome()
            stopped = None
            try:
                self._do_unit(lease, unit, outcome)
            except _NOT_THE_WORKS_FAULT:
                raise
            except GraphMemError as error:
                stopped = result.error = error
                result.retry_after = retry_after(error)
            result.done += len(outcome.done)
            failures: dict[str, GraphMemError] = dict(outcome.failures)
            if stopped and not failures and result.retry_after is None:
                failures = {entry.id: stopped for entry in unit if entry.id not in outcome.done}
            for entry in (entry for entry in unit if entry.id in failures):
                result.error = failures[entry.id]
                self._fail(lease, entry, result.error)
            if stopped:
                return

    def _do_unit(self, lease: str, unit: Sequence[QueueEntry], outcome: Outcome) -> None:
        first = unit[0]
        if first.task == queue.READ:
            self._pipeline.load_models()
            self._pipeline.finish(first.owner, {entry.id: entry.size for entry in unit}, outcome)
        else:
            self._jobs[first.task](first.owner, **first.arguments)
            self._write(lambda tx: queue.finish_job(tx, lease, first.id))
            outcome.done.add(first.id)

    def _fail(self, lease: str, entry: QueueEntry, error: GraphMemError) -> None:
        again = entry.attempts + 1 < MOST_ATTEMPTS and not isinstance(error, LastingFailure)
        due = self._backend.now() + _FIRST_BACKOFF * 4**entry.attempts if again else None
        self._write(lambda tx: queue.fail(tx, lease, entry, str(error)[:500], due))

    @contextmanager
    def _holding(self, lease: str, entries: Sequence[QueueEntry]) -> Iterator[None]:
        """Renews the lease while the work runs, and gives back whatever was not reached."""
        ids, finished = [entry.id for entry in entries], threading.Event()

        def renew() -> None:
            while not finished.wait(queue.LEASE.total_seconds() / 3):
                with suppress(GraphMemError):
                    self._write(lambda tx: queue.renew(tx, lease, ids, self._backend.now()))

        threading.Thread(target=renew, name="graphmem-lease", daemon=True).start()
        try:
            yield
        finally:
            finished.set()
            self._write(lambda tx: queue.release(tx, lease, ids, self._backend.now()))

    def _write(self, work: Callable[[Tx], Any]) -> Any:
        return self._backend.database.write_at_once(work)


def _units(entries: Sequence[QueueEntry]) -> Iterator[list[QueueEntry]]:
    """One owner's messages are read together, and before any job, which may build on them."""
    by_owner = defaultdict(list)
    for entry in entries:
        if entry.task == queue.READ:
            by_owner[entry.owner].append(entry)
    yield from by_owner.values()
    yield from ([entry] for entry in entries if entry.task != queue.READ)
