"""The server, and the schema in it."""

import re
from collections.abc import Generator
from contextlib import closing
from typing import Any

from graphmem.cli.doctor.findings import Finding, problem
from graphmem.core.errors import GraphMemError
from graphmem.db.database import Database
from graphmem.db.migrations import migrations, server_version

_CREATED = re.compile(r"CREATE .*?(graphmem_\w+)")
_OPEN_IT = "The next command that opens the memory, such as `graphmem stats`, sees to it"


def check_database(database: Database) -> Generator[Finding, None, dict[str, Any]]:
    """Returns the store's settings, or none if they cannot be read."""
    with closing(database):
        try:
            server_version(database)
            release = database.read(lambda tx: tx.value("store.server_version"))
            settings = database.read(lambda tx: tx.value("store.settings")) or {}
            states = {r["name"]: r["state"] for r in database.read(lambda tx: tx.run("store.index_states"))}
        except GraphMemError as error:
            yield problem("Server", error)
            return {}
    yield Finding("Server", "ok", f"Neo4j {release} at {database.connection.address}")
    yield from _schema(settings, states)
    return settings


def _schema(settings: dict[str, Any], states: dict[str, str]) -> list[Finding]:
    version, newest = settings.get("schema_version", 0), max(migrations())
    if version > newest:
        detail = f"Version {version} is from a newer graphmem; this one knows up to {newest}"
        return [Finding("Schema", "problem", detail, "Upgrade graphmem")]
    if version < newest:
        detail = f"Version {version} is behind {newest}" if version else "The database holds no store yet"
        return [Finding("Schema", "note", detail, _OPEN_IT)]
    # An index is made again once the store no longer records it as made.
    setting_of = {
        created[1]: "schema_version"
        for steps in migrations().values()
        for created in filter(None, map(_CREATED.match, steps))
    }
    if kind := settings.get("vector_index"):
        setting_of["graphmem_vectors" if kind == "filtered" else "graphmem_plain_vectors"] = "vector_index"
    findings = []
    for name, setting in setting_of.items():
        state = states.get(name, "MISSING")
        if state == "POPULATING":
            findings.append(Finding("Schema", "note", f"{name} is being built", "Wait for it to finish"))
        elif state != "ONLINE":
            drop = "" if state == "MISSING" else f"DROP INDEX {name}; "
            cypher = f"{drop}MATCH (s:GraphMem {{uid: 'store'}}) REMOVE s.{setting};"
            fix = f"In `graphmem console --write`, run `{cypher}` Then run `graphmem stats`"
            findings.append(Finding("Schema", "problem", f"The index {name} is {state.lower()}", fix))
    if "switching" in settings:
        findings.append(
            Finding("Schema", "note", "A change of embedder is under way", "Let `reembed` finish")
        )
    return findings or [Finding("Schema", "ok", f"Version {version}, with {len(setting_of)} indexes online")]
