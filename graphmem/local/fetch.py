"""Fetch a thing into the cache once, however many processes ask and however often they are interrupted."""

import re
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from graphmem.core.errors import SetupError
from graphmem.local.folders import cache_dir

_MAY_FETCH = ContextVar("graphmem_may_fetch", default=True)


@dataclass(frozen=True)
class Job:
    """One attempt at a fetch."""

    staging: Path
    """An empty folder to fill."""
    target: Path
    """What `staging` will be renamed to."""
    downloads: Path
    """Kept from one attempt to the next, so that a fetch resumes. Deleted on success."""
    report: Callable[[str], None]
    """Shows a few words on how far the fetch has come."""


def fetch_once(name: str, title: str, fill: Callable[[Job], None]) -> Path:
    """Return the cache's folder `name`, which `fill` writes if it is missing.

    The folder appears by one rename, so it is either whole or absent.
    """
    target = cache_dir() / name
    work = cache_dir() / "partial" / name
    try:
        if target.is_dir():
            return target
        if not _MAY_FETCH.get():
            raise SetupError(f"{title} is not fetched yet.")
        work.parent.mkdir(parents=True, exist_ok=True)
        with _progress(title) as report, FileLock(work.parent / f"{name}.lock"):
            if not target.is_dir():
                shutil.rmtree(work / "staging", ignore_errors=True)
                # A new name each time: a child of a killed attempt may still be writing to the old one.
                job = Job(work / "staging" / uuid.uuid4().hex[:8], target, work / "downloads", report)
                job.staging.mkdir(parents=True)
                job.downloads.mkdir(exist_ok=True)
                fill(job)
                job.staging.rename(target)
                shutil.rmtree(work, ignore_errors=True)
    except OSError as error:
        raise SetupError(
            f"Could not fetch {title} into {cache_dir()}: {error}. "
            "Free some space there, or set GRAPHMEM_CACHE to a writable folder."
        ) from error
    return target


@contextmanager
def without_fetching() -> Iterator[None]:
    """For work that nobody has asked for."""
    token = _MAY_FETCH.set(False)
    try:
        yield
    finally:
        _MAY_FETCH.reset(token)


def one_line(text: object, limit: int = 400) -> str:
    """Another program's complaint, cut to fit in an error message, without a mirror's credentials."""
    line = re.sub(r"://[^/@ ]+@", "://", " ".join(str(text).split())).rstrip(".")
    return line if len(line) <= limit else f"{line[:limit]}…"


@contextmanager
def _progress(title: str) -> Iterator[Callable[[str], None]]:
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    console.print(
        f"Fetching {title} (once) into {cache_dir()}", markup=False, highlight=False, soft_wrap=True
    )
    with Progress(
        SpinnerColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
        console=console,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
        disable=not (console.is_terminal or console.is_jupyter),
    ) as progress:
        task = progress.add_task(title, total=None)
        yield lambda detail: progress.update(task, description=f"{title}: {detail}")
