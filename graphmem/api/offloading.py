"""Running the synchronous implementation without blocking an event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import ParamSpec, TypeVar

from graphmem.core.forks import per_process

P = ParamSpec("P")
T = TypeVar("T")


class _Threads:
    # A loop's own executor has few threads, and these calls mostly wait. This pool also belongs to no loop.
    pool = per_process(lambda _: ThreadPoolExecutor(max_workers=64, thread_name_prefix="graphmem-async"))


_THREADS = _Threads()


def in_thread(work: Callable[P, T], /, *arguments: P.args, **keywords: P.kwargs) -> Future[T]:
    context = copy_context()
    return _THREADS.pool.submit(lambda: context.run(work, *arguments, **keywords))


async def off_loop(work: Callable[P, T], /, *arguments: P.args, **keywords: P.kwargs) -> T:
    return await asyncio.wrap_future(in_thread(work, *arguments, **keywords))
