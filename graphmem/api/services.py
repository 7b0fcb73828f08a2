"""What the public classes of one `GraphMemory` share."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from graphmem.graph.database import Tx
from graphmem.ingest.optimizing import optimize_prompt
from graphmem.ingest.pipeline import Pipeline
from graphmem.ingest.profiles import refresh_profile
from graphmem.ingest.summaries import summarize
from graphmem.lifecycle.background import Background
from graphmem.lifecycle.maintenance import maintain
from graphmem.lifecycle.metrics import Metrics
from graphmem.lifecycle.reembedding import finish_switch
from graphmem.lifecycle.usage import Usage
from graphmem.lifecycle.worker import Job, Worker
from graphmem.model.errors import InvalidInput
from graphmem.model.extraction import Extractor
from graphmem.model.forks import per_process
from graphmem.model.owners import Owner
from graphmem.model.reports import MaintenanceReport
from graphmem.model.times import Time, optional_instant
from graphmem.store import queue
from graphmem.store.backend import Backend
from graphmem.store.owners import Locked

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

T = TypeVar("T")


class Services:
    def __init__(self, backend: Backend, extractor: str | Extractor, llm: "BaseChatModel | None") -> None:
        self.backend = backend
        self.llm = llm
        self.pipeline = Pipeline(backend, extractor, llm)
        self.metrics = Metrics(backend)
        if backend.is_switching_embedder:
            self.background.add_chore("reembed", lambda: finish_switch(backend))

    @per_process
    def usage(self) -> Usage:
        return Usage(self.backend)

    @per_process
    def worker(self) -> Worker:
        backend, llm = self.backend, self.llm
        jobs: dict[str, Job] = {
            "summary": lambda owner, arguments: summarize(backend, llm, owner, **arguments),
            "profile": lambda owner, _: refresh_profile(backend, llm, owner),
            "optimize": lambda _, arguments: optimize_prompt(backend, llm, **arguments),
        }
        return Worker(backend, self.pipeline, jobs, has_llm=llm is not None)

    @per_process
    def background(self) -> Background:
        return Background(self.worker)

    def work_soon(self, *, urgent: bool = False) -> None:
        if self.backend.policy.in_process_worker:
            self.background.work_soon(urgent=urgent)

    def queue_job(self, owner: Owner, job: str, **arguments: Any) -> None:
        """A job that this process would do with its LLM is left to a worker that has one."""
        needs_llm = self.llm is not None or job == "optimize"
        self.backend.write_existing(
            owner, lambda locked: queue.add_job(locked, job, arguments, needs_llm=needs_llm)
        )
        self.work_soon()

    def maintain(self, owners: Sequence[Owner], *, dry_run: bool = False) -> MaintenanceReport:
        self.usage.save()
        return maintain(self.backend, owners, partial(summarize, self.backend, self.llm), dry_run=dry_run)

    def close(self, *, stop_server: bool) -> None:
        self.background.close()
        self.metrics.close()
        self.backend.database.close(stop_server=stop_server)


class Group:
    """The base of every group of methods on one owner's memory."""

    def __init__(self, services: Services, owner: Owner) -> None:
        self._services = services
        self._backend = services.backend
        self._checks = services.backend.checks
        self._owner = owner

    def _read(self, work: Callable[[Tx], T]) -> T:
        return self._backend.read(work)

    def _write(self, work: Callable[[Locked], T]) -> T:
        return self._backend.write(self._owner, work)

    def _time_or_now(self, value: Time | None, what: str) -> datetime:
        return optional_instant(value, what) or self._backend.now()

    def _not_in_future(self, value: Time | None, what: str) -> datetime:
        moment = self._time_or_now(value, what)
        if moment > self._backend.now():
            raise InvalidInput(
                f"{what} is in the future ({moment.isoformat()}). Pass now or an earlier time."
            )
        return moment
