"""A database written by neo4j-agent-memory. It is only read."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from neo4j import READ_ACCESS, Driver, basic_auth
from neo4j.exceptions import DriverError, Neo4jError

from graphmem.core.errors import Unavailable
from graphmem.db.connection import connect
from graphmem.db.statements import statement
from graphmem.db.values import plain
from graphmem.importers.fields import turns_of
from graphmem.importers.items import Call, Item, Skip, Statement, Turn, attempt
from graphmem.importers.timestamps import Timestamps


def read_agent_memory(
    source: str | Driver, auth: Any, database: str | None, times: Timestamps
) -> Iterator[Item]:
    # With no auth of its own, `connect` would send the store's password to this other server.
    connection = (
        connect(source, auth or basic_auth("", ""), None, None)
        if isinstance(source, str)
        else connect(None, None, source, None)
    )
    try:
        with connection.session(
            database=database, default_access_mode=READ_ACCESS, notifications_min_severity="OFF"
        ) as session:
            for name, read in _READERS.items():
                for row in session.run(statement(f"agent_memory.{name}")):
                    node = plain(dict(row))
                    yield from attempt(f"{name} {node['id']}", read, node, times)
    except (DriverError, Neo4jError, ValueError) as error:
        raise Unavailable(
            f"Cannot read the source at {connection.address}: {' '.join(str(error).split()):.200}. "
            "Check its address and database, and GRAPHMEM_SOURCE_PASSWORD (source_auth=)."
        ) from error
    finally:
        connection.close(stop_server=False)


def _message(where: str, node: dict[str, Any], times: Timestamps) -> Iterator[Item]:
    return turns_of(where, node | {"rest": {"title": node["title"]} if node["title"] else {}}, times)


def _statement(where: str, node: dict[str, Any], times: Timestamps) -> Iterator[Item]:
    start, end, made = (times.read(node[key], where) for key in ("valid_from", "valid_until", "created_at"))
    if start is None and not (made and end and end <= made):
        start = made
    yield Statement(where, node["subject"], node["predicate"], node["object"], start, end, node["user"])


def _entity(where: str, node: dict[str, Any], times: Timestamps) -> Iterator[Item]:
    if node["description"]:
        text = f"{node['name']}: {node['description']}"
        yield Turn(where, text, at=times.read(node["at"], where), id=node["id"], is_note=True)
    else:
        yield Skip(where, "bare entity (entities are read from the messages again)")


def _trace(where: str, node: dict[str, Any], times: Timestamps) -> Iterator[Item]:
    verdict = {True: " (worked)", False: " (failed)"}.get(node["success"], "")
    parts = [("Task", node["task"])]
    parts += [
        (key.title(), step[key]) for step in node["steps"] for key in ("thought", "action", "observation")
    ]
    parts.append((f"Outcome{verdict}", node["outcome"]))
    yield Turn(
        where,
        "\n".join(f"{title}: {text}" for title, text in parts if text),
        "assistant",
        at=times.read(node["at"], where),
        id=node["id"],
        is_note=True,
        user=node["user"],
        metadata={"reasoning_trace": True, "session_id": node["session"]},
    )


def _tool_call(where: str, node: dict[str, Any], times: Timestamps) -> Iterator[Item]:
    result = node["result"]
    with suppress(TypeError, ValueError):
        result = json.loads(result)
    arguments = {
        "tool": node["tool"],
        "args": json.loads(node["arguments"] or "{}"),
        "result": result,
        "error": node["error"] or (None if node["status"] in (None, "success") else node["status"]),
        "call_id": node["id"],
        "at": times.read(node["at"], where),
        "session": node["session"],
    }
    yield Call(where, arguments, node["user"])


_READERS = {
    "message": _message,
    "entity": _entity,
    "trace": _trace,
    "preference": _statement,
    "fact": _statement,
    "relation": _statement,
    "tool_call": _tool_call,
}
