"""Running named statements, with retries and with errors that name the fix."""

import math
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import neo4j
from neo4j.exceptions import (
    AuthError,
    DriverError,
    Neo4jError,
)

from graphmem.core.deadlines import seconds_left
from graphmem.core.errors import GraphMemError, QueryError, Unavailable
from graphmem.db.connection import Connection, connect
from graphmem.db.pooling import is_silence
from graphmem.db.retrying import LOST_CONNECTION, Retries, is_an_outage
from graphmem.db.statements import statement, with_one_plan

T = TypeVar("T")
DEFAULT_TIMEOUT = 60.0
_TIMED_OUT = ("TransactionTimedOut", "LockClientStopped")
_PATIENT = ContextVar("graphmem_patient", default=False)


class Query(NamedTuple):
    name: str
    parameters: dict[str, Any]
    options: Iterable[str] = ()


class Tx:
    """What a store function is given: a write transaction, or a session whose reads commit one by one."""

    def __init__(self, runner: neo4j.Session | neo4j.Transaction) -> None:
        self.runner = runner

    def run(self, name: str, options: Iterable[str] = (), /, **parameters: Any) -> list[dict[str, Any]]:
        """Each row by its columns' names."""
        return self._rows(statement(name, frozenset(options)), parameters)

    def column(self, name: str, options: Iterable[str] = (), /, **parameters: Any) -> list[Any]:
        """The first column."""
        return [next(iter(row.values())) for row in self.run(name, options, **parameters)]

    def value(self, name: str, options: Iterable[str] = (), /, **parameters: Any) -> Any:
        """That column of the first row, or None."""
        return next(iter(self.column(name, options, **parameters)), None)

    def together(self, queries: Mapping[str, Query]) -> dict[str, list[Any]]:
        """The column of each, in one round trip."""
        parts = []
        for key, query in queries.items():
            body = statement(query.name, frozenset(query.options)).partition("\n")[2]
            parts.append(f"COLLECT {{\n{body.replace('$', f'${key}_')}\n}} AS {key}")
        given = {
            f"{key}_{n}": value for key, query in queries.items() for n, value in query.parameters.items()
        }
        return self._rows(f"CYPHER 5\nRETURN {', '.join(parts)}", given)[0]

    def _rows(self, text: str, parameters: dict[str, Any]) -> list[dict[str, Any]]:
        result = self.runner.run(*with_one_plan(text, parameters))
        names = result.keys()
        return [dict(zip(names, row, strict=True)) for row in result]


class Database:
    """It waits out an outage for `timeout`, and replaces a connection that is silent for half of it."""

    def __init__(self, connection: Connection, name: str | None, timeout: float = DEFAULT_TIMEOUT) -> None:
        self.connection = connection
        self.name = name
        self.timeout = timeout
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        self._closed = self._has_worked = False
        self._under_way: set[Retries] = set()
        self._last_used = -math.inf

    def read(self, work: Callable[[Tx], T]) -> T:
        # Neo4j reads committed data afresh in each statement, so a transaction would only add round trips.
        return self.in_session(neo4j.READ_ACCESS, lambda session: work(Tx(session)))

    def read_latest(self, work: Callable[[Tx], T]) -> T:
        """From a cluster's leader. A follower may lack what another process has just written."""
        return self.in_session(neo4j.WRITE_ACCESS, lambda session: work(Tx(session)))

    def write(self, work: Callable[[Tx], T]) -> T:
        """`work` may run again after a commit that was not acknowledged, so make its ids beforehand."""

        def committed(session: neo4j.Session, timeout: float | None) -> T:
            transaction = session.begin_transaction(timeout=timeout)
            result = work(Tx(transaction))
            transaction.commit()
            return result

        # The server may never learn that a connection is dead, and its transaction would keep its locks.
        limit = self._silence() if self._silence() < math.inf else None
        try:
            return self.in_session(neo4j.WRITE_ACCESS, partial(committed, timeout=limit))
        except QueryError as error:
            if not any(each in (getattr(error.__cause__, "code", None) or "") for each in _TIMED_OUT):
                raise
        return self.in_session(neo4j.WRITE_ACCESS, partial(committed, timeout=None))

    def write_at_once(self, work: Callable[[Tx], T]) -> T:
        """For work that is a single statement, which then commits in one round trip."""
        return self.in_session(neo4j.WRITE_ACCESS, lambda session: work(Tx(session)))

    def ping(self) -> None:
        self.read(lambda tx: tx.run("console.ping"))

    def in_session(self, access: str, work: Callable[[neo4j.Session], T]) -> T:
        retries = Retries(self.timeout, has_worked=self._has_worked)
        self._under_way.add(retries)
        try:
            return self._retried(access, work, retries)
        finally:
            self._last_used = time.monotonic()
            self._under_way.remove(retries)

    def is_busy(self, seconds: float) -> bool:
        """Whether it is in use, or was in the last `seconds`."""
        return bool(self._under_way) or time.monotonic() - self._last_used < seconds

    def _retried(self, access: str, work: Callable[[neo4j.Session], T], retries: Retries) -> T:
        while True:
            if self._closed:
                raise GraphMemError("This GraphMemory is closed. Open a new one.")
            if seconds_left() <= 0:
                raise Unavailable("The deadline passed before Neo4j had answered. Allow more time.")
            limits = {"silence": max(min(self._silence(), retries.left()), 0.001), "left": seconds_left()}
            try:
                with self.session(
                    access, notifications_min_severity="OFF", fetch_size=-1, **limits
                ) as session:
                    result = work(session)
            except (Neo4jError, DriverError) as error:
                if isinstance(error, LOST_CONNECTION) and not (is_silence(error) or self._closed):
                    self.connection.revive()
                if (pause := retries.pause_after(error)) is None:
                    raise explained(error, self.connection.address) from error
                time.sleep(pause)
            else:
                self._has_worked = True
                return result

    def close(self, *, stop_server: bool = False) -> None:
        self._closed = True
        self.connection.close(stop_server=stop_server)

    def session(self, access: str, **options: Any) -> AbstractContextManager[neo4j.Session]:
        """One with no retries."""
        return self.connection.session(
            database=self.name, default_access_mode=access, bookmark_manager=self._bookmarks, **options
        )

    def _silence(self) -> float:
        return math.inf if _PATIENT.get() else self.timeout / 2


@contextmanager
def patiently() -> Iterator[None]:
    """For statements whose time grows with the whole store. Only a `deadline` limits them."""
    token = _PATIENT.set(True)
    try:
        yield
    finally:
        _PATIENT.reset(token)


def open_database(
    uri: str | None,
    auth: Any,
    name: str | None,
    driver: neo4j.Driver | None,
    path: str | Path | None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Database:
    connection = connect(uri, auth, driver, path, timeout)
    # NEO4J_DATABASE belongs with NEO4J_URI. A local store has one database.
    return Database(
        connection, name or (None if connection.server else os.environ.get("NEO4J_DATABASE") or None), timeout
    )


def explained(error: Neo4jError | DriverError, address: str) -> GraphMemError:
    code = getattr(error, "code", None) or ""
    detail = " ".join(str(getattr(error, "message", None) or error).split())
    if isinstance(error, AuthError) or code.endswith("AuthenticationRateLimit"):
        return Unavailable(
            f"Neo4j at {address} refused the user name or password. "
            "Pass auth=(user, password), or set NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    if is_silence(error):
        return Unavailable(
            f"Neo4j at {address} did not answer in time. Check that it is not frozen or overloaded, "
            "or allow more with timeout=."
        )
    if isinstance(error, DriverError) or is_an_outage(error):
        return Unavailable(
            f"Cannot reach Neo4j at {address}: {detail:.200}. Check that it is running and that uri or "
            "NEO4J_URI is right; with neither, graphmem starts a local server."
        )
    if code.endswith("DatabaseNotFound"):
        return Unavailable(f"{detail} Check the database argument or NEO4J_DATABASE.")
    if code.endswith("AccessMode"):
        return QueryError("This query would write, and only reads are allowed here.")
    if "TransactionTimedOut" in code:
        return QueryError("The query ran past its timeout. Narrow it, or pass a longer timeout.")
    return QueryError(f"Neo4j refused the statement: {detail}")
