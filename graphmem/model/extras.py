"""Optional parts of the package."""

from collections.abc import Iterator
from contextlib import contextmanager

from graphmem.model.errors import SetupError


class MissingExtra(SetupError, ImportError):
    """An optional dependency is not installed."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Goes around the imports that an extra provides."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtra(
            f"graphmem.{extra} needs the package {error.name}. "
            f'In a clone of graphmem, run: pip install ".[{extra}]"'
        ) from None
