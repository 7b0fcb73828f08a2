"""Running named statements, with retries and with errors that name the fix."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import neo4j
from neo4j.exceptions import (
    AuthError,
    DriverError,
    IncompleteCommit,
    Neo4jError,
    ServiceUnavailable,
    SessionExpired,
)
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_random_exponential

from graphmem.core.errors import GraphMemError, QueryError, Unavailable
from graphmem.db.connection import Connection, connect
from graphmem.db.statements import statement

T = TypeVar("T")
_LOST_CONNECTION = (ServiceUnavailable, SessionExpired, IncompleteCommit)
# Two processes that create one index at once get these, and the driver does not retry them.
# The last comes of waiting for a node that its holder then deleted.
_RACES = (
    "EquivalentSchemaRuleAlreadyExists",
    "IndexAlreadyExists",
    "ConstraintAlreadyExists",
    "EntityNotFound",
)
_ATTEMPTS = 12
_ATTEMPTS_TO_CONNECT = 4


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
        result = self.runner.run(text, parameters)
        names = result.keys()
        return [dict(zip(names, row, strict=True)) for row in result]


class Database:
    def __init__(self, connection: Connection, name: str | None) -> None:
        self.connection = connection
        self.name = name
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        self._closed = False

    def read(self, work: Callable[[Tx], T]) -> T:
        # Neo4j reads committed data afresh in each statement, so a transaction would only add round trips.
        return self.in_session(neo4j.READ_ACCESS, lambda session: work(Tx(session)))

    def write(self, work: Callable[[Tx], T]) -> T:
        """`work` may run again after a commit that was not acknowledged, so make its ids beforehand."""

        def committed(session: neo4j.Session) -> T:
            transaction = session.begin_transaction()
            result = work(Tx(transaction))
            transaction.commit()
            return result

        return self.in_session(neo4j.WRITE_ACCESS, committed)

    def write_at_once(self, work: Callable[[Tx], T]) -> T:
        """For work that is a single statement, which then commits in one round trip."""
        return self.in_session(neo4j.WRITE_ACCESS, lambda session: work(Tx(session)))

    def in_session(self, access: str, work: Callable[[neo4j.Session], T]) -> T:
        if self._closed:
            raise GraphMemError("This GraphMemory is closed. Open a new one.")
        lost_connections = 0

        def worth_retrying(error: BaseException) -> bool:
            nonlocal lost_connections
            if isinstance(error, _LOST_CONNECTION):
                lost_connections += 1
                self.connection.revive()
                return lost_connections < _ATTEMPTS_TO_CONNECT
            return isinstance(error, Neo4jError) and (
                error.is_retryable() or (error.code or "").endswith(_RACES)
            )

        retrying = Retrying(
            retry=retry_if_exception(worth_retrying),
            stop=stop_after_attempt(_ATTEMPTS),
            wait=wait_random_exponential(0.03, max=2),
            reraise=True,
        )
        try:
            return retrying(lambda: self._attempt(access, work))
        except (Neo4jError, DriverError) as error:
            raise explained(error, self.connection.address) from error

    def close(self, *, stop_server: bool = False) -> None:
        self._closed = True
        self.connection.close(stop_server=stop_server)

    def session(self, access: str, **options: Any) -> AbstractContextManager[neo4j.Session]:
        """One with no retries."""
        return self.connection.session(
            database=self.name, default_access_mode=access, bookmark_manager=self._bookmarks, **options
        )

    def _attempt(self, access: str, work: Callable[[neo4j.Session], T]) -> T:
        with self.session(access, notifications_min_severity="OFF", fetch_size=-1) as session:
            return work(session)


def open_database(
    uri: str | None, auth: Any, name: str | None, driver: neo4j.Driver | None, path: str | Path | None
) -> Database:
    connection = connect(uri, auth, driver, path)
    # NEO4J_DATABASE belongs with NEO4J_URI. A local store has one database.
    return Database(
        connection, name or (None if connection.server else os.environ.get("NEO4J_DATABASE") or None)
    )


def explained(error: Neo4jError | DriverError, address: str) -> GraphMemError:
    code = getattr(error, "code", None) or ""
    detail = " ".join(str(getattr(error, "message", None) or error).split())
    if isinstance(error, AuthError) or code.endswith("AuthenticationRateLimit"):
        return Unavailable(
            f"Neo4j at {address} refused the user name or password. "
            "Pass auth=(user, password), or set NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    if isinstance(error, DriverError) or code.endswith("DatabaseUnavailable"):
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
