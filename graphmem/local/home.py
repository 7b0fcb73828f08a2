"""The managed server's files: one private folder inside the store's."""

import hashlib
import json
import os
import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path

from filelock import BaseFileLock, FileLock

from graphmem.core.errors import SetupError
from graphmem.local.files import write_private

HOST = "127.0.0.1"
USERNAME = "neo4j"


@dataclass(frozen=True)
class Connection:
    """What persists from one start to the next."""

    port: int
    password: str = field(repr=False)
    version: str


class Home:
    """Neo4j's home folder, with graphmem's own bookkeeping in `run`."""

    def __init__(self, store: Path) -> None:
        self.store = store
        self.folder = store / "graphmem-server"
        self.connection_file = self.folder / "connection.json"
        self.settings = self.folder / "conf" / "neo4j.conf"
        self.log = self.folder / "logs" / "server.log"
        self.data = self.folder / "data"
        self.databases = self.data / "databases"
        self.next_data = self.folder / "data.next"
        self.rebuild = self.folder / "rebuild"
        self.run = self.folder / "run"
        self.clients = self.run / "clients"
        self.command_file = self.run / "command.json"
        self.keep_flag = self.run / "keep"
        self.linger_file = self.run / "linger"

    def create(self) -> None:
        self.store.mkdir(parents=True, exist_ok=True)
        self.folder.mkdir(mode=0o700, exist_ok=True)
        for folder in (self.settings.parent, self.log.parent, self.clients):
            folder.mkdir(parents=True, exist_ok=True)
        # A store often sits inside a repository, and this folder holds a password.
        if not (ignore := self.folder / ".gitignore").exists():
            write_private(ignore, "*\n")

    def finish_swap(self) -> None:
        """Puts rebuilt files in place of the old ones and their logs. It can be interrupted and run again."""
        if self.next_data.exists():
            for stale in (self.data, self.log.parent):
                if stale.exists():
                    shutil.rmtree(stale)
            self.log.parent.mkdir()
            self.next_data.rename(self.data)

    def control_lock(self) -> BaseFileLock:
        """Held by whoever starts, joins or stops the server."""
        return FileLock(self.run / "control.lock", poll_interval=0.01)

    def marker(self) -> str:
        """An argument that marks this folder's processes, apart from those of a copy or a predecessor.

        Those processes work in the folder, so its inode is not reused while they live.
        """
        identity = os.fsencode(f"{self.folder.stat().st_ino}:{self.folder}")
        return f"-Dgraphmem.store={hashlib.sha256(identity).hexdigest()[:16]}"

    def connection(self) -> Connection | None:
        """The saved connection, or None if there is no store yet."""
        try:
            saved = json.loads(self.connection_file.read_bytes())
            connection = Connection(int(saved["port"]), str(saved["password"]), str(saved["version"]))
            if not 0 < connection.port < 65536:
                raise ValueError("port out of range")
        except FileNotFoundError:
            return None
        except (ValueError, KeyError, TypeError) as error:
            raise SetupError(
                f"{self.connection_file} is damaged. Restore it from a backup: "
                'it holds the server\'s "port", "password" and "version" as JSON.'
            ) from error
        return connection

    def save(self, connection: Connection) -> None:
        write_private(self.connection_file, json.dumps(asdict(connection), indent=2) + "\n", durable=True)
