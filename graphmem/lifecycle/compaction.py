"""Purging deleted text. Neo4j keeps it in its files, logs and indexes, so the live nodes move to new ones."""

from collections.abc import Iterator
from datetime import UTC
from itertools import islice
from pathlib import Path
from typing import Any

from neo4j import Record, Session
from neo4j.exceptions import DriverError, Neo4jError
from neo4j.time import DateTime

from graphmem.core.errors import SetupError
from graphmem.db.connection import local_driver
from graphmem.db.database import Tx
from graphmem.db.statements import statement
from graphmem.local.rebuilding import rebuilding

_BATCH = 500


def compact(path: Path) -> tuple[int, int]:
    """Returns the numbers of nodes and relationships that were kept."""
    try:
        with (
            rebuilding(path) as (old, new),
            local_driver(old) as old_driver,
            local_driver(new) as new_driver,
            old_driver.session(fetch_size=_BATCH, notifications_min_severity="OFF") as source,
            new_driver.session(notifications_min_severity="OFF") as target,
        ):
            return _copy(source, target)
    except (Neo4jError, DriverError) as error:
        raise SetupError(f"Could not rebuild {path}, which is unchanged: {error}. Try again.") from error


def _copy(source: Session, target: Session) -> tuple[int, int]:
    reader, writer = Tx(source), Tx(target)
    new_ids: dict[str, str] = {}
    for rows in _streamed(source, "compaction.nodes"):
        created = writer.run("compaction.create_nodes", nodes=[_node(**row) for row in rows])
        new_ids |= {row["old"]: row["new"] for row in created}
    for rows in _streamed(source, "compaction.links"):
        writer.run("compaction.create_links", links=[_link(new_ids, **row) for row in rows])
    # Cypher 5 cannot describe a vector index with filters, and Neo4j 5 speaks nothing else.
    current = [] if reader.value("store.server_version").startswith("5.") else ["current"]
    for creation in [
        *reader.column("compaction.schema", current),
        *reader.column("compaction.indexes", current),
    ]:
        target.run(f"CYPHER 25 {creation}" if current else creation).consume()
    writer.run("compaction.await_indexes")
    [size] = writer.run("compaction.size")
    if [size] != reader.run("compaction.size"):
        raise SetupError("The copy is incomplete, so the store was left unchanged. Try again.")
    return size["nodes"], size["links"]


def _streamed(session: Session, name: str) -> Iterator[list[Record]]:
    result = iter(session.run(statement(name)))
    while rows := list(islice(result, _BATCH)):
        yield rows


def _node(id: str, labels: list[str], properties: dict[str, Any]) -> dict[str, Any]:
    # Sent as a plain list, a vector would take twice the space.
    vector = properties.pop("embedding", None) if "GraphMemChunk" in labels else None
    return {"id": id, "labels": labels, "properties": _as_read(properties), "embedding": vector}


def _link(ids: dict[str, str], start: str, end: str, type: str, properties: dict[str, Any]) -> dict[str, Any]:
    return {"start": ids[start], "end": ids[end], "type": type, "properties": _as_read(properties)}


def _as_read(properties: dict[str, Any]) -> dict[str, Any]:
    """The driver would write the offset Z back as the zone UTC, which Neo4j holds to be another value."""
    return {
        key: value.replace(tzinfo=UTC) if isinstance(value, DateTime) and value.tzname() == "UTC" else value
        for key, value in properties.items()
    }
