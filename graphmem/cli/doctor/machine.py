"""Java, Neo4j's jars and the folders of a local store."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from graphmem.cli.doctor.findings import Finding, problem
from graphmem.core.errors import InvalidInput
from graphmem.local.fetch import one_line
from graphmem.local.folders import cache_dir
from graphmem.local.java import present_java
from graphmem.local.runtime import RELEASES, memory_sizes, server_environment

_LEAST_FREE_BYTES = 10**9
_JAVA_SECONDS = 60
_FETCH_NOW = "`graphmem server start` fetches it now"


def check_folder(check: str, folder: Path, variable: str) -> Finding:
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        return Finding(check, "problem", f"{nearest} is not a writable folder", f"Name another in {variable}")
    free = shutil.disk_usage(nearest).free
    detail = f"{folder}, with {free / 10**9:.1f} GB free"
    if free < _LEAST_FREE_BYTES:
        return Finding(check, "problem", detail, f"Free some space, or name another folder in {variable}")
    return Finding(check, "ok", detail)


def check_runtime(version: str) -> Iterator[Finding]:
    yield _java(RELEASES[version].java_majors)
    fetched = cache_dir() / f"neo4j-{version}"
    if not fetched.exists():
        yield Finding("Neo4j", "note", f"{version} is not fetched yet", _FETCH_NOW)
    elif any(fetched.glob("lib/neo4j-kernel-*.jar")):
        yield Finding("Neo4j", "ok", f"{version} in {fetched}")
    else:
        yield Finding("Neo4j", "problem", f"Jars are missing from {fetched}", f"Delete it; {_FETCH_NOW}")
    try:
        memory_sizes()
    except InvalidInput as error:
        yield problem("Memory", error)


def _java(majors: tuple[int, ...]) -> Finding:
    wanted = f"Java {' or '.join(map(str, majors))}"
    home, fetched = present_java(majors), cache_dir() / f"java-{max(majors)}"
    fix = f"Set JAVA_HOME to a full {wanted}"
    if home is None and fetched.exists():
        return Finding("Java", "problem", f"{fetched} is damaged", f"Delete it; {_FETCH_NOW}")
    if home is None:
        return Finding("Java", "note", f"No {wanted} is in JAVA_HOME or on PATH", f"{fix}, or {_FETCH_NOW}")
    command = [str(home / "bin" / "java"), "--version"]
    try:
        printed = subprocess.check_output(
            command, env=server_environment(), stderr=subprocess.STDOUT, text=True, timeout=_JAVA_SECONDS
        )
    except (OSError, subprocess.SubprocessError) as error:
        cause = one_line(getattr(error, "output", None) or error)
        fix = f"Delete {fetched}; {_FETCH_NOW}" if home.is_relative_to(fetched) else fix
        return Finding("Java", "problem", f"The Java in {home} does not run: {cause}", fix)
    release = printed.partition("\n")[0]
    return Finding("Java", "ok", f"{release} in {home}")
