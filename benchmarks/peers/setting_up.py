"""What the contestants run on: a Python environment for the peers, and a server for each."""

import os
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.harness import temporary_folder
from graphmem.core.ids import derived_id
from graphmem.local import conda, ports
from graphmem.local.fetch import Job, fetch_once
from graphmem.local.server import LocalServer

REQUIREMENTS = Path(__file__).with_name("requirements.txt")


def peers_python() -> Path:
    def fill(job: Job) -> None:
        uv = [sys.executable, "-m", "uv", "--quiet"]
        subprocess.run([*uv, "venv", "--relocatable", "--python", sys.executable, job.staging], check=True)
        subprocess.run([*uv, "pip", "install", "--python", job.staging, "-r", REQUIREMENTS], check=True)

    name = f"peers-{derived_id(REQUIREMENTS.read_text())[:8]}"
    return fetch_once(name, "the peers", fill) / "bin" / "python"


@contextmanager
def neo4j() -> Iterator[dict[str, Any]]:
    with temporary_folder() as folder:
        endpoint = LocalServer(folder).attach()
        yield {"uri": endpoint.uri, "user": endpoint.username, "password": endpoint.password}


@contextmanager
def postgres() -> Iterator[dict[str, Any]]:
    # PostgreSQL refuses to run as root, and another user cannot read root's cache.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="graphmem-benchmark-") as name:
        folder, port, password = Path(name), ports.free_port(), secrets.token_hex(24)
        programs, home = folder / "programs", folder / "home"
        conda.install(
            ["postgresql", "pgvector"], Job(programs, programs, folder / "downloads", lambda _: None)
        )
        home.mkdir(mode=0o700)
        (home / "password").write_text(password)
        if user:
            folder.chmod(0o755)
            subprocess.run(["chown", "-R", user, home], check=True)

        def run(program: str, *arguments: str) -> None:
            command = [str(programs / "bin" / program), "-D", "data", *arguments]
            subprocess.run(command, cwd=home, user=user, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "mem0", "--pwfile=password", "--auth=scram-sha-256", "-E", "UTF8")
        run("pg_ctl", "start", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k ''")
        try:
            yield {"host": "127.0.0.1", "port": port, "user": "mem0", "password": password}
        finally:
            run("pg_ctl", "stop", "-m", "fast")
