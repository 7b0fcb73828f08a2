"""Printing results, for people or as JSON. Stored text never acts on the terminal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import click

from graphmem.core.display.printable import CONTROL
from graphmem.core.display.printable import printable as printable


@dataclass(frozen=True)
class Shown:
    """A result, and how it reads when `--json` is not given."""

    value: Any
    text: str


def as_json(value: Any, indent: int | None = 2) -> str:
    from pydantic_core import to_json

    text = to_json(value, indent=indent, fallback=str, bytes_mode="base64", inf_nan_mode="null").decode()
    return CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", text)


def show(result: Any, json: bool) -> None:
    """A result that is not `Shown` is printed as JSON either way."""
    if json or not isinstance(result, Shown):
        click.echo(as_json(result.value if isinstance(result, Shown) else result))
    elif result.text:
        click.echo(printable(result.text))


def lines(value: Sequence[Any], rendered: Sequence[str], *, if_none: str) -> Shown:
    return Shown(value, "\n".join(rendered) or if_none)


def day(moment: datetime | None, otherwise: str = "") -> str:
    return moment.date().isoformat() if moment else otherwise


def table(rows: Sequence[Mapping[str, Any]]) -> str:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in rows[0] if rows else ():
        drawn.add_column(Text(printable(name)), overflow="fold")
    for row in rows:
        drawn.add_row(*(Text(printable(cell(value))) for value in row.values()))
    console = Console(color_system=None)
    console.width = console.width if console.is_terminal else 200
    with console.capture() as captured:
        console.print(drawn)
    return "\n".join(line.rstrip() for line in captured.get().splitlines())


def cell(value: Any) -> str:
    if isinstance(value, datetime):
        return value.isoformat()
    return value if isinstance(value, str) else as_json(value, None)
