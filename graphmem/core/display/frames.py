"""Records and rows as pandas data frames."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from graphmem.core.errors import needs_extra

if TYPE_CHECKING:
    from pandas import DataFrame


def of_records(records: Sequence[BaseModel], kind: type[BaseModel] | None) -> "DataFrame":
    """`kind` gives an empty list its columns, and a column of missing times its type."""
    fields = kind.model_fields if kind else {}
    times = [name for name, field in fields.items() if field.annotation in (datetime, datetime | None)]
    columns = [*fields, *(kind.model_computed_fields if kind else ())]
    return of_rows([record.model_dump() for record in records], columns, times)


def of_rows(
    rows: Sequence[Mapping[str, Any]], columns: Iterable[str] = (), times: Sequence[str] = ()
) -> "DataFrame":
    with needs_extra("notebook"):
        import pandas

    def column(name: str) -> Any:
        values = [row.get(name) for row in rows]
        given = [value for value in values if value is not None]
        if name in times or (given and all(isinstance(each, datetime) and each.tzinfo for each in given)):
            # Mixed offsets would make a column of objects, and nanoseconds do not reach back to 1600.
            in_utc = [value and value.astimezone(UTC) for value in values]
            return pandas.Series(in_utc, dtype="datetime64[us, UTC]")
        return pandas.Series(values)

    names = dict.fromkeys([*columns, *(name for row in rows for name in row)])
    return pandas.DataFrame({name: column(name) for name in names})
