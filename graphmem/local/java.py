"""A Java runtime: the machine's own if it suits, else conda-forge's."""

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from graphmem.local.fetch import Job, fetch_once
from graphmem.local.folders import cache_dir

# conda's layout differs by platform.
_HOME_IN_PREFIX = "Library/lib/jvm" if os.name == "nt" else "lib/jvm"


def java_home(majors: Sequence[int]) -> Path:
    """The home of a Java whose major version is one of `majors`. The newest is fetched if need be."""
    if home := present_java(majors):
        return home
    major = max(majors)

    def fill(job: Job) -> None:
        from graphmem.local import conda

        conda.install([f"openjdk {major}.*"], job)

    return fetch_once(f"java-{major}", f"Java {major}", fill) / _HOME_IN_PREFIX


def present_java(majors: Sequence[int]) -> Path | None:
    """The same, if it needs no fetching."""
    fetched = cache_dir() / f"java-{max(majors)}" / _HOME_IN_PREFIX
    return next((home for home in (*_installed(), fetched) if _suits(home, majors)), None)


def java_environment() -> dict[str, str]:
    """This process's environment, with a locale in which Java can open non-ASCII paths."""
    return {**os.environ, "LC_ALL": "C.UTF-8"}


def _installed() -> list[Path]:
    homes = []
    if named := os.environ.get("JAVA_HOME"):
        homes.append(Path(named).absolute())
    if on_path := shutil.which("java"):
        homes.append(Path(on_path).resolve().parent.parent)
    return homes


def _suits(home: Path, majors: Sequence[int]) -> bool:
    # The release file answers without the cost of starting a JVM.
    try:
        release = (home / "release").read_text(encoding="utf-8", errors="replace")
    except OSError:
        return False
    version = re.search(r'^JAVA_VERSION="(\d+)', release, re.MULTILINE)
    return (
        version is not None
        and int(version[1]) in majors
        and "jdk.incubator.vector" in release  # Trimmed runtimes leave it out.
        and shutil.which("java", path=home / "bin") is not None
    )
