"""Metadata as terms of a full-text index, since Neo4j has no map properties to index.

A term is a hash of its scope and path, then the value in a spelling that sorts as values do. Long values are
cut, so a search finds too much, and `filters.matches` has the last word.
"""

import json
import struct
from collections.abc import Iterator, Mapping
from typing import Any

from graphmem.core.ids import derived_id

JOB = "search_keys"
_BYTES = 48
_MOST_CLAUSES = 900


def tags_of(scope: str, metadata: str | None) -> str | None:
    """`metadata` is JSON."""
    return " ".join(_terms(scope, (), json.loads(metadata or "{}"))) or None


def lucene_for(scope: str, wanted: Mapping[str, Any]) -> str | None:
    """None if the filter only excludes, so that a record with no metadata passes too."""
    clauses, room = [], _MOST_CLAUSES
    for options in _conditions(scope, (), wanted):
        if 0 < len(options) <= room:
            clauses.append(f"+tags:({' '.join(options)})")
            room -= len(options)
    return " ".join(clauses) or None


def _terms(scope: str, path: tuple[str, ...], value: Any) -> Iterator[str]:
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _terms(scope, (*path, key), inner)
    elif _is_scalar(value):
        yield _term(scope, path, value)


def _conditions(scope: str, path: tuple[str, ...], wanted: Any) -> Iterator[list[str]]:
    """For each, the terms or ranges of which one must match."""
    for key, operand in wanted.items() if isinstance(wanted, Mapping) else [("$eq", wanted)]:
        values = operand if key == "$in" else [operand]
        if not key.startswith("$"):
            yield from _conditions(scope, (*path, key), operand)
        elif key in ("$eq", "$in") and all(map(_is_scalar, values)):
            yield [_term(scope, path, each) for each in values]
        elif key[:3] in ("$gt", "$lt"):
            start, term = _start(scope, path, operand), _term(scope, path, operand)
            yield [f"[{term} TO {start}z]" if key[:3] == "$gt" else f"[{start} TO {term}]"]


def _is_scalar(value: Any) -> bool:
    return isinstance(value, str | int | float)


def _start(scope: str, path: tuple[str, ...], value: str | float) -> str:
    return derived_id(scope, path, isinstance(value, str))[:20]


def _term(scope: str, path: tuple[str, ...], value: str | float) -> str:
    if isinstance(value, str):
        return _start(scope, path, value) + value.encode(errors="surrogatepass")[:_BYTES].hex()
    [bits] = struct.unpack(">Q", struct.pack(">d", max(min(value, 1e308), -1e308) + 0.0))
    return f"{_start(scope, path, value)}{bits ^ (2**64 - 1 if bits >> 63 else 2**63):016x}"
