"""From the forms in which callers give records to plain rows."""

import csv
import io
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel

from graphmem.core.errors import InvalidInput, LimitExceeded
from graphmem.text.decoding import decoded

MOST_FILE_BYTES = 100 * 1024 * 1024
_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 50
Naming = Callable[[object], str | None]
"""The field that a column is for."""


class Table(NamedTuple):
    rows: list[tuple[str, dict[str, Any]]]
    """Each with where it stands, and its values by field."""
    decimal: str | None = None
    """The decimal mark, if the file shows it."""


def table_of(given: Any, field_of: Naming, encoding: str | None) -> Table:
    if isinstance(given, str | PathLike):
        return _csv(Path(given).expanduser(), field_of, encoding)
    if hasattr(given, "itertuples"):
        frame = given.reset_index() if any(map(field_of, filter(None, given.index.names))) else given
        fields = _fields(list(frame.columns), field_of)
        cells = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
        return Table([(f"Row {n}", _by_field(fields, row)) for n, row in enumerate(cells, 1)])
    is_one = isinstance(given, BaseModel | Mapping) or not isinstance(given, Iterable)
    items = enumerate([given] if is_one else given, 1)
    return Table([(f"Row {n}", _mapping(f"Row {n}", each, field_of)) for n, each in items])


def folded(name: object) -> str:
    return re.sub(r"[\W_]+", "", str(name)).casefold()


def _mapping(where: str, row: object, field_of: Naming) -> dict[str, Any]:
    if isinstance(row, BaseModel):
        row = {name: getattr(row, name) for name in row.model_fields_set}
    if not isinstance(row, Mapping):
        raise InvalidInput(
            f"{where} is a {type(row).__name__}. Pass dicts, models, a DataFrame or a CSV's path."
        )
    if unknown := [name for name in row if not field_of(name)]:
        raise InvalidInput(
            f"{where} has {unknown[0]!r:.40}, which is no declared field. Nothing was written."
        )
    return {field_of(name) or "": value for name, value in row.items()}


def _fields(columns: list[Any], field_of: Naming) -> list[str | None]:
    fields = [field_of(name) for name in columns]
    if twice := [field for field in fields if field and fields.count(field) > 1]:
        raise InvalidInput(f"Two columns are for the field {twice[0]}. Rename or remove one.")
    if ignored := [
        str(name) for name, field in zip(columns, fields, strict=True) if not field and name != ""
    ]:
        warnings.warn(
            f"These columns are no declared fields, and were left out: {', '.join(ignored):.300}. "
            "Declare them, or name their fields in columns=.",
            stacklevel=2,
        )
    return fields


def _by_field(fields: list[str | None], cells: Iterable[Any]) -> dict[str, Any]:
    return {field: cell for field, cell in zip(fields, cells, strict=False) if field}


def _csv(path: Path, field_of: Naming, encoding: str | None) -> Table:
    try:
        if path.stat().st_size > MOST_FILE_BYTES:
            raise LimitExceeded(f"{path.name} is over the limit of {MOST_FILE_BYTES:,} bytes. Split it.")
        content = path.read_bytes()
    except (OSError, ValueError) as error:
        raise InvalidInput(f"Cannot read {str(path)!r:.200}: {getattr(error, 'strerror', error)}.") from None
    if content.startswith(b"PK\x03\x04"):
        raise InvalidInput(f"{path.name} is a workbook or a zip. Save it as CSV, or pass a DataFrame.")
    lines = io.StringIO(decoded(content, path.name, encoding), newline=None).readlines()

    def known(place: int, separator: str) -> int:
        return len({*map(field_of, next(csv.reader([lines[place][:10_000]], delimiter=separator)))} - {None})

    headers = [(place, each) for place in range(min(len(lines), _LINES_ABOVE_HEADER)) for each in _SEPARATORS]
    header = max(headers, key=lambda each: known(*each), default=None)
    if not header or not known(*header):
        raise InvalidInput(
            f"{path.name} has no header that names a declared field. Add one, or pass columns=."
        )
    (_, names), *rows = _records(path.name, lines, *header)
    fields = _fields(names, field_of)
    for where, cells in rows:
        if any(cells[len(names) :]):
            raise InvalidInput(
                f"{where} has more cells than the header. Put text with {header[1]!r} in quotes."
            )
    filled = [(where, cells + [""] * (len(names) - len(cells))) for where, cells in rows if cells != names]
    # Where a comma is the decimal mark, "1.200" is over a thousand.
    has_commas = any(
        re.fullmatch(r"\D{0,4}[\d. ]+,\d\d?\D{0,4}", cell) for _, cells in filled for cell in cells
    )
    return Table([(where, _by_field(fields, cells)) for where, cells in filled], "," if has_commas else None)


def _records(name: str, lines: list[str], first: int, separator: str) -> Iterator[tuple[str, list[str]]]:
    reader = csv.reader(lines[first:], delimiter=separator, skipinitialspace=True, strict=separator != "\t")
    start = 1
    try:
        for cells in reader:
            if any(plain := [cell.strip() for cell in cells]):
                yield f"{name} line {first + start}", plain
            start = reader.line_num + 1
    except csv.Error as error:
        raise InvalidInput(f"{name} line {first + start} is broken: {error}. Nothing was written.") from None
