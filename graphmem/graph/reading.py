"""Running a caller's own Cypher, read-only."""

from collections.abc import Mapping
from typing import Any

import neo4j

from graphmem.graph.database import Database
from graphmem.graph.values import plain
from graphmem.model.errors import InvalidInput, QueryError


def read_only(
    database: Database, query: str, parameters: Mapping[str, Any], timeout: float | None
) -> list[dict[str, Any]]:
    def run(session: neo4j.Session) -> list[dict[str, Any]]:
        try:
            with session.begin_transaction(timeout=timeout) as transaction:
                result = transaction.run(query, dict(parameters))
                keys = result.keys()
                return [dict(zip(keys, map(plain, row), strict=True)) for row in result]
        except (TypeError, ValueError, OverflowError) as error:
            raise InvalidInput(f"A query parameter cannot be sent to Neo4j: {error}") from None

    if query.split()[0].upper() not in ("EXPLAIN", "PROFILE"):
        _refuse_administration(database, query)
    return database.in_session(neo4j.READ_ACCESS, run)


def _refuse_administration(database: Database, query: str) -> None:
    """Read mode stops writes to the graph, but not commands that change users or end transactions."""
    try:
        summary = database.read(lambda tx: tx.runner.run(f"EXPLAIN {query}").consume())
    except QueryError as error:
        # It cannot run either, and its own error gives the position without our prefix.
        if getattr(error.__cause__, "code", "").endswith("SyntaxError"):
            return
        raise
    if summary.query_type != "r" or "TerminateTransactions" in str(summary.plan):
        raise QueryError("This query would write or administer the server, and only reads are allowed here.")
