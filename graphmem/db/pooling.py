"""Keeping one caller from reading another's reply on a pooled connection.

The driver has no public call for any of this, so this is the one file that knows its private names.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakSet

from neo4j import Driver, Session
from neo4j.exceptions import DriverError, Neo4jError

from graphmem.core.errors import GraphMemError
from graphmem.core.forks import at_fork

_drivers: WeakSet[Driver] = WeakSet()
_bookmark_managers: WeakSet[Any] = WeakSet()


class _Loan:
    """Stands for the pool in one session, and keeps a connection until its replies are known to be read."""

    def __init__(self, pool: Any) -> None:
        self._pool = pool
        self._held: list[Any] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self._pool, name)

    def acquire(self, *arguments: Any, **keywords: Any) -> Any:
        self.give_back()
        self._held.append(self._pool.acquire(*arguments, **keywords))
        return self._held[-1]

    def release(self, *_connections: Any) -> None:
        """The driver calls this while it unwinds from an interruption too."""

    def give_back(self) -> None:
        while self._held:
            self._pool.release(self._held.pop())

    def kill(self) -> None:
        while self._held:
            self._pool.kill_and_release(self._held.pop())


def renew_after_fork(driver: Driver) -> None:
    """In a forked child, the same driver object opens connections of its own."""
    _drivers.add(driver)


@contextmanager
def guarded_session(driver: Driver, **options: Any) -> Iterator[Session]:
    """Ctrl-C or a signal's timeout can strike between a request and its reply. That ends the connection.

    Use no `with` on its transactions, whose rollback would first wait for that reply.
    """
    if bookmarks := options.get("bookmark_manager"):
        _bookmark_managers.add(bookmarks)
    session: Any = driver.session(**options)
    loan = session._pool = _Loan(session._pool)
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
                # Unlike `close`, this sends nothing and leaves the parent's end open.
                connection.kill()
        pool.__init__(pool.opener, pool.pool_config, pool.workspace_config, pool.address)


at_fork(after_in_child=_leave_the_parents_connections)
