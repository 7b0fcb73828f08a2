import threading
from contextlib import ExitStack

import httpx2
import pytest
import uvicorn

from graphmem.mcp import Keys
from graphmem.mcp.transports import listening
from graphmem.server import create_app


@pytest.fixture
def start():
    """Serves an app in a thread, and returns its URL."""
    with ExitStack() as running:

        def start(app):
            listener, url = running.enter_context(listening("127.0.0.1", 0))
            server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2))
            thread = threading.Thread(target=server.run, args=[[listener]])
            thread.start()
            running.callback(thread.join)
            running.callback(setattr, server, "should_exit", True)
            return url

        yield start


@pytest.fixture
def url(start, memory):
    return start(create_app(memory))


@pytest.fixture
def client(url, memory):
    """With a new key of that user's, or with none an operator's."""
    with ExitStack() as opened:

        def client(user=None, **options):
            key = Keys(memory).create(user, **options) if user else Keys(memory).create_operator(**options)
            headers = {"Authorization": f"Bearer {key.secret}"}
            return opened.enter_context(
                httpx2.Client(base_url=url, headers=headers, trust_env=False, timeout=60)
            )

        yield client
