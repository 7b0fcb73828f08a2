"""CSV, with any usual separator and with anything above its header."""

import csv
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, count, islice
from typing import TextIO

from graphmem.core.errors import InvalidInput
from graphmem.importers.fields import FIELDS, folded, keys_by_field, turns_of
from graphmem.importers.items import Item, Skip, attempt, broken
from graphmem.importers.timestamps import Timestamps

_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 50
_LONGEST_CELL = 64 * 1024 * 1024


@dataclass(frozen=True)
class _Header:
    line: int
    separator: str
    names: list[str]
    columns: dict[str, str]
    """The name of each field's column."""


def read_table(file: TextIO, name: str, columns: Mapping[str, str], times: Timestamps) -> Iterator[Item]:
    if unknown := columns.keys() - FIELDS.keys():
        raise InvalidInput(f"There is no field {min(unknown)!r:.40}. Use {', '.join(FIELDS)}.")
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    top = list(islice(file, _LINES_ABOVE_HEADER))
    header = _find_header(top, name, columns)
    for number, line in enumerate(top[: header.line - 1], 1):
        if line.strip(f" \n{header.separator}"):
            yield Skip(f"{name} line {number}", "line above the header")
    lines = chain(top[header.line :], file)
    rows = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    while True:
        start = header.line + rows.line_num + 1
        where = f"{name} line {start}"
        try:
            cells = [cell.strip() for cell in next(rows)]
        except StopIteration:
            return
        except csv.Error as error:
            end = header.line + rows.line_num
            yield broken(where, f"A quotation mark is unpaired between here and line {end} ({error}).")
            continue
        if list(map(folded, cells)) == list(map(folded, header.names)):
            yield Skip(where, "repeated header")
        elif any(cells):
            yield from attempt(where, _row, cells, header, times)


def _row(where: str, cells: list[str], header: _Header, times: Timestamps) -> Iterator[Item]:
    if any(cells[len(header.names) :]):
        raise InvalidInput(
            f"It has {len(cells)} cells under {len(header.names)} headers. "
            f"Put text that holds {header.separator!r} in double quotes."
        )
    row = dict(zip(header.names, cells, strict=False))
    given = {field: row[name] for field, name in header.columns.items() if name in row}
    rest = {name: cell for name, cell in row.items() if cell and name not in header.columns.values()}
    return turns_of(where, {**given, "rest": rest}, times)


def _find_header(top: list[str], name: str, chosen: Mapping[str, str]) -> _Header:
    """The line and separator that give the most known columns."""
    candidates = []
    for number, line in enumerate(top, 1):
        for separator in _SEPARATORS:
            names = _distinct(next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True)))
            spelled = {folded(each): each for each in names}
            if all(folded(each) in spelled for each in chosen.values()):
                own = {field: spelled[folded(each)] for field, each in chosen.items()}
                columns = keys_by_field([each for each in names if each not in own.values()]) | own
                if "content" in columns or {"prompt", "reply"} <= columns.keys():
                    candidates.append(_Header(number, separator, names, columns))
    if not candidates:
        wanted = " and ".join(chosen.values()) or "content, text or message"
        raise InvalidInput(
            f"{name} is neither JSON nor a table with a column named {wanted}. "
            "Add a header, or name the text's column with --column content=NAME (columns=)."
        )
    return max(candidates, key=lambda header: len(header.columns))


def _distinct(cells: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for place, cell in enumerate(cells, 1):
        name = cell.strip() or f"column {place}"
        spellings = chain([name], (f"{name} {number}" for number in count(2)))
        names[next(each for each in spellings if each not in names)] = None
    return list(names)
