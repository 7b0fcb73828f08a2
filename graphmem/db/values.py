"""The driver's values as plain Python."""

from datetime import datetime, timezone
from typing import Any

from neo4j.graph import Node, Path, Relationship
from neo4j.time import Date, DateTime, Time


def native_time(value: DateTime) -> datetime:
    moment = value.to_native()
    offset = moment.utcoffset()
    return moment if offset is None else moment.replace(tzinfo=timezone(offset))


def fields(properties: dict[str, Any]) -> dict[str, Any]:
    """A node's properties as a record's fields: `uid` is the id, and times are datetimes."""
    return {
        "id" if key == "uid" else key: plain(value) if type(value) in (DateTime, Date) else value
        for key, value in properties.items()
    }


def plain(value: Any) -> Any:
    """Any result value: a node or relationship becomes a dict of its properties, a path a list of both."""
    if isinstance(value, DateTime):
        return native_time(value)
    if isinstance(value, Date | Time):
        return value.to_native()
    if isinstance(value, Node | dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, Relationship):
        return {"type": value.type, **plain(dict(value))}
    if isinstance(value, Path):
        steps = zip(value.relationships, value.nodes[1:], strict=True)
        return [plain(value.start_node), *(plain(part) for step in steps for part in step)]
    if isinstance(value, list):
        return [plain(item) for item in value]
    return value
