"""Bring a store's server up, from whatever state it was left in. Callers hold the control lock."""

import json
import re
import secrets
from dataclasses import replace

import psutil

from graphmem.core.errors import IncompatibleStore, SetupError, Unavailable
from graphmem.local import ports, processes, supervisor
from graphmem.local.fetch import one_line
from graphmem.local.files import write_private
from graphmem.local.folders import cache_dir
from graphmem.local.home import Connection, Home
from graphmem.local.runtime import Runtime, server_environment

START_SECONDS = 300  # Recovery after a crash can be long on a busy machine.
_PORT_RELEASE_SECONDS = 2


def ensure_running(home: Home, version: str, patience: float = START_SECONDS) -> Connection:
    connection = home.connection()
    neo4j = processes.find(home, "neo4j")
    if connection and neo4j and _await_bolt(home, neo4j, connection.port, patience):
        ensure_supervised(home)
        return connection
    try:
        return _start(home, version)
    except SetupError as error:
        if "Address already in use" not in str(error):
            raise
    # The port was free when checked, and taken while Neo4j loaded.
    return _start(home, version)


def ensure_supervised(home: Home) -> None:
    """Have an orphaned Neo4j adopted, or nothing would ever stop it."""
    if processes.find(home, "supervisor") is None and processes.find(home, "neo4j"):
        supervisor.launch(home, server_environment())


def shut_down(home: Home) -> None:
    if neo4j := processes.find(home, "neo4j"):
        processes.end(neo4j)
    if watcher := processes.find(home, "supervisor"):
        # It leaves by itself once it has reaped Neo4j.
        processes.wait_until(lambda: processes.has_ended(watcher), 5)
        processes.end(watcher, cleanly=False)


def _start(home: Home, version: str) -> Connection:
    shut_down(home)
    home.finish_swap()
    saved = home.connection()
    connection = _next_connection(home, saved, version)
    runtime = Runtime(version)
    # Only a start that worked changes the saved version.
    home.save(replace(saved, port=connection.port) if saved else connection)
    runtime.configure(home, connection.port)
    if not home.databases.exists():
        runtime.set_initial_password(home, connection.password)
    write_private(home.command_file, json.dumps(runtime.command(home)))
    if home.log.exists():
        home.log.replace(home.log.with_name("server.previous.log"))
    neo4j = _launch(home)
    if not (neo4j and _await_bolt(home, neo4j, connection.port)):
        shut_down(home)
        raise _failure(home)
    home.save(connection)
    return connection


def _launch(home: Home) -> psutil.Process | None:
    """The new Neo4j, unless it has ended already."""
    supervisor.launch(home, server_environment())
    neo4j = None

    def settled() -> bool:
        nonlocal neo4j
        # While the system loads a program, its process has no command line to be known by.
        neo4j = processes.find(home, "neo4j")
        return bool(neo4j) or processes.find(home, "supervisor") is None

    processes.wait_until(settled, START_SECONDS)
    return neo4j


def _next_connection(home: Home, saved: Connection | None, version: str) -> Connection:
    if saved is None:
        if home.databases.exists():
            raise SetupError(
                f"{home.connection_file} is missing, and with it the password of the store beside it. "
                f"Restore it from a backup, or move {home.folder} away to start an empty store."
            )
        return Connection(ports.free_port(), secrets.token_hex(24), version)
    if _numbers(saved.version) > _numbers(version) and home.databases.exists():
        raise IncompatibleStore(
            f"The store in {home.store} was last run by Neo4j {saved.version}, which {version} cannot read. "
            "Upgrade graphmem, or use another folder."
        )
    # A server that was just killed holds its port for a moment longer.
    is_free = processes.wait_until(lambda: ports.is_free(saved.port), _PORT_RELEASE_SECONDS)
    return Connection(saved.port if is_free else ports.free_port(), saved.password, version)


def _await_bolt(home: Home, neo4j: psutil.Process, port: int, seconds: float = START_SECONDS) -> bool:
    """Wait until Neo4j answers (True) or has ended (False)."""
    answered = False

    def settled() -> bool:
        nonlocal answered
        answered = ports.speaks_bolt(port)
        return answered or processes.has_ended(neo4j)

    if not processes.wait_until(settled, seconds):
        raise Unavailable(
            f"The local Neo4j (process {neo4j.pid}) has not answered for {seconds:.0f} s. "
            f"Run `graphmem server stop` and try again. The log is {home.log}."
        )
    return answered


def _failure(home: Home) -> SetupError:
    lines = [
        line for line in home.log.read_text(encoding="utf-8", errors="replace").splitlines() if line.strip()
    ]
    causes = [line.removeprefix("Caused by: ") for line in lines if line.startswith("Caused by: ")]
    errors = [line.partition(" ERROR ")[2] for line in lines if " ERROR " in line]
    others = [line for line in lines if not re.search(r"^\s|^WARNING|\b(INFO|WARN)\b", line)]
    cause = " ".join(causes[-1:] or errors[:1] or others[:3]) or "it was killed, or ended without a word"
    if re.search(r"heap|memory|page ?cache", cause, re.IGNORECASE):
        fix = "Check GRAPHMEM_HEAP and GRAPHMEM_PAGE_CACHE"
    elif re.search(r"ClassNotFound|NoClassDefFound|ZipException", cause):
        fix = f"Delete {cache_dir()} to fetch Neo4j again"
    else:
        fix = "Put that right and try again"
    return SetupError(f"The local Neo4j did not start: {one_line(cause)}. {fix}. The log is {home.log}.")


def _numbers(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)]
