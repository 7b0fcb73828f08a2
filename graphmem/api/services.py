"""What the public classes of one `GraphMemory` share."""

import threading
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from graphmem.core.deadlines import in_daemon
from graphmem.core.forks import per_process
from graphmem.core.owners import Owner
from graphmem.extraction.choice import build_extractor
from graphmem.extraction.records import Extractor
from graphmem.inference.llm import ChatModel
from graphmem.ingest.pipeline import RULINGS, Pipeline
from graphmem.lifecycle.background import Background
from graphmem.lifecycle.maintenance import maintain
from graphmem.lifecycle.metrics import Metrics
from graphmem.lifecycle.reembedding import finish_switch
from graphmem.lifecycle.usage import Usage
from graphmem.lifecycle.worker import Worker
from graphmem.registry.discovery import registered
from graphmem.store import queue
from graphmem.store.backend import Backend
from graphmem.store.reports import MaintenanceReport

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel


class Services:
    def __init__(self, backend: Backend, extractor: str | Extractor, llm: "BaseChatModel | None") -> None:
        self.backend = backend
        self.llm = (
            None
            if llm is None
            else ChatModel(llm, backend.policy.for_a_model, backend.policy.llm_timeout.total_seconds())
        )
        self.extractor = build_extractor(
            "spacy" if extractor == "llm" else extractor, language=backend.language
        )
        self.pipeline = Pipeline(
            self, llm_tier=extractor == "llm", extractor_is_loaded=not isinstance(extractor, str)
        )
        self.metrics = Metrics(backend)
        self.has_looked_for_backfills = False
        if backend.is_switching_embedder:
            self.background.add_chore("reembed", lambda: finish_switch(backend))

    @per_process
    def usage(self) -> Usage:
        return Usage(self.backend)

    @per_process
    def worker(self) -> Worker:
        return self._worker(needs_llm=False)

    @per_process
    def background(self) -> Background:
        return Background(self.worker)

    @per_process
    def _llm_background(self) -> Background:
        """A thread of its own, so that no message waits for a slow model."""
        return Background(self._worker(needs_llm=True))

    def _worker(self, *, needs_llm: bool) -> Worker:
        jobs = {name: partial(job, self) for kind in registered().values() for name, job in kind.jobs.items()}
        return Worker(self.backend, self.pipeline, {**jobs, RULINGS: self.pipeline.rule_on}, [needs_llm])

    def work_soon(self, *, urgent: bool = False) -> None:
        if self.backend.policy.in_process_worker:
            self.background.work_soon(urgent=urgent)
            if self.llm:
                self._llm_background.work_soon()

    def work(self, stop: threading.Event) -> None:
        beside = [in_daemon(partial(self._worker(needs_llm=True).serve, stop))] if self.llm else []
        self.worker.serve(stop)
        for each in beside:
            each.result()

    def flush(self) -> None:
        self.worker.drain([False, self.llm is not None])
        self.background.do_chores()

    def start_backfills(self) -> None:
        """An upgrade or a restore queues them, so nothing else might wake the worker."""
        self.has_looked_for_backfills = True
        jobs = [kind.exported.backfill.job for kind in registered().values() if kind.exported.backfill]
        if self.backend.read(lambda tx: queue.has_job(tx, jobs)):
            self.work_soon()

    def queue_job(self, owner: Owner, job: str, **arguments: Any) -> None:
        """A job that this process would do with its LLM is left to a worker that has one."""
        needs_llm = self.llm is not None or job == "optimize"
        self.backend.write_existing(
            owner, lambda locked: queue.add_job(locked, job, arguments, needs_llm=needs_llm)
        )
        self.work_soon()

    def maintain(self, owners: Sequence[Owner], *, dry_run: bool = False) -> MaintenanceReport:
        self.usage.save()
        self.backend.follow_retention()
        return maintain(self, owners, dry_run=dry_run)

    def close(self, *, stop_server: bool) -> None:
        self.background.close()
        self._llm_background.close()
        self.metrics.close()
        self.backend.database.close(stop_server=stop_server)
