"""The Neo4j server that graphmem runs for a local store, shared by every process that opens the store."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from filelock import Timeout

from graphmem.core.errors import InvalidInput, SetupError
from graphmem.local import ports, processes, startup
from graphmem.local.files import write_private
from graphmem.local.home import HOST, USERNAME, Connection, Home
from graphmem.local.runtime import NEO4J_VERSION, RELEASES, Runtime

__all__ = ["NEO4J_VERSION", "Endpoint", "LocalServer", "ServerStatus"]

DEFAULT_LINGER = 600.0


@dataclass(frozen=True)
class Endpoint:
    uri: str
    username: str
    password: str = field(repr=False)


@dataclass(frozen=True)
class ServerStatus:
    """`uri`, `username`, `password`, `password_file` and `log_file` are None if the folder holds no store."""

    path: Path
    version: str
    running: bool = False
    pid: int | None = None
    kept: bool = False
    clients: int = 0
    uri: str | None = None
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    password_file: Path | None = None
    log_file: Path | None = None
    answers: bool = field(default=False, kw_only=True)
    """False for one that runs, but is starting or frozen."""


class LocalServer:
    """The server of the store in the folder `path`.

    It stops `linger` seconds after its last client has detached or died; the latest client to attach or
    detach sets that time. `version` is the release to start: a server that already runs is used as it is.
    """

    def __init__(self, path: Path, *, version: str = NEO4J_VERSION, linger: float | None = None) -> None:
        if version not in RELEASES:
            raise InvalidInput(f"graphmem cannot run Neo4j {version!r}. Use {' or '.join(RELEASES)}.")
        try:
            self.path = Path(path).expanduser().resolve()
        except (OSError, ValueError, RuntimeError) as error:
            raise InvalidInput(f"{str(path)!r} is not a usable path: {error}. Name a folder.") from error
        self.version = version
        self.linger = _linger(linger)
        self._home = Home(self.path)
        # By process id, so that a forked child neither rides on its parent's registration nor removes it.
        self._registrations: dict[int, Path] = {}

    def attach(self, *, patience: float = startup.START_SECONDS) -> Endpoint:
        """Become a client, starting the server if it is not up. Call it again after a lost connection.

        `patience` is how many seconds a server that is running gets to answer.
        """
        with self._running(patience) as endpoint:
            self._registrations.setdefault(os.getpid(), self._home.clients / processes.client_name()).touch()
            return endpoint

    def detach(self) -> None:
        """Stop being a client."""
        registration = self._registrations.pop(os.getpid(), None)
        if registration is None:
            return
        # The folder may have been deleted, and whoever holds the lock sees to the supervisor.
        with suppress(OSError, Timeout, SetupError):
            registration.unlink()
            write_private(self._home.linger_file, str(self.linger))
            with self._home.control_lock().acquire(blocking=False):
                startup.ensure_supervised(self._home)

    def start(self) -> Endpoint:
        """Start the server if it is not up, and keep it up until `stop`."""
        with self._running() as endpoint:
            self._home.keep_flag.touch()
            return endpoint

    def stop(self) -> None:
        """Stop the server and wait until it is gone. A client that still needs it will start it again."""
        with self._usable_folder():
            if self._home.run.is_dir():
                with self._home.control_lock():
                    self._home.keep_flag.unlink(missing_ok=True)
                    startup.shut_down(self._home)

    def status(self) -> ServerStatus:
        """Report on the server without starting or creating anything."""
        with self._usable_folder():
            connection = self._home.connection()
            if connection is None:
                return ServerStatus(self.path, self.version)
            neo4j = processes.find(self._home, "neo4j")
            endpoint = _endpoint(connection)
            return ServerStatus(
                path=self.path,
                version=connection.version,
                running=neo4j is not None,
                pid=neo4j.pid if neo4j else None,
                kept=neo4j is not None and self._home.keep_flag.exists(),
                clients=sum(map(processes.client_is_alive, self._home.clients.glob("*"))),
                uri=endpoint.uri,
                username=endpoint.username,
                password=endpoint.password,
                password_file=self._home.connection_file,
                log_file=self._home.log,
                answers=neo4j is not None and ports.speaks_bolt(connection.port),
            )

    @contextmanager
    def _running(self, patience: float = startup.START_SECONDS) -> Iterator[Endpoint]:
        """Inside, the server is up and the supervisor cannot stop it."""
        with self._usable_folder() as nearest:
            if not os.access(nearest, os.W_OK | os.X_OK):
                raise PermissionError(f"{nearest} is not writable")
            if not self._home.folder.exists():
                Runtime(self.version)  # Fetch first, so that a failed download leaves no store behind.
            self._home.create()
            with self._home.control_lock():
                write_private(self._home.linger_file, str(self.linger))
                yield _endpoint(startup.ensure_running(self._home, self.version, patience))

    @contextmanager
    def _usable_folder(self) -> Iterator[Path]:
        """Yield the server's folder or its nearest existing parent, and put file errors into words."""
        try:
            nearest = next(path for path in (self._home.folder, *self._home.folder.parents) if path.exists())
            if not nearest.is_dir():
                raise InvalidInput(
                    f"{nearest} is a file, and a local store needs a folder. Use another path."
                )
            yield nearest
        except OSError as error:
            raise SetupError(
                f"Cannot keep a store in {self.path}: {error}. Use a writable folder with free space."
            ) from error


def _endpoint(connection: Connection) -> Endpoint:
    return Endpoint(f"bolt://{HOST}:{connection.port}", USERNAME, connection.password)


def _linger(given: float | None) -> float:
    value = given if given is not None else os.environ.get("GRAPHMEM_LINGER") or DEFAULT_LINGER
    with suppress(TypeError, ValueError):
        if 0 <= float(value) < math.inf:
            return float(value)
    name = "GRAPHMEM_LINGER" if given is None else "linger"
    raise InvalidInput(f"{name} is {value!r}. Give a number of seconds, 0 or more.")
