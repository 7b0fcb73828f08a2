"""What keeps the classes apart from a host's own, and read-only."""

from typing import Any, NoReturn, TypeVar

from neomodel import (
    RelationshipFrom,
    RelationshipTo,
    StringProperty,
    StructuredNode,
    StructuredRel,
    ZeroOrMore,
)
from neomodel.properties import Property

from graphmem.core.errors import InvalidInput

T = TypeVar("T", bound="type[GraphMemNode]")


def _refuse(*_arguments: Any, **_options: Any) -> NoReturn:
    # Such a write would skip the owner's lock, the search indexes and the timelines.
    raise InvalidInput("graphmem's nodes and relationships are read-only here. Change them with GraphMemory.")


class _BothLabels(str):
    """neomodel matches by one label, which a host may use too, and lowers it to name a variable."""

    def lower(self) -> str:
        return super().lower().replace(":", "_")


class _ReadOnly(ZeroOrMore):
    connect = replace = reconnect = disconnect = disconnect_all = _refuse


class ValueProperty(Property[Any]):
    """A number, boolean, date or time, as it is stored."""

    def inflate(self, value: Any, *_arguments: Any, **_options: Any) -> Any:
        return value.to_native() if hasattr(value, "to_native") else value

    def deflate(self, value: Any, *_arguments: Any, **_options: Any) -> Any:
        return value


class GraphMemNode(StructuredNode):
    """Any node of graphmem's. No property is declared as indexed, so `install_all_labels` adds nothing."""

    __label__ = "GraphMem"

    uid = StringProperty()
    owner = StringProperty()
    kind = StringProperty()

    save = delete = _refuse

    @classmethod
    def deflate(cls, *_arguments: Any, **_options: Any) -> NoReturn:
        """Each of neomodel's bulk writes starts here."""
        _refuse()

    @classmethod
    def inherited_labels(cls) -> list[str]:
        return cls.__label__.split(":")


def labelled(cls: T) -> T:
    cls.__label__ = _BothLabels(f"GraphMem:{cls.__name__}")
    return cls


# A process has one model for each type of relationship. The base class gives way to a host's own.
def outgoing(type: str, target: str) -> Any:
    return RelationshipTo(f"graphmem.ogm.nodes.{target}", type, cardinality=_ReadOnly, model=StructuredRel)


def incoming(type: str, source: str) -> Any:
    return RelationshipFrom(f"graphmem.ogm.nodes.{source}", type, cardinality=_ReadOnly, model=StructuredRel)
