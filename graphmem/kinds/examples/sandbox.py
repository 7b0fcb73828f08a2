"""Running Cypher that a model wrote, on the caller's own database. Read mode alone is no sandbox."""

import re
from itertools import islice
from typing import Any

import neo4j
from neo4j.exceptions import DriverError, Neo4jError

from graphmem.core.errors import QueryError
from graphmem.db.cypher_text import tokens
from graphmem.db.database import Database, Tx, explained
from graphmem.db.read_only import operators
from graphmem.db.values import plain
from graphmem.kinds.examples.confinement import Unconfinable, confined, has_open_paths

_BEYOND_THE_GRAPH = re.compile(r"LoadCSV|Show|Terminate|ProcedureCall|Transaction")
_INDEX_SEARCH = re.compile(r"db\.index\.(?:fulltext|vector)\.query(?:Nodes|Relationships)\(")
_BUILT_IN_NAMESPACES = {
    "date",
    "datetime",
    "localdatetime",
    "time",
    "localtime",
    "duration",
    "point",
    "vector",
    "coll",
}


def schema_of(tx: Tx) -> str:
    """Without graphmem's own nodes."""
    properties = [f"{row['type']} {{{', '.join(row['names'])}}}" for row in tx.run("examples.properties")]
    return "\n".join([*properties, *tx.column("examples.patterns")])


def run_generated(database: Database, query: str, timeout: float, most_rows: int) -> list[dict[str, Any]]:
    """The first rows, once the query's words and plan show that it only reads the caller's graph."""
    try:
        _check_words(query)
        return _first_rows(
            database, database.read(lambda tx: _beside_memories(tx, query)), timeout, most_rows
        )
    except QueryError as error:
        raise QueryError(f"{error} The LLM wrote: {' '.join(query.split()):.300}") from error


def _beside_memories(tx: Tx, query: str) -> str:
    if not tx.value("examples.holds_memories"):
        return query
    if has_open_paths(query) and tx.value("examples.links_to_memories"):
        raise _refused("follow a path of any length in a graph that is linked to memories")
    try:
        return confined(query, set(tx.column("examples.functions")))
    except Unconfinable as error:
        raise _refused(str(error)) from None


def _first_rows(database: Database, query: str, timeout: float, most_rows: int) -> list[dict[str, Any]]:
    # A session of its own, which fetches no more rows than are wanted.
    opening = database.session(
        neo4j.READ_ACCESS,
        fetch_size=most_rows,
        notifications_min_severity="OFF",
        left=timeout + database.timeout,
    )
    try:
        with opening as session:
            transaction = session.begin_transaction(timeout=timeout)
            _check_plan(transaction.run(f"EXPLAIN {query}").consume())
            result = transaction.run(query)
            keys = result.keys()
            rows = [dict(zip(keys, map(plain, row), strict=True)) for row in islice(result, most_rows)]
            transaction.rollback()
            return rows
    except (Neo4jError, DriverError) as error:
        raise explained(error, database.connection.address) from error


def _check_plan(summary: neo4j.ResultSummary) -> None:
    if summary.query_type != "r" or not summary.plan:
        raise _refused("write, or administer the server")
    for operator in operators(summary.plan):
        name, details = (
            operator["operatorType"].partition("@")[0],
            operator.get("args", {}).get("Details", ""),
        )
        if _BEYOND_THE_GRAPH.match(name) and not (name == "ProcedureCall" and _INDEX_SEARCH.match(details)):
            raise _refused(f"reach beyond the graph ({name})")


def _check_words(query: str) -> None:
    """Neither a switch of database nor a plugin's function has an operator."""
    # The server decodes these before it reads words and quotes.
    if "\\u" in query:
        raise _refused("hide words in Unicode escapes")
    words = ["", *tokens(query), ""]
    for place, word in enumerate(words[1:-1], 1):
        before, after = words[place - 1], words[place + 1]
        if word.upper() == "USE" and before not in (".", ":") and after != ":":
            raise _refused("switch to another database")
        if after == "(" and before == "." and (word[0].isidentifier() or word.startswith("`")):
            start = place
            while start > 2 and words[start - 1] == ".":
                start -= 2
            is_procedure = words[start - 1].upper() == "CALL"
            if not is_procedure and words[start].lower() not in _BUILT_IN_NAMESPACES:
                raise _refused(f"call a plugin's function ({''.join(words[start : place + 1]):.60})")
        elif after == "(" and word.startswith("`") and "." in word:
            raise _refused(f"call a plugin's function ({word:.60})")


def _refused(what: str) -> QueryError:
    return QueryError(
        f"The query would {what}, and only reads of the graph are allowed. Rephrase the question."
    )
