"""Rows as a table, JSON or CSV. Stored text acts on neither a terminal nor a spreadsheet."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date, time
from typing import Any

from neo4j.graph import Node, Path, Relationship
from neo4j.spatial import Point
from neo4j.time import DateTime, Duration

from graphmem.cli.output import as_json, cell, printable, table
from graphmem.db.values import plain

Rows = Sequence[Sequence[Any]]

_FORMULA_STARTS = ("=", "+", "-", "@")
_LONGEST_VECTOR = 16
_WHOLE_MINUTE = re.compile(r"(T\d\d:\d\d):00(?!\.)")


def _table(columns: Sequence[str], rows: Rows) -> str:
    return table([dict(zip(columns, map(_drawn, row), strict=True)) for row in rows]) if rows else ""


def _json(columns: Sequence[str], rows: Rows) -> str:
    return as_json([dict(zip(columns, map(_value, row), strict=True)) for row in rows])


def _csv(columns: Sequence[str], rows: Rows) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_csv_cell, row) for row in (columns, *rows))
    return text.getvalue().removesuffix("\n")


FORMATS: dict[str, Callable[[Sequence[str], Rows], str]] = {"table": _table, "json": _json, "csv": _csv}


def plan_rows(plan: Mapping[str, Any], *, profiled: bool) -> tuple[list[str], Rows]:
    def rows(operator: Mapping[str, Any], depth: int) -> Iterator[list[Any]]:
        facts, children = operator.get("args", {}), operator.get("children", ())
        name = "| " * depth + operator["operatorType"].partition("@")[0]
        measured = [operator.get("rows"), operator.get("dbHits")] if profiled else []
        yield [name, facts.get("Details", ""), round(facts.get("EstimatedRows", 0)), *measured]
        for place, child in reversed(list(enumerate(children))):
            yield from rows(child, depth + (place > 0))

    return ["operator", "details", "estimated", *(["rows", "db hits"] if profiled else [])], [*rows(plan, 0)]


def _value(value: Any) -> Any:
    """Durations and points are tuples, which would print as bare numbers."""
    value = plain(value)
    if isinstance(value, Duration):
        return value.iso_format()
    if isinstance(value, Point):
        return {"srid": value.srid, **dict(zip("xyz", value, strict=False))}
    if isinstance(value, dict):
        return {key: _value(item) for key, item in value.items()}
    return [_value(item) for item in value] if isinstance(value, list) else value


def _text(value: Any) -> str:
    value = _value(value)
    return value.isoformat().replace("+00:00", "Z") if isinstance(value, date | time) else cell(value)


def _csv_cell(value: Any) -> Any:
    if value is None or type(value) in (int, float):
        return value
    text = printable(_text(value))
    return f"'{text}" if text.startswith("\t") or text.lstrip().startswith(_FORMULA_STARTS) else text


def _drawn(value: Any) -> str:
    """Nodes, relationships and paths look as they do in Cypher."""
    if isinstance(value, Node):
        labels = "".join(f":{label}" for label in sorted(value.labels - {"GraphMem"} or value.labels))
        return f"({labels}{_properties(value)})"
    if isinstance(value, Relationship):
        return f"[:{value.type}{_properties(value)}]"
    if isinstance(value, Path):
        steps = (
            ("-{}->{}" if link.end_node == node else "<-{}-{}").format(_drawn(link), _drawn(node))
            for link, node in zip(value.relationships, value.nodes[1:], strict=True)
        )
        return _drawn(value.start_node) + "".join(steps)
    if isinstance(value, list):
        if len(value) > _LONGEST_VECTOR and all(isinstance(item, float) for item in value):
            return f"[{len(value)} numbers]"
        return f"[{', '.join(map(_inner, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_inner(item)}" for key, item in sorted(value.items())) + "}"
    if isinstance(value, float):
        return str(value)  # JSON would make null of NaN.
    return _WHOLE_MINUTE.sub(r"\1", _text(value)) if isinstance(value, DateTime) else _text(value)


def _inner(value: Any) -> str:
    return as_json(value) if isinstance(value, str) else _drawn(value)


def _properties(entity: Node | Relationship) -> str:
    return f" {_drawn(dict(entity))}" if len(entity) else ""
