"""Ids and index keys."""

import hashlib
import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from typing import Any

_REQUEST: ContextVar[tuple[str, Iterator[int]] | None] = ContextVar("graphmem_request", default=None)


@contextmanager
def repeatable(*request: object) -> Iterator[None]:
    """Inside, records get the same ids whenever the same request is made, so that it is written once."""
    token = _REQUEST.set((derived_id(*request), count()))
    try:
        yield
    finally:
        _REQUEST.reset(token)


def record_id() -> str:
    request = _REQUEST.get()
    return derived_id(request[0], next(request[1])) if request else new_id()


def new_id() -> str:
    return uuid.uuid4().hex


_as_json = json.JSONEncoder(default=str).encode


def derived_id(*parts: object) -> str:
    """The same parts always give the same id, and no part can run into its neighbour."""
    return hashlib.blake2b(_as_json(parts).encode(), digest_size=16).hexdigest()


def canonical(value: Any) -> str:
    """Key order is lost. Types and list order are kept, so 1, 1.0, true and "1" all differ."""
    return json.dumps(value, sort_keys=True, ensure_ascii=False, separators=(",", ":"))
