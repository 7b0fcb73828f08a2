"""Rendering the templates beside this file. Every value is escaped."""

import json
from collections.abc import Mapping, Sequence
from datetime import datetime, time, timedelta
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from pydantic import BaseModel

from graphmem.core.display.printable import printable

_MOST_ROWS = 60
_MOST_CHARACTERS = 2000


def html_of(value: object) -> str:
    """By the macro of records.html that is named after the value's class, or after the nearest base."""
    macros = vars(environment().get_template("records.html").module)
    macro = next(macros[cls.__name__] for cls in type(value).__mro__ if cls.__name__ in macros)
    return str(macros["frame"](macro(value)))


@cache
def environment() -> Environment:
    made = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_harmless,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters |= {"when": when, "cell": cell, "fields": _fields, "columns": _columns}
    made.globals["MOST_ROWS"] = _MOST_ROWS
    return made


def when(moment: datetime) -> str:
    if moment.time() == time() and moment.utcoffset() in (None, timedelta()):
        return moment.date().isoformat()
    return moment.isoformat(" ", "minutes").replace("+00:00", " UTC")


def cell(value: Any, most: int = _MOST_CHARACTERS) -> str:
    text = _text(value)
    return text if len(text) <= most else f"{text[:most]}… ({len(text) - most:,} more characters)"


def _text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, datetime):
        return when(value)
    if isinstance(value, float):
        return str(round(value, 4)) if abs(value) >= 1 else f"{value:.4g}"
    if isinstance(value, BaseModel):
        return str(getattr(value, "text", None) or getattr(value, "id", value))
    if isinstance(value, list | tuple):
        return ", ".join(map(_text, value))
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False, default=_text)
    return str(value)


def _fields(record: BaseModel) -> dict[str, Any]:
    """Those that its repr shows, so no secrets, and that hold something. The id comes last."""
    shown = {
        name: value for name, value in record.__repr_args__() if name and value not in (None, (), [], {})
    }
    return dict(sorted(shown.items(), key=lambda field: field[0] == "id"))


def _columns(rows: Sequence[Mapping[str, Any]]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def _harmless(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup):
        return printable(value.replace("\r\n", "\n"))
    return value
