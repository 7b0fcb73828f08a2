"""Running one statement so that Ctrl-C ends it on the server."""

import logging
import threading
import time
import uuid
from collections.abc import Mapping
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

import neo4j
from neo4j.exceptions import BrokenRecordError, DriverError, Neo4jError

from graphmem.core.errors import GraphMemError, QueryError
from graphmem.db.database import Database, explained
from graphmem.db.read_only import refuse_all_but_reads, sendable

_POLL_SECONDS = 0.1
# The console prints the server's warnings and a lost connection itself.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Cancelled(KeyboardInterrupt):
    """The server has ended the statement."""


@dataclass(frozen=True)
class Answer:
    columns: list[str]
    rows: list[list[Any]]
    has_more: bool
    summary: neo4j.ResultSummary
    seconds: float


class Execution:
    """The statement runs in a thread, so that this one is free to take the signal."""

    def __init__(self, database: Database, *, write: bool, timeout: float | None) -> None:
        self._database = database
        self._write = write
        self._timeout = timeout
        self._tag = uuid.uuid4().hex
        self._cancelled = threading.Event()
        self._answer: Future[Answer] = Future()

    def run(self, query: str, parameters: Mapping[str, Any], most_rows: int | None = None) -> Answer:
        def work() -> None:
            try:
                self._answer.set_result(self._fetch(query, parameters, most_rows))
            except BaseException as error:  # noqa: BLE001 - it is raised again in the waiting thread
                self._answer.set_exception(error)

        threading.Thread(target=work, daemon=True).start()
        try:
            while not self._is_done():
                pass
        except KeyboardInterrupt:
            self._cancel()
        return self._answer.result()

    def _is_done(self) -> bool:
        return bool(wait([self._answer], _POLL_SECONDS).done)

    def _cancel(self) -> None:
        """A write that committed before it could be ended is reported as done."""
        self._cancelled.set()
        # Asked again and again, since the transaction may not have begun yet.
        while not self._is_done():
            with suppress(GraphMemError):
                self._database.read(lambda tx: tx.run("console.terminate", tag=self._tag))
        if self._answer.exception() or not self._write:
            raise Cancelled

    def _fetch(self, query: str, parameters: Mapping[str, Any], most_rows: int | None) -> Answer:
        started = time.perf_counter()
        # Either one reconnects if need be. The statement itself is sent once, since it may be a write.
        if self._write:
            self._database.read(lambda tx: tx.run("console.ping"))
        else:
            refuse_all_but_reads(self._database, query, parameters)
        if self._cancelled.is_set():
            raise Cancelled
        access = neo4j.WRITE_ACCESS if self._write else neo4j.READ_ACCESS
        tagged = neo4j.Query(query, {"graphmem_console": self._tag}, self._timeout)
        try:
            with sendable(), self._database.session(access, notifications_min_severity="WARNING") as session:
                result = session.run(tagged, dict(parameters))
                columns, rows = list(result.keys()), [list(row) for row in islice(result, most_rows)]
                has_more = result.peek() is not None
                return Answer(columns, rows, has_more, result.consume(), time.perf_counter() - started)
        except BrokenRecordError as error:
            raise QueryError(
                f"Python cannot hold a value of the result: {error.__cause__}. Return it through toString()."
            ) from error
        except (Neo4jError, DriverError) as error:
            raise explained(error, self._database.connection.address) from error
