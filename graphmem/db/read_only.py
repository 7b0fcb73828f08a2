"""Running a caller's own Cypher, read-only."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import neo4j

from graphmem.core.deadlines import deadline
from graphmem.core.errors import InvalidInput, QueryError
from graphmem.db.cypher_text import Token, spans
from graphmem.db.database import Database, Tx, patiently
from graphmem.db.values import plain

POSITION = re.compile(r"\(line (\d+), column (\d+) \(offset: (\d+)\)\)")
_PREFIX = "EXPLAIN\n"
_ONLY_READS = "This query would write, administer the server or load a file, and only reads are allowed here."


class NotARead(QueryError):
    """A query was refused for what it would do."""


def read_only(
    database: Database, query: str, parameters: Mapping[str, Any], timeout: float | None
) -> list[dict[str, Any]]:
    def run(session: neo4j.Session) -> list[dict[str, Any]]:
        with sendable():
            result = session.begin_transaction(timeout=timeout).run(query, dict(parameters))
            keys = result.keys()
            return [dict(zip(keys, map(plain, row), strict=True)) for row in result]

    refuse_all_but_reads(database, query, parameters)
    with patiently(), deadline((timeout or math.inf) + database.timeout):
        return database.in_session(neo4j.READ_ACCESS, run)


@contextmanager
def sendable() -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError, OverflowError) as error:
        raise InvalidInput(f"The query or a parameter cannot be sent to Neo4j: {error}") from None


def refuse_all_but_reads(database: Database, query: str, parameters: Mapping[str, Any]) -> None:
    """Read mode stops writes to the graph, but not what changes users, ends transactions or opens URLs."""
    mode = _execution_mode(query)
    if mode and mode.text.upper() == "EXPLAIN":
        return
    bare = query[: mode.start] + " " * len(mode.text) + query[mode.end :] if mode else query

    def explain(tx: Tx) -> neo4j.ResultSummary:
        with sendable():
            return tx.runner.run(_PREFIX + bare, dict(parameters)).consume()

    try:
        summary = database.read(explain)
    except QueryError as error:
        if getattr(error.__cause__, "code", "").endswith("AccessMode"):
            raise NotARead(_ONLY_READS) from None
        raise QueryError(POSITION.sub(_without_prefix, str(error), count=1)) from error.__cause__
    names = [operator["operatorType"] for operator in operators(summary.plan)] if summary.plan else []
    if summary.query_type != "r" or any(name.startswith(("Terminate", "LoadCSV")) for name in names):
        raise NotARead(_ONLY_READS)


def text_before(position: re.Match[str], query: str) -> str:
    """The query up to a match of POSITION. The server counts in UTF-16 units."""
    return query.encode("utf-16-le", "replace")[: 2 * int(position[3])].decode("utf-16-le", "ignore")


def operators(plan: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    yield plan
    for child in plan.get("children", ()):
        yield from operators(child)


def _execution_mode(query: str) -> Token | None:
    """An EXPLAIN or PROFILE at the start, or after `CYPHER` and its version."""
    for token in spans(query):
        if token.text.upper() != "CYPHER" and not token.text.isdigit():
            return token if token.text.upper() in ("EXPLAIN", "PROFILE") else None
    return None


def _without_prefix(position: re.Match[str]) -> str:
    line, column, offset = map(int, position.groups())
    return f"(line {line - 1}, column {column} (offset: {offset - len(_PREFIX)}))"
