"""CSV, with any usual separator and with anything above its header."""

import csv
from collections import deque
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
    for start, cells in _records(chain(top[header.line :], file), header):
        where = f"{name} line {start}"
        if isinstance(cells, str):
            yield broken(where, cells)
            continue
        if list(map(folded, cells)) == list(map(folded, header.names)):
            yield Skip(where, "repeated header")
        elif any(cells):
            yield from attempt(where, _row, cells, header, times)


def _records(lines: Iterator[str], header: _Header) -> Iterator[tuple[int, list[str] | str]]:
    """Each with its first line: its cells, or what is wrong with it."""
    ahead: deque[str] = deque()
    taken: list[str] = []

    def noted() -> Iterator[str]:
        while (line := ahead.popleft() if ahead else next(lines, None)) is not None:
            taken.append(line)
            yield line

    start = header.line + 1
    while True:
        start += len(taken)
        taken.clear()
        try:
            cells = next(csv.reader(noted(), delimiter=header.separator, skipinitialspace=True, strict=True))
        except StopIteration:
            return
        except csv.Error as error:
            if header.separator != "\t":
                yield (
                    start,
                    f"A quotation mark is unpaired between here and line {start + len(taken) - 1} ({error}).",
                )
                continue
            # Most programs write TSV with no quoting, so the mark belongs to the text.
            ahead.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = taken[0].split("\t")
        yield start, [cell.strip() for cell in cells]


def _row(where: str, cells: list[str], header: _Header, times: Timestamps) -> Iterator[Item]:
    if any(cells[len(header.names) :]):
        raise InvalidInput(
            f"It has {len(cells)} cells under {len(header.names)} headers. "
            f"Put text that holds {header.separator!r} in double quotes."
        )
    row = dict(zip(header.names, cells, strict=False))
    given = {field: row[name] for field, name in header.columns.items() if name in row}
    rest = {name: cell for name, cell in row.items() if cell and name not in header.columns.values()}
    zone = " ".join(header.columns.get(field, "") for field in ("at", "date", "time"))
    return turns_of(where, {**given, "rest": rest, "names": header.columns, "zone": zone}, times)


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
                asker = columns.get("speaker", "")
                if (
                    "reply" in columns
                    and not columns.keys() & {"prompt", "content"}
                    and folded(asker) == "user"
                ):
                    columns["prompt"] = columns.pop("speaker")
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
