"""Fetch a thing into the cache once, however many processes ask and however often they are interrupted."""

import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from graphmem.local.folders import cache_dir
from graphmem.model.errors import SetupError

Report = Callable[[str], None]
"""Takes a few words on how far a fetch has come."""


def fetch_once(name: str, title: str, fill: Callable[[Path, Report], None]) -> Path:
    """Return the cache's folder `name`. If it is missing, `fill` first writes its contents to an empty one.

    The folder appears by one rename, so it is either whole or absent.
    """
    target = cache_dir() / name
    if target.is_dir():
        return target
    attempts = cache_dir() / "partial" / name
    try:
        attempts.parent.mkdir(parents=True, exist_ok=True)
        with _progress(title) as report, FileLock(attempts.parent / f"{name}.lock"):
            if not target.is_dir():
                # A new name each time: a child of a killed attempt may still be writing to the old one.
                staging = attempts / uuid.uuid4().hex[:8]
                shutil.rmtree(attempts, ignore_errors=True)
                staging.mkdir(parents=True)
                try:
                    fill(staging, report)
                    staging.rename(target)
                finally:
                    shutil.rmtree(attempts, ignore_errors=True)
    except OSError as error:
        raise SetupError(
            f"Could not fetch {title} into {cache_dir()}: {error}. "
            "Free some space there, or set GRAPHMEM_CACHE to a writable folder."
        ) from error
    return target


def one_line(text: object, limit: int = 400) -> str:
    """Another program's complaint, cut to fit in an error message."""
    line = " ".join(str(text).split()).rstrip(".")
    return line if len(line) <= limit else f"{line[:limit]}…"


@contextmanager
def _progress(title: str) -> Iterator[Report]:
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
