"""What all records share."""

from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING, Any, Self, SupportsIndex, TypeVar, get_args, overload

from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema

from graphmem.core.display import frames

if TYPE_CHECKING:
    from pandas import DataFrame


class Shows:
    """What a notebook shows as HTML."""

    def _repr_html_(self) -> str:
        from graphmem.core.display.markup import html_of

        return html_of(self)


class Frozen(BaseModel, Shows):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Record(Frozen):
    """Something stored, which `get` finds by its id."""

    id: str


T = TypeVar("T")
R = TypeVar("R", bound=BaseModel)


class Listing(list[T], Shows):
    @overload
    def __getitem__(self, index: SupportsIndex) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: SupportsIndex | slice) -> T | Self:
        if not isinstance(index, slice):
            return super().__getitem__(index)
        part = type(self)(super().__getitem__(index))
        vars(part).update(vars(self))
        return part

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        """As a record's field it is read and written like a list."""
        [item] = get_args(source) or get_args(vars(cls)["__orig_bases__"][0])
        items = core_schema.list_schema(handler.generate_schema(item))
        return core_schema.no_info_after_validator_function(cls, items)


class Results(Listing[R]):
    """A list of records."""

    _of: type[BaseModel] | None = None

    def __init__(self, records: Iterable[R] = (), of: type[R] | None = None) -> None:
        super().__init__(records)
        if of:
            self._of = of

    def to_pandas(self) -> "DataFrame":
        """One row for each record and one column for each field. Times are in UTC."""
        return frames.of_records(self, self._of or (type(self[0]) if self else None))


class Rows(Listing[dict[str, Any]]):
    """The rows of a query."""

    def to_pandas(self) -> "DataFrame":
        """Times with a zone are in UTC."""
        return frames.of_rows(self)


class Version(Record):
    """One link of a version chain. `valid_to` is None for the current one."""

    valid_from: datetime
    valid_to: datetime | None = None
    recorded_at: datetime
