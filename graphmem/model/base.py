"""What all records share."""

from pydantic import BaseModel, ConfigDict


class Shows:
    """What a notebook shows as HTML."""

    def _repr_html_(self) -> str:
        from graphmem.model.display.markup import html_of

        return html_of(self)


class Frozen(BaseModel, Shows):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Record(Frozen):
    """Something stored, which `get` finds by its id."""

    id: str
