"""Where graphmem keeps things on this machine. Nothing here creates a folder."""

import os
from pathlib import Path

import platformdirs


def cache_dir() -> Path:
    """The folder for fetched runtimes and models. Deleting it loses no memories."""
    return _folder("GRAPHMEM_CACHE", platformdirs.user_cache_path("graphmem", appauthor=False))


def default_store() -> Path:
    """The folder of the local store that is used when no path is given."""
    return _folder("GRAPHMEM_HOME", platformdirs.user_data_path("graphmem", appauthor=False))


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()
