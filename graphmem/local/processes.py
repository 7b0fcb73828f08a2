"""Which of a store's processes are alive. A saved process id is never trusted alone, as ids are reused."""

import subprocess
import sys
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal

import psutil

from graphmem.local.files import write_private
from graphmem.local.home import Home

Role = Literal["neo4j", "supervisor"]

_CLEAN_STOP_SECONDS = 60
# On Windows `terminate` kills. Java stops cleanly on Ctrl-C, which only a process on its console can send.
_CTRL_C = (
    "import ctypes, sys; kernel = ctypes.windll.kernel32; kernel.FreeConsole(); "
    "kernel.AttachConsole(int(sys.argv[1])) and kernel.SetConsoleCtrlHandler(None, True) "
    "and kernel.GenerateConsoleCtrlEvent(0, 0)"
)


def record(home: Home, role: Role, pid: int) -> None:
    write_private(home.run / f"{role}.pid", str(pid))


def find(home: Home, role: Role) -> psutil.Process | None:
    """The live process that has this role for this very folder."""
    with suppress(FileNotFoundError, ValueError, psutil.Error):
        process = psutil.Process(int((home.run / f"{role}.pid").read_bytes()))
        if home.marker() in process.cmdline():
            return process
    return None


def has_ended(process: psutil.Process) -> bool:
    try:
        # A JVM shows as a zombie while its last threads still hold the port and the store's lock.
        return not process.is_running() or (
            process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
        )
    except psutil.NoSuchProcess:
        return True


def end(process: psutil.Process, *, cleanly: bool = True) -> None:
    """Stop a process and wait until it is gone."""
    with suppress(psutil.NoSuchProcess):
        if cleanly:
            _ask_to_end(process)
            if wait_until(lambda: has_ended(process), _CLEAN_STOP_SECONDS):
                return
        process.kill()
        wait_until(lambda: has_ended(process), _CLEAN_STOP_SECONDS)


def _ask_to_end(process: psutil.Process) -> None:
    if psutil.WINDOWS:
        subprocess.run([sys.executable, "-I", "-c", _CTRL_C, str(process.pid)], check=False)
    else:
        process.terminate()
        # A stopped process would not see that.
        process.resume()


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def client_name() -> str:
    """A new name for a file in `Home.clients`, which counts for as long as this process lives."""
    process = psutil.Process()
    return f"{process.pid}-{process.create_time():.0f}-{uuid.uuid4().hex[:12]}"


def client_is_alive(file: Path) -> bool:
    try:
        pid, born, _ = file.name.split("-")
        process = psutil.Process(int(pid))
        # Start times wobble as the clock is adjusted.
        return abs(process.create_time() - int(born)) < 10 and not has_ended(process)
    except (ValueError, psutil.Error):
        return False
