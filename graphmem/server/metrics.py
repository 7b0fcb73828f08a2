"""Prometheus metrics of this process, and of the store's queue."""

import time

from prometheus_client import CollectorRegistry, Gauge, Histogram, ProcessCollector, generate_latest
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from graphmem.api.memory import GraphMemory


class Metrics:
    def __init__(self, memory: GraphMemory) -> None:
        self._memory, self._registry = memory, CollectorRegistry()
        ProcessCollector(registry=self._registry)
        self.seconds = Histogram(
            "graphmem_request_seconds", "Requests", ["operation", "status"], registry=self._registry
        )
        self._queue = Gauge("graphmem_queue_depth", "Queued work", ["state"], registry=self._registry)

    def text(self) -> bytes:
        state = self._memory.queue()
        self._queue.labels("queued").set(state.queued)
        self._queue.labels("parked").set(state.parked)
        return generate_latest(self._registry)


class Timing:
    """By operation, so that no user's id becomes a label."""

    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start = time.perf_counter()

        async def noting(message: Message) -> None:
            if message["type"] == "http.response.start":
                operation = getattr(scope.get("route"), "operation_id", None) or "other"
                self._metrics.seconds.labels(operation, message["status"]).observe(
                    time.perf_counter() - start
                )
            await send(message)

        await self._app(scope, receive, noting)
