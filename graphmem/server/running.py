"""Serving until the process is asked to stop."""

import signal
import threading
from collections.abc import Callable

import uvicorn

from graphmem.api.facade import AnyMemory
from graphmem.mcp.transports import LOOPBACK, listening
from graphmem.server.app import RATE_LIMIT, create_app

_GRACE_SECONDS = 60


def serve(
    memory: AnyMemory,
    *,
    port: int,
    host: str = LOOPBACK,
    rate_limit: int = RATE_LIMIT,
    on_listening: Callable[[str], object] | None = None,
) -> None:
    """Port 0 picks a free one. On SIGTERM or Ctrl-C it finishes what it has accepted, and returns."""
    with listening(host, port) as (listener, url):
        app = create_app(memory, host=host, rate_limit=rate_limit)
        server = uvicorn.Server(
            uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=_GRACE_SECONDS)
        )
        # uvicorn raises the signal again when it is done, which would skip closing the memory.
        is_main = threading.current_thread() is threading.main_thread()
        before = {
            each: signal.signal(each, server.handle_exit)
            for each in (signal.SIGTERM, signal.SIGINT)
            if is_main
        }
        try:
            if on_listening:
                on_listening(url)
            server.run([listener])
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
