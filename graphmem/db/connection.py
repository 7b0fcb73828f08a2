"""Choosing the server: the caller's driver, an address, or the managed local one."""

import math
import os
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from neo4j import Driver, GraphDatabase, Session
from neo4j.exceptions import ConfigurationError

from graphmem.core.deadlines import seconds_left
from graphmem.core.errors import InvalidInput
from graphmem.core.forks import per_process
from graphmem.db.pooling import guarded_session, renew_after_fork
from graphmem.local.folders import default_store
from graphmem.local.server import Endpoint, LocalServer

_CONNECT_SECONDS = 10


class Connection:
    """A driver, and the address to name in errors."""

    server: LocalServer | None = None

    def __init__(self, driver: Driver, address: str, *, owned: bool) -> None:
        self.driver = driver
        self.address = address
        self._owned = owned
        renew_after_fork(driver)

    def session(self, **options: Any) -> AbstractContextManager[Session]:
        return guarded_session(self.driver, **options)

    def revive(self) -> None:
        """Called when the server does not answer."""

    def close(self, *, stop_server: bool) -> None:
        if self._owned:
            self.driver.close()
        if self.server:
            self.server.detach()
            if stop_server:
                self.server.stop()


class LocalConnection(Connection):
    server: LocalServer

    def __init__(self, path: Path, timeout: float) -> None:
        self.server = LocalServer(path)
        self._timeout = timeout
        self._endpoint = self._attached
        super().__init__(local_driver(self._endpoint), self._endpoint.uri, owned=True)

    @per_process
    def _attached(self) -> Endpoint:
        return self.server.attach(patience=min(self._timeout, seconds_left()))

    def session(self, **options: Any) -> AbstractContextManager[Session]:
        # A forked child becomes a client of its own, so that the server outlives its parent.
        _ = self._attached
        return super().session(**options)

    def revive(self) -> None:
        endpoint = self.server.attach(patience=min(self._timeout, seconds_left()))
        if endpoint != self._endpoint:
            stale, self.driver = self.driver, local_driver(endpoint)
            self._endpoint, self.address = endpoint, endpoint.uri
            renew_after_fork(self.driver)
            stale.close()


def connect(
    uri: str | None, auth: Any, driver: Driver | None, path: str | Path | None, timeout: float = math.inf
) -> Connection:
    if sum(choice is not None for choice in (uri, driver, path)) > 1:
        raise InvalidInput("uri, driver and path each choose a server. Pass only one of them.")
    if driver is None and path is None:
        uri = uri or os.environ.get("NEO4J_URI")
    if uri:
        return Connection(_driver(uri, auth or _auth_from_environment()), uri, owned=True)
    if auth is not None:
        raise InvalidInput("auth belongs to a server's address. Pass uri too, or leave auth out.")
    if driver is not None:
        return Connection(driver, "the given driver's address", owned=False)
    return LocalConnection(default_store() if path is None else Path(path).expanduser(), timeout)


def _auth_from_environment() -> tuple[str, str] | None:
    password = os.environ.get("NEO4J_PASSWORD")
    return None if password is None else (os.environ.get("NEO4J_USERNAME") or "neo4j", password)


def local_driver(endpoint: Endpoint) -> Driver:
    return _driver(endpoint.uri, (endpoint.username, endpoint.password))


def _driver(uri: str, auth: Any) -> Driver:
    try:
        return GraphDatabase.driver(
            uri, auth=auth, telemetry_disabled=True, connection_timeout=_CONNECT_SECONDS
        )
    except (ConfigurationError, ValueError) as error:
        raise InvalidInput(
            f"The Neo4j address cannot be used: {error}. Give one such as neo4j://localhost:7687."
        ) from None
