"""A limit on how long the calls in a block wait for the database or an LLM."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import TypeVar

from graphmem.core.errors import InvalidInput

T = TypeVar("T")
_END = ContextVar("graphmem_deadline", default=math.inf)


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """Once that time has passed, a call in the block that waits for the database raises `Unavailable`."""
    if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not seconds > 0:
        raise InvalidInput(f"A deadline must be a number of seconds above 0, not {seconds!r:.40}.")
    token = _END.set(min(_END.get(), time.monotonic() + seconds))
    try:
        yield
    finally:
        _END.reset(token)


def seconds_left() -> float:
    return _END.get() - time.monotonic()


def in_daemon(work: Callable[[], T]) -> Future[T]:
    """For work that the caller may stop waiting for. Unlike a pool's thread, it does not hold up an exit."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:  # noqa: BLE001
            future.set_exception(error)

    threading.Thread(target=copy_context().run, args=[run], name="graphmem-call", daemon=True).start()
    return future
