"""What a request passes before its body is read: the key, and the limits on rate and size."""

import math
import time

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from graphmem.api.offloading import off_loop
from graphmem.core.deadlines import deadline
from graphmem.core.errors import GraphMemError
from graphmem.mcp import Keys
from graphmem.server.problems import Problem

MOST_JSON_BYTES = 10 * 1024 * 1024
MOST_UPLOAD_BYTES = 1024 * 1024 * 1024
_GUARDED = ("/v1/", "/mcp", "/metrics")
_KEY_SECONDS = 30


class Gate:
    def __init__(self, app: ASGIApp, keys: Keys, rate_limit: int) -> None:
        self._app, self._keys = app, keys
        self._rate = RateLimitItemPerMinute(rate_limit)
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"].startswith(_GUARDED):
            # Routing by the raw path lets an id hold a slash.
            scope["path"] = scope["raw_path"].partition(b"?")[0].decode("latin-1")
            try:
                await self._admit(scope)
            except HTTPException as error:
                return await Problem.of(error.status_code, error.detail).response(error.headers)(
                    scope, receive, send
                )
            except GraphMemError as error:
                return await Problem.from_error(error).response()(scope, receive, send)
            receive = _counted(receive, _most_bytes(scope))
        return await self._app(scope, receive, send)

    async def _admit(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not secret.strip():
            raise HTTPException(401, "This needs a key. Send it as `Authorization: Bearer KEY`.")
        _check_size(int(headers.get("content-length", 0)), _most_bytes(scope))
        self._count(str(hash(secret.strip())))
        with deadline(_KEY_SECONDS):
            key = await off_loop(self._keys.check, secret.strip())
        if key is None:
            self._count(f"guesses of {(scope.get('client') or [None])[0]}")
            raise HTTPException(
                401, "The key is unknown, revoked or expired. `graphmem keys create` makes one."
            )
        scope.setdefault("state", {})["key"] = key

    def _count(self, caller: str) -> None:
        if not self._limiter.hit(self._rate, caller):
            wait = max(
                math.ceil(self._limiter.get_window_stats(self._rate, caller).reset_time - time.time()), 1
            )
            detail = f"A key may make {self._rate.amount:,} requests a minute. Try again in {wait} s."
            raise HTTPException(429, detail, {"Retry-After": str(wait)})


def _most_bytes(scope: Scope) -> int:
    return MOST_UPLOAD_BYTES if scope["path"].endswith(("/import", "/documents/upload")) else MOST_JSON_BYTES


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise HTTPException(413, f"The body is over the limit of {most:,} bytes. Send it in parts.")


def _counted(receive: Receive, most: int) -> Receive:
    """A body may come in chunks, with no length ahead."""
    size = 0

    async def counting() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        _check_size(size, most)
        return message

    return counting
