"""Which checks apply, in which order."""

import os
from collections.abc import Generator, Iterator, Mapping
from pathlib import Path
from typing import Any

from graphmem.cli.doctor.database import check_database
from graphmem.cli.doctor.findings import Finding, problem
from graphmem.cli.doctor.machine import check_folder, check_runtime
from graphmem.cli.doctor.models import check_models
from graphmem.core.errors import GraphMemError
from graphmem.db.connection import Connection, local_driver
from graphmem.db.database import Database, open_database
from graphmem.local.folders import cache_dir, default_store
from graphmem.local.runtime import NEO4J_VERSION, RELEASES
from graphmem.local.server import Endpoint, LocalServer

_TIMEOUT = 20.0


def examine(given: Mapping[str, Any]) -> Iterator[Finding]:
    yield check_folder("Cache", cache_dir(), "GRAPHMEM_CACHE")
    uri = given.get("uri") or (None if "path" in given else os.environ.get("NEO4J_URI"))
    settings = {}
    try:
        if uri:
            database = open_database(uri, None, given.get("database"), None, given.get("path"), _TIMEOUT)
            settings = yield from check_database(database)
        else:
            settings = yield from _local_store(given.get("path") or default_store())
    except GraphMemError as error:
        yield problem("Server", error)
    yield from check_models(settings, given)


def _local_store(path: Path) -> Generator[Finding, None, dict[str, Any]]:
    server = LocalServer(path)
    yield (folder := check_folder("Store", server.path, "GRAPHMEM_HOME or --path"))
    if folder.status == "problem" and not server.path.is_dir():
        return {}
    status = server.status()
    yield from check_runtime(
        status.version if status.running and status.version in RELEASES else NEO4J_VERSION
    )
    if not (status.running and status.uri and status.username and status.password):
        detail = "Not running, so the schema is not checked" if status.uri else "There is no store yet"
        yield Finding("Server", "note", detail, "It starts on first use, or now with `graphmem server start`")
        return {}
    if not status.answers:
        detail = f"Process {status.pid} runs, but does not answer"
        yield Finding("Server", "problem", detail, "Unless it is starting, run `graphmem server stop`")
        return {}
    # Not as a client of the store, which would start a dead server and prolong an idle one.
    driver = local_driver(Endpoint(status.uri, status.username, status.password))
    return (yield from check_database(Database(Connection(driver, status.uri, owned=True), None, _TIMEOUT)))
