"""The small detached process that runs a store's Neo4j, and stops it when nobody needs it.

It lives as long as the server, so it imports little. It never creates a file while it watches,
because that could defeat someone who is deleting the folder.
"""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from graphmem.core.errors import SetupError
from graphmem.local import class_archive, processes
from graphmem.local.home import Home

_POLL_SECONDS = 0.25
_ASKED_TO_STOP = (0, 130, 143)
_WATCHING = "watching"
_OWN_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)
# A go-between that exits at once: the client has no child to reap, and killing its tree spares the server.
_GO_BETWEEN = "import subprocess, sys; subprocess.Popen(sys.argv[1:], stdin=0, stdout=1, stderr=2)"


def launch(home: Home, environment: dict[str, str]) -> None:
    """Start a supervisor. It adopts the store's Neo4j if one runs, and else runs `Home.command_file`."""
    command = [sys.executable, "-P", "-m", "graphmem.local.supervisor", str(home.store), home.marker()]
    import_path = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
    cause = "its supervisor was killed"
    with subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", _GO_BETWEEN, *command],
        cwd=home.folder,
        env={**environment, "PYTHONPATH": import_path},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
        creationflags=_OWN_CONSOLE,
        encoding="utf-8",
        errors="replace",
    ) as go_between:
        for line in go_between.stdout or ():
            if line.strip() == _WATCHING:
                return
            cause = line.strip() or cause
    raise SetupError(f"Could not start the local Neo4j in {home.store}: {cause}. Try again.")


class Supervisor:
    def __init__(self, home: Home, marker: str) -> None:
        self._home = home
        self._marker = marker
        self._child: subprocess.Popen[bytes] | None = None
        self._neo4j = processes.find(home, "neo4j") or self._spawn()
        self._last_visit: tuple[int, int] | None = None
        self._needed_at = time.monotonic()

    def watch(self) -> None:
        while not self._neo4j_has_ended():
            # A file may vanish at any moment, and the next round then sees why.
            with suppress(OSError, ValueError, Timeout):
                if self._folder_is_gone():
                    # A clean stop would write a checkpoint into whatever has this path now.
                    processes.end(self._neo4j, cleanly=False)
                elif self._is_idle():
                    with self._home.control_lock().acquire(blocking=False):
                        if self._is_idle():
                            processes.end(self._neo4j)
            time.sleep(_POLL_SECONDS)
        # After a crash, a client is waiting to start it again.
        if self._child and self._child.returncode in _ASKED_TO_STOP:
            class_archive.start_making(self._home)

    def _spawn(self) -> psutil.Process:
        command = json.loads(self._home.command_file.read_bytes())
        with self._home.log.open("ab") as log:
            self._child = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, creationflags=_OWN_CONSOLE
            )
        processes.record(self._home, "neo4j", self._child.pid)
        return psutil.Process(self._child.pid)

    def _neo4j_has_ended(self) -> bool:
        return self._child.poll() is not None if self._child else processes.has_ended(self._neo4j)

    def _folder_is_gone(self) -> bool:
        try:
            self._home.connection_file.stat()
            return self._home.marker() != self._marker
        except (FileNotFoundError, NotADirectoryError):
            return True

    def _is_idle(self) -> bool:
        needed = self._home.keep_flag.exists()
        for client in self._home.clients.iterdir():
            if processes.client_is_alive(client):
                needed = True
            else:
                client.unlink(missing_ok=True)
        # Clients rewrite this file, which gives away one that came and went between two rounds.
        stat = self._home.linger_file.stat()
        visit = (stat.st_ino, stat.st_mtime_ns)
        if needed or visit != self._last_visit:
            self._last_visit, self._needed_at = visit, time.monotonic()
            return False
        return time.monotonic() - self._needed_at >= float(self._home.linger_file.read_bytes())


def _release_client(home: Home) -> None:
    with suppress(BrokenPipeError):  # The client may have been killed meanwhile.
        os.write(sys.stdout.fileno(), f"{_WATCHING}\n".encode())
    with home.log.open("ab") as log:
        os.dup2(log.fileno(), sys.stdout.fileno())
        os.dup2(log.fileno(), sys.stderr.fileno())


def main(store: str, marker: str) -> None:
    os.umask(0o077)
    home = Home(Path(store))
    try:
        with FileLock(home.run / "supervisor.lock", timeout=5):
            processes.record(home, "supervisor", os.getpid())
            supervisor = Supervisor(home, marker)
            _release_client(home)
            supervisor.watch()
    except Timeout:
        # A client that was killed as it launched left a supervisor, which does the job.
        _release_client(home)


if __name__ == "__main__":
    main(*sys.argv[1:])
