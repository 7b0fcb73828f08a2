"""Every error that graphmem raises. A message is one line: the cause, then the fix."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pydantic import ValidationError


class GraphMemError(Exception):
    """The base of all of graphmem's errors."""


class InvalidInput(GraphMemError, ValueError):
    """An argument was refused before anything was written."""


class LimitExceeded(InvalidInput):
    """An argument is past a stated limit."""


class NotFound(GraphMemError, LookupError):
    """This owner has nothing by that id or name."""


class Unavailable(GraphMemError):
    """The database cannot be reached, or refused the credentials."""


class SetupError(GraphMemError):
    """A runtime or model could not be fetched, loaded or started."""


class IncompatibleStore(GraphMemError):
    """The store or its server does not fit this release or this embedder."""


class QueryError(GraphMemError):
    """The database refused a statement."""


class ModelError(GraphMemError):
    """An embedder, extractor or LLM failed, or returned something unusable."""


class IncompleteWrite(GraphMemError):
    """`stored` holds the ids of the messages that were committed, `unfinished` those still to be read."""

    def __init__(self, message: str, stored: Sequence[str] = (), unfinished: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.stored = tuple(stored)
        self.unfinished = tuple(unfinished)


class WorkFailed(GraphMemError):
    """Queued work could not be done. Its messages are stored, and `stats().failures` lists it."""


class ColdStorageError(GraphMemError):
    """Cold storage could not be reached, or gave back something else than was stored."""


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


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    return f"{'.'.join(map(str, problem['loc'])) or 'value'}: {problem['msg']}"
