"""Keeping one caller from reading another's reply on a pooled connection, or from waiting on it for ever.

The driver has no public call for any of this, so this is the one file that knows its private names.
They move between its minor versions, so pyproject.toml allows only those that the tests have passed with.
"""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any
from weakref import WeakSet

from neo4j import Driver, Session
from neo4j._codec.packstream import Structure
from neo4j._deadline import Deadline
from neo4j._exceptions import SocketDeadlineExceededError
from neo4j.exceptions import ConnectionAcquisitionTimeoutError, DriverError, Neo4jError

from graphmem.core.errors import GraphMemError
from graphmem.core.forks import at_fork

_deadline: Any = Deadline
_structure: Any = Structure
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_drivers: WeakSet[Driver] = WeakSet()
_bookmark_managers: WeakSet[Any] = WeakSet()


class _Loan:
    """Stands for the pool in one session, and keeps a connection until its replies are known to be read."""

    def __init__(self, pool: Any, silence: float, left: float) -> None:
        self._pool = pool
        self._silence = silence
        self._end = time.monotonic() + left
        self._held: list[Any] = []
        self._own_timeouts: tuple[float | None, float | None] = (None, None)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._pool, name)

    def acquire(self, *arguments: Any, **keywords: Any) -> Any:
        self.give_back()
        self._held.append(self._pool.acquire(*arguments, **keywords))
        self._held[-1].hydration_handler.dehydration_hooks.exact_types[datetime] = _packed
        socket = self._held[-1].socket
        self._own_timeouts = socket.get_read_timeout(), socket.get_write_timeout()
        timeouts = self._own_timeouts if self._silence == math.inf else (self._silence, self._silence)
        _limit(
            socket,
            *timeouts,
            None if self._end == math.inf else _deadline(max(self._end - time.monotonic(), 0)),
        )
        return self._held[-1]

    def release(self, *_connections: Any) -> None:
        """The driver calls this while it unwinds from an interruption too."""

    def give_back(self) -> None:
        while self._held:
            _limit(self._held[-1].socket, *self._own_timeouts, None)
            self._pool.release(self._held.pop())

    def kill(self) -> None:
        while self._held:
            self._pool.kill_and_release(self._held.pop())


def _packed(moment: datetime) -> Any:
    """Bolt's form of a time. The driver's packing is a third of a bulk write, and segfaults on ZoneInfo."""
    offset = moment.utcoffset()
    since = (moment.replace(tzinfo=UTC) if offset is None else moment) - _EPOCH
    clock = since.days * 86400 + since.seconds, since.microseconds * 1000
    if offset is None:
        return _structure(b"d", *clock)
    # As zoneinfo and pytz name a zone.
    if zone := getattr(moment.tzinfo, "key", None) or getattr(moment.tzinfo, "zone", None):
        return _structure(b"i", *clock, zone)
    return _structure(b"I", *clock, int(offset.total_seconds()))


def _limit(socket: Any, read: float | None, write: float | None, end: Deadline | None) -> None:
    socket.set_read_timeout(read)
    socket.set_write_timeout(write)
    socket.set_read_deadline(end)
    socket.set_write_deadline(end)


def is_silence(error: BaseException | None) -> bool:
    """Whether the server did not answer, as against refusing or dropping the connection."""
    kinds = TimeoutError, SocketDeadlineExceededError, ConnectionAcquisitionTimeoutError
    return error is not None and (isinstance(error, kinds) or is_silence(error.__cause__))


def renew_after_fork(driver: Driver) -> None:
    """In a forked child, the same driver object opens connections of its own."""
    _drivers.add(driver)


@contextmanager
def guarded_session(
    driver: Driver, *, silence: float = math.inf, left: float = math.inf, **options: Any
) -> Iterator[Session]:
    """Ctrl-C or a signal's timeout can strike between a request and its reply. That ends the connection.

    Use no `with` on its transactions, whose rollback would first wait for that reply.
    It waits `silence` seconds for any one reply, and `left` seconds in all.
    """
    if bookmarks := options.get("bookmark_manager"):
        _bookmark_managers.add(bookmarks)
    if (limit := min(silence, left)) < math.inf:
        options["connection_acquisition_timeout"] = max(limit, 0.001)
    session: Any = driver.session(**options)
    loan = session._pool = _Loan(session._pool, silence, left)
    try:
        try:
            yield session
        except (Neo4jError, DriverError, GraphMemError):
            session.close()
            loan.give_back()
            raise
        session.close()
        loan.give_back()
    finally:
        session._closed = True
        loan.kill()


def _leave_the_parents_connections() -> None:
    for manager in list(_bookmark_managers):
        manager._lock = threading.Lock()
    for driver in list(_drivers):
        pool: Any = driver._pool
        for connections in pool.connections.values():
            for connection in connections:
                # This process's handle goes first: from 6.3 on, `kill` would shut the parent's down with it.
                connection.socket._socket.close()
                connection.kill()
        pool.__init__(pool.opener, pool.pool_config, pool.workspace_config, pool.address)


at_fork(after_in_child=_leave_the_parents_connections)
