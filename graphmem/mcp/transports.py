"""Serving over stdio for one user, and over streamable HTTP for whoever holds a key."""

import asyncio
import socket
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import uvicorn
from mcp.server import ServerRequestContext
from mcp.server.auth.middleware.bearer_auth import BearerAuthBackend
from mcp.server.auth.provider import AccessToken
from mcp.server.stdio import stdio_server
from starlette.applications import Starlette
from starlette.authentication import AuthenticationError
from starlette.middleware.authentication import AuthenticationMiddleware
from starlette.responses import JSONResponse

from graphmem.api.facade import AnyMemory, synchronous
from graphmem.api.memory import GraphMemory
from graphmem.api.offloading import off_loop
from graphmem.core.deadlines import in_daemon
from graphmem.core.errors import SetupError, Unavailable
from graphmem.kinds.keys.records import Key
from graphmem.mcp.keys import Keys
from graphmem.mcp.server import Access, build_server
from graphmem.store.checks import several

LOOPBACK = "127.0.0.1"


class _KeyToken(AccessToken):
    key: Key


class _KeyVerifier:
    def __init__(self, keys: Keys) -> None:
        self._keys = keys

    async def verify_token(self, token: str) -> AccessToken | None:
        try:
            key = await off_loop(self._keys.check, token.strip())
        except Unavailable as error:
            raise AuthenticationError from error
        return (
            None
            if key is None or key.user_id is None
            else _KeyToken(token=token, client_id=key.id, scopes=[], key=key)
        )


class _Opening:
    """Opens the memory in the background, and again for the next call if that has failed."""

    def __init__(self, open: Callable[[], GraphMemory]) -> None:
        self._open = open
        self._opening = in_daemon(open)
        self._lock = threading.Lock()

    def __call__(self) -> GraphMemory:
        with self._lock:
            if self._opening.done() and self._opening.exception():
                self._opening = in_daemon(self._open)
        return self._opening.result()


def serve_stdio(
    memory: AnyMemory | Callable[[], GraphMemory],
    user_id: str,
    *,
    project: str | None = None,
    shared: Iterable[str] = (),
    writable: Iterable[str] = (),
) -> None:
    """Serves one user, or one project of theirs, until standard input ends.

    Given a function that opens the memory, or an `AsyncGraphMemory`, it answers at once and only calls wait.
    """
    access = Access(user_id, project, tuple(several(shared)), tuple(several(writable)))
    if isinstance(memory, GraphMemory):
        access.scope(memory)
    opened = _Opening(memory) if callable(memory) else partial(synchronous, memory)
    server = build_server(opened, lambda _: access)

    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    asyncio.run(serve())


def http_app(memory: AnyMemory, *, host: str = LOOPBACK) -> Starlette:
    """An ASGI app that serves /mcp. With a loopback `host`, it refuses other Host and Origin headers."""

    def access_of(context: ServerRequestContext[Any]) -> Access:
        assert context.request is not None
        key = context.request.user.access_token.key
        return Access(key.user_id, key.project, key.shared, key.writable, key.read_only)

    verifier = _KeyVerifier(Keys(memory))
    # With no sessions, each request is judged by its own key, and any process can answer it.
    app = build_server(lambda: synchronous(memory), access_of).streamable_http_app(
        stateless_http=True, json_response=True, host=host, token_verifier=verifier
    )
    app.add_middleware(
        AuthenticationMiddleware,
        backend=BearerAuthBackend(verifier),
        on_error=lambda *_: JSONResponse({"error": "The database cannot be reached. Try again later."}, 503),
    )
    return app


def serve_http(
    memory: AnyMemory, *, port: int, host: str = LOOPBACK, on_listening: Callable[[str], object] | None = None
) -> None:
    """Serves until it is interrupted. Port 0 picks a free one, and `on_listening` is given the URL."""
    with listening(host, port) as (listener, url):
        if on_listening:
            on_listening(f"{url}/mcp")
        config = uvicorn.Config(
            http_app(memory, host=host), log_level="warning", timeout_graceful_shutdown=10
        )
        uvicorn.Server(config).run([listener])


@contextmanager
def listening(host: str, port: int) -> Iterator[tuple[socket.socket, str]]:
    is_ipv6 = ":" in host
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET)
    except OSError as error:
        raise SetupError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another host or port."
        ) from None
    # Accepted connections inherit this. Without it, an answer in two parts waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with listener:
        yield listener, f"http://{f'[{host}]' if is_ipv6 else host}:{listener.getsockname()[1]}"
