"""What the benchmarks share: a throw-away store, fast stand-ins for filler, and timing."""

import argparse
import statistics
import tempfile
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from langchain_core.embeddings import Embeddings

from graphmem import Extraction, GraphMemory, Utterance
from graphmem.local.server import LocalServer
from graphmem.text.terms import terms

T = TypeVar("T")


class FastEmbedder(Embeddings):
    """Dense vectors of a real model's size: each word has a fixed random direction."""

    def __init__(self) -> None:
        self._directions = np.random.default_rng(0).standard_normal((8192, 384), dtype=np.float32)

    def embed_query(self, text: str) -> list[float]:
        rows = [zlib.crc32(term.encode()) % len(self._directions) for term in ["", *terms(text)]]
        vector: list[float] = self._directions[rows].sum(axis=0).tolist()
        return vector

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [self.embed_query(text) for text in texts]


class NoExtraction:
    def extract(self, messages: Sequence[Utterance]) -> list[Extraction]:
        return [Extraction() for _ in messages]


def parser(description: str | None, *, data: bool = True) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    if data:
        arguments.add_argument("--data", type=Path, required=True, help="the folder of public data sets")
    return arguments


@contextmanager
def temporary_folder(keep_in: Path | None = None) -> Iterator[Path]:
    """A folder for a local store. Its server is stopped afterwards, unless the folder is to be kept."""
    if keep_in:
        yield keep_in
        return
    with tempfile.TemporaryDirectory(prefix="graphmem-benchmark-") as folder:
        try:
            yield Path(folder)
        finally:
            LocalServer(Path(folder)).stop()


@contextmanager
def temporary_store(keep_in: Path | None = None, **options: Any) -> Iterator[GraphMemory]:
    with temporary_folder(keep_in) as folder, GraphMemory(path=folder, **options) as memory:
        yield memory


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def interleaved(works: Mapping[str, Callable[[T], object]], inputs: Iterable[T]) -> dict[str, list[float]]:
    """Times each piece of work on each input in turn, so that a busy moment slows them all alike."""
    times: dict[str, list[float]] = {name: [] for name in works}
    for each in inputs:
        for name, work in works.items():
            start = time.perf_counter()
            work(each)
            times[name].append((time.perf_counter() - start) * 1000)
    return times


def p50(times: Sequence[float]) -> float:
    return statistics.median(times)


def p95(times: Sequence[float]) -> float:
    return float(np.percentile(times, 95))
