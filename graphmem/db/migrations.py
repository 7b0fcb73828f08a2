"""Bringing a database's schema up to this release."""

import re
from functools import cache
from importlib.resources import files

from graphmem.core.errors import IncompatibleStore
from graphmem.db.database import Database, patiently

OLDEST_SERVER = (5, 26)
FILTERED_SEARCH_SINCE = (2026, 8)


@cache
def migrations() -> dict[int, list[str]]:
    """Each migration's statements by its number. Every statement can be run twice, and by two at once."""
    found = {}
    for file in files("graphmem_schema").iterdir():
        if number := re.fullmatch(r"(\d+)_\w+\.cypher", file.name):
            script = re.sub(r"^//.*\n", "", file.read_text("utf-8"), flags=re.MULTILINE)
            found[int(number[1])] = [part.strip() for part in script.split(";") if part.strip()]
    return dict(sorted(found.items()))


def has_filtered_search(database: Database) -> bool:
    """Aura calls itself 5.27 whatever it runs, which is always a current engine."""
    name = database.read(lambda tx: tx.value("store.server_version"))
    return _version(name) >= FILTERED_SEARCH_SINCE or name.endswith("-aura")


def server_version(database: Database) -> tuple[int, int]:
    return _version(database.read(lambda tx: tx.value("store.server_version")))


def _version(name: str) -> tuple[int, int]:
    major, minor = map(int, re.findall(r"\d+", name)[:2])
    if (major, minor) < OLDEST_SERVER:
        raise IncompatibleStore(
            f"The server is Neo4j {name}, and graphmem needs 5.26 or later. "
            "Upgrade it, or leave out uri and NEO4J_URI to use a local server."
        )
    return major, minor


def migrate(database: Database) -> None:
    current = database.read(lambda tx: tx.value("store.schema_version")) or 0
    if current > max(migrations()):
        raise IncompatibleStore(
            f"This store has schema version {current}, from a newer graphmem; this release knows "
            f"up to {max(migrations())}. Upgrade graphmem."
        )
    for number, steps in migrations().items():
        if number > current:
            _apply(database, number, steps)


@patiently()
def _apply(database: Database, number: int, steps: list[str]) -> None:
    def run(step: str) -> None:
        database.write(lambda tx: tx.runner.run(step).consume())

    for step in steps:
        run(step)
    await_indexes(database)
    database.write(lambda tx: tx.run("store.record_schema_version", version=number))


@patiently()
def await_indexes(database: Database) -> None:
    database.read(lambda tx: tx.run("store.await_indexes", names=tx.column("store.index_names")))
