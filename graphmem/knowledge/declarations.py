"""The caller's own types, as they declare them and as the store keeps them."""

import inspect
from collections.abc import Iterable, Iterator
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from types import NoneType, UnionType
from typing import Annotated, Any, ClassVar, Literal, Union, get_args, get_origin

from pydantic import BaseModel, Field
from pydantic.alias_generators import to_snake
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from graphmem.core.errors import InvalidInput
from graphmem.core.records import Frozen, Record

SCALARS: dict[str, type] = {each.__name__: each for each in (bool, int, float, Decimal, datetime, date, str)}
ENTITY = "entity"
_CONSTRAINTS = ("gt", "ge", "lt", "le", "multiple_of", "min_length", "max_length", "pattern")


class EntityType(BaseModel):
    """Subclass it: `class Deal(EntityType, key="id")`. The docstring is its description.

    `key` is the field by which a record is upserted, and `named_by` the one that people call it by: by
    default `name`, `title` or else the key. A field whose type is another `EntityType` is a relation.
    """

    __declared__: ClassVar[dict[str, Any]] = {}

    def __init_subclass__(cls, key: str | None = None, named_by: str | None = None, **more: Any) -> None:
        super().__init_subclass__(**more)
        cls.__declared__ = cls.__declared__ | {k: v for k, v in (("key", key), ("named_by", named_by)) if v}


class RelationType(BaseModel):
    """Subclass it: `class WorksAt(RelationType, source=Person, target=Company, single=True)`.

    With `single`, a subject has one object at a time. Further fields are the metadata of its facts.
    """

    __declared__: ClassVar[dict[str, Any]] = {}

    subject: str | int
    object: str | int

    def __init_subclass__(
        cls, *, source: type[EntityType], target: type[EntityType], single: bool = False, **more: Any
    ) -> None:
        super().__init_subclass__(**more)
        cls.__declared__ = {"source": name_of(source), "target": name_of(target), "single": single}


class DeclaredField(Frozen):
    name: str
    type: str
    """The name of a Python type, or "entity" for a relation."""
    target: str | None = None
    many: bool = False
    required: bool = False
    default: Any = None
    choices: tuple[Any, ...] = ()
    constraints: dict[str, Any] = Field(default_factory=dict)
    description: str | None = None


class DeclaredType(Record):
    """An entity type, or with `source` and `target` a relation type."""

    name: str
    description: str | None = None
    fields: tuple[DeclaredField, ...] = ()
    key: str | None = None
    named_by: str | None = None
    source: str | None = None
    target: str | None = None
    single: bool = False


class Types:
    """All that a store has declared."""

    def __init__(self, declared: Iterable[DeclaredType] = ()) -> None:
        self.all = {each.name: each for each in declared}
        self.entities = {name: each for name, each in self.all.items() if not each.source}
        self.slots = {name: {f.name: f for f in each.fields} for name, each in self.entities.items()}
        """By entity type and predicate: its fields and its relations."""
        for each in self.all.values():
            if each.source:
                own = each.model_dump(include={"name", "target", "description"})
                slot = DeclaredField(**own, type=ENTITY, many=not each.single)
                self.slots.setdefault(each.source, {})[each.name] = slot

    def __bool__(self) -> bool:
        return bool(self.all)

    def named(self, given: object) -> DeclaredType:
        if (found := self.all.get(name_of(given))) is None:
            known = f"There are {', '.join(self.all):.200}." if self else "There is none yet."
            raise InvalidInput(
                f"The type {name_of(given)!r:.60} is not declared. {known} See memory.types.declare()."
            )
        return found

    def spelled(self, name: str) -> str:
        """ "SupportTicket" is the declared type "support_ticket". Any other stays as it is."""
        return name_of(name) if name_of(name) in self.entities else name

    def slots_named(self, predicate: str) -> dict[str, DeclaredField]:
        """By the entity types that have one."""
        return {name: slots[predicate] for name, slots in self.slots.items() if predicate in slots}

    def lines(self) -> Iterator[str]:
        """For a model."""
        for name, each in self.entities.items():
            yield f"{name}: {each.description}" if each.description else name
            for slot in self.slots[name].values():
                if slot.name not in (each.key, each.named_by):
                    value = " | ".join(map(str, slot.choices)) or slot.target or slot.type
                    yield f"  {slot.name} ({value})" + (f": {slot.description}" if slot.description else "")


def name_of(given: object) -> str:
    name = getattr(given, "name" if isinstance(given, DeclaredType) else "__name__", given)
    if not isinstance(name, str):
        raise InvalidInput(f"A type is given by its class or its name, not as {given!r:.40}.")
    return to_snake(name.strip()).replace(" ", "_")


def declaration_of(cls: object, uid: str) -> DeclaredType:
    if not (inspect.isclass(cls) and issubclass(cls, EntityType | RelationType)):
        raise InvalidInput(f"A type must be a subclass of EntityType or RelationType, not {cls!r:.60}.")
    if not cls.model_rebuild(raise_errors=False) and not cls.__pydantic_complete__:
        raise InvalidInput(f"{cls.__name__} names a class that is not defined. Define that one first.")
    inherited = RelationType.model_fields if issubclass(cls, RelationType) else {}
    fields = {n: _field(cls, n, info) for n, info in cls.model_fields.items() if n not in inherited}
    own = cls.__declared__
    if issubclass(cls, EntityType):
        key = own.get("key", "id" if "id" in fields else None)
        named_by = own.get("named_by") or next((name for name in ("name", "title") if name in fields), key)
        own = {"key": key, "named_by": named_by}
        for role, name in own.items():
            if name and not (
                name in fields and fields[name].type in ("str", "int") and not fields[name].many
            ):
                raise InvalidInput(f"The {role} of {cls.__name__} must be one of its str or int fields.")
    elif any(each.type == ENTITY for each in fields.values()):
        raise InvalidInput(f"The fields of {cls.__name__} must be plain values, since it is a relation.")
    description = " ".join((cls.__doc__ or "").split()) or None
    return DeclaredType(id=uid, name=name_of(cls), description=description, fields=fields.values(), **own)


def _field(cls: type, name: str, info: FieldInfo) -> DeclaredField:
    kind, marks = _unwrapped(info.annotation)
    many = get_origin(kind) in (list, set, frozenset, tuple)
    # What limits a list is not kept, since its members come and go one by one.
    kind, marks = _unwrapped(get_args(kind)[0]) if many else (kind, [*info.metadata, *marks])
    choices = get_args(kind) if get_origin(kind) is Literal else ()
    if inspect.isclass(kind) and issubclass(kind, Enum):
        choices = tuple(each.value for each in kind)
    kind = type(choices[0]) if choices else kind
    is_relation = inspect.isclass(kind) and issubclass(kind, EntityType)
    scalar = next(
        (n for n, each in SCALARS.items() if inspect.isclass(kind) and issubclass(kind, each)), None
    )
    if not (scalar or is_relation) or name != name.lower():
        raise InvalidInput(
            f"{cls.__name__}.{name} cannot be stored. Give it a lower-case name and one of the types "
            f"{', '.join(SCALARS)}, a Literal, an Enum or an EntityType, or a list of one of them."
        )
    limits = {
        key: value for m in marks for key in _CONSTRAINTS if (value := getattr(m, key, None)) is not None
    }
    return DeclaredField(
        name=name,
        type=scalar or ENTITY,
        target=name_of(kind) if is_relation else None,
        many=many,
        required=info.is_required(),
        default=None if info.is_required() or info.default_factory else to_jsonable_python(info.default),
        choices=choices,
        constraints=to_jsonable_python(limits),
        description=info.description,
    )


def _unwrapped(annotation: Any) -> tuple[Any, list[Any]]:
    """Without `| None` and `Annotated`, and with the constraints that the latter held."""
    given = get_args(annotation)
    if get_origin(annotation) is Annotated:
        kind, marks = _unwrapped(given[0])
        return kind, [*marks, *(each for mark in given[1:] for each in getattr(mark, "metadata", [mark]))]
    others = [each for each in given if each is not NoneType]
    is_optional = get_origin(annotation) in (Union, UnionType) and len(others) == 1
    return _unwrapped(others[0]) if is_optional else (annotation, [])
