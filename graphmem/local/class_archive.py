"""Java's class-data archive, which spares each start the parsing and checking of 25,000 classes.

A server without one lists the classes that it loads. Once it has stopped, a process of low priority archives
them, which takes half a minute.
"""

import hashlib
import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, cast

import psutil

from graphmem.local.fetch import Job, fetch_once
from graphmem.local.files import write_private
from graphmem.local.folders import cache_dir
from graphmem.local.home import Home

_FILE = "classes.jsa"
_LIST = Path("run", "classes.lst")
_RECIPE = Path("run", "archive.json")
_UNHEARD: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
# A server that never searched has not loaded most of what a start needs.
_SIGN_OF_USE = b"KnnFloatVectorQuery"


def name_for(java: Path, jars: Path) -> str:
    """An archive is valid for one build of Java, and for the jars as they were."""
    identity = [(str(path), path.stat().st_mtime_ns) for path in (java / "release", jars)]
    return f"classes-{hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:12]}"


def reading(name: str) -> list[str]:
    """Java's options for using it, if it is there."""
    archive = cache_dir() / name / _FILE
    return [f"-XX:SharedArchiveFile={archive}"] if archive.exists() else []


def listing(home: Home, name: str, java: list[str]) -> list[str]:
    """The options that prepare for `start_making`."""
    write_private(home.folder / _RECIPE, json.dumps({"name": name, "java": java}))
    return [f"-XX:DumpLoadedClassList={_LIST}"]


def start_making(home: Home) -> None:
    """A server starts without it too, so a failure is no error."""
    with suppress(OSError):
        classes = (home.folder / _LIST).read_bytes()
        (home.folder / _LIST).unlink()
        if _SIGN_OF_USE in classes:
            command = [sys.executable, "-P", "-m", __name__, (home.folder / _RECIPE).read_text("utf-8")]
            maker = subprocess.Popen(command, cwd=cache_dir(), stdin=subprocess.PIPE, **_UNHEARD)
            with cast(IO[bytes], maker.stdin) as pipe:
                pipe.write(classes)


def _make(name: str, java: list[str]) -> None:
    classes = sys.stdin.buffer.read()
    psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))

    def fill(job: Job) -> None:
        (listed := job.downloads / _LIST.name).write_bytes(classes)
        files = f"-XX:SharedClassListFile={listed}", f"-XX:SharedArchiveFile={job.staging / _FILE}"
        subprocess.run([*java, "-Xshare:dump", *files], check=True)

    fetch_once(name, "Java's class archive", fill)


if __name__ == "__main__":
    _make(**json.loads(sys.argv[1]))
