"""Figures for `stats()` and for OpenTelemetry. Nothing is sent unless the host sets up an SDK."""

import time
import weakref
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from opentelemetry import metrics, trace
from opentelemetry.metrics import CallbackOptions, Observation

from graphmem.core.errors import GraphMemError
from graphmem.store import queue
from graphmem.store.backend import Backend
from graphmem.store.reports import Distribution, Holding, Stats

_SAMPLES = 1000
_GAUGES_STAY_FRESH_SECONDS = 30
_meter = metrics.get_meter("graphmem")
_tracer = trace.get_tracer("graphmem")
_HISTOGRAMS = {
    "add_ms": _meter.create_histogram("graphmem.add.duration", "ms"),
    "recall_ms": _meter.create_histogram("graphmem.recall.duration", "ms"),
    "context_tokens": _meter.create_histogram("graphmem.context.tokens", "{token}"),
}


class Metrics:
    def __init__(self, backend: Backend) -> None:
        self._backend, self.store_id = backend, backend.store_id
        self._samples: dict[str, deque[float]] = {name: deque(maxlen=_SAMPLES) for name in _HISTOGRAMS}
        self._latest: tuple[float, Stats] | None = None
        _open.add(self)

    @contextmanager
    def timed(self, operation: str) -> Iterator[None]:
        start = time.perf_counter()
        # An error's text can quote what the user said, so it stays out of the span.
        with _tracer.start_as_current_span(
            f"graphmem.{operation}", record_exception=False, set_status_on_exception=False
        ):
            yield
        self.record(f"{operation}_ms", (time.perf_counter() - start) * 1000)

    def record(self, name: str, value: float) -> None:
        self._samples[name].append(value)
        _HISTOGRAMS[name].record(value)

    def stats(self) -> Stats:
        state = self._backend.read(queue.state)
        holdings = [Holding(**row) for row in self._backend.read(lambda tx: tx.column("inspection.holdings"))]
        [usage] = self._backend.read(lambda tx: tx.run("inspection.usage"))
        records: Counter[str] = Counter()
        for holding in holdings:
            records[holding.kind] += holding.records
        waited = self._backend.now() - state.oldest_queued_at if state.oldest_queued_at else None
        stats = Stats(
            **dict(state),
            **self._backend.read(lambda tx: tx.value("llm.usage")),
            queue_age_seconds=waited.total_seconds() if waited else 0,
            holdings=tuple(holdings),
            records=dict(records),
            **usage,
            hit_rate=min(usage["used"] / usage["recalled"], 1.0) if usage["recalled"] else None,
            **{name: _distribution(sorted(samples)) for name, samples in self._samples.items()},
        )
        self._latest = time.monotonic(), stats
        return stats

    def recent_stats(self) -> Stats:
        """Counting reads the whole store, so the gauges of one collection share one count."""
        if self._latest and time.monotonic() - self._latest[0] < _GAUGES_STAY_FRESH_SECONDS:
            return self._latest[1]
        return self.stats()

    def close(self) -> None:
        _open.discard(self)


def _distribution(ordered: list[float]) -> Distribution:
    if not ordered:
        return Distribution()
    return Distribution(
        count=len(ordered), p50=ordered[len(ordered) // 2], p95=ordered[len(ordered) * 95 // 100]
    )


_open: weakref.WeakSet[Metrics] = weakref.WeakSet()
_Gauge = Callable[[Stats], Iterable[tuple[float | None, dict[str, str]]]]
_GAUGES: dict[str, _Gauge] = {
    "graphmem.records": lambda s: [(h.records, {"kind": h.kind, "tier": h.tier}) for h in s.holdings],
    "graphmem.bytes": lambda s: [(h.bytes, {"kind": h.kind, "tier": h.tier}) for h in s.holdings],
    "graphmem.queue.depth": lambda s: [(s.queued, {"state": "queued"}), (s.parked, {"state": "parked"})],
    "graphmem.queue.age": lambda s: [(s.queue_age_seconds, {})],
    "graphmem.llm.calls": lambda s: [(s.llm_calls, {})],
    "graphmem.llm.tokens": lambda s: [
        (s.llm_input_tokens, {"direction": "input"}),
        (s.llm_output_tokens, {"direction": "output"}),
    ],
    "graphmem.hit_rate": lambda s: [(s.hit_rate, {})],
}


def _observe(gauge: _Gauge, _: CallbackOptions) -> Iterator[Observation]:
    for each in list(_open):
        with suppress(GraphMemError):
            store = {"store": each.store_id}
            for value, attributes in gauge(each.recent_stats()):
                if value is not None:
                    yield Observation(value, attributes | store)


for _name, _gauge in _GAUGES.items():
    _meter.create_observable_gauge(_name, [partial(_observe, _gauge)])
