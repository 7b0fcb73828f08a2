"""An example that does not parse, or that writes, must teach no model."""

import re
from collections.abc import Collection

from graphmem.core.errors import QueryError
from graphmem.core.owners import Owner
from graphmem.db.cypher_text import tokens
from graphmem.db.read_only import NotARead, refuse_all_but_reads
from graphmem.registry.groups import Services
from graphmem.store import chunks
from graphmem.store.backend import Backend
from graphmem.store.owners import Locked

_OF_ANOTHER_SERVER = re.compile(
    r"Unknown function|no procedure with the name|no such (?:\w+ )*index", re.IGNORECASE
)
_WRITES = frozenset(
    "create merge set remove delete foreach load drop write mutate refactor periodic do".split()
)


def problem_in(backend: Backend, cypher: str) -> str:
    """Empty if there is none. This server only plans the query."""
    words = tokens(cypher)
    try:
        refuse_all_but_reads(backend.database, re.sub(r"(?i)^\s*explain\b", "", cypher), {})
    except NotARead:
        return "It writes."
    except QueryError as error:
        if not _OF_ANOTHER_SERVER.search(str(error)):
            return f"It does not parse. {error!s:.300}"
        # It is for a graph with a plugin, so only its words can tell.
        return "It may write." if _WRITES.intersection(word.lower() for word in words) else ""
    return ""


def vet(backend: Backend, owner: Owner, only: Collection[str] | None = None) -> None:
    """Those that were stored before schema 5."""
    rows = backend.read(lambda tx: tx.run("examples.unchecked", owner=owner.key, uids=only and list(only)))
    found = [{"uid": row["uid"], "problem": problem_in(backend, row["cypher"])} for row in rows]

    def write(locked: Locked) -> None:
        locked.tx.run("records.update", nodes=found)
        chunks.delete_of(locked, [each["uid"] for each in found if each["problem"]])

    if found:
        backend.write_existing(owner, write)


def backfill(services: Services, owner: Owner) -> None:
    vet(services.backend, owner)
