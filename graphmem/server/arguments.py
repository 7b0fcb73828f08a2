"""A method's arguments as a model of JSON, under the same names."""

import inspect
from collections import abc
from datetime import date, timedelta
from functools import reduce
from operator import or_
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, Json, create_model

from graphmem.api.owned import RecallOptions

PAGE, LARGEST_PAGE = 100, 1000
_PLAIN = (str, bool, int, float, NoneType, timedelta)
_Object = dict[str, Any]
_Names = list[str] | None
# Where Python takes any object. None of these may be a path, which would name a file of the server's.
_IN_JSON: dict[str, Any] = {
    "type": str | None,
    "relations": _Names,
    "messages": str | _Object | list[str | _Object],
    "rows": _Object | list[_Object],
}
_NOT_OVER_HTTP = ("self", "path", "progress", "driver", "database")


def model_of(
    name: str, method: abc.Callable[..., Any], *, in_query: bool, leaving: list[str]
) -> type[BaseModel]:
    parameters, fields = inspect.signature(method).parameters, dict[str, Any]()
    for each in parameters.values():
        if each.name == "options":
            fields |= {
                key: (_as_json(kind, in_query), None) for key, kind in get_type_hints(RecallOptions).items()
            }
        elif each.kind is each.VAR_KEYWORD:
            fields[each.name] = dict[str, str | int | float], {}
        elif each.name not in (*_NOT_OVER_HTTP, *leaving):
            kind = _IN_JSON.get(each.name) or _as_json(each.annotation, in_query)
            fields[each.name] = kind, ... if each.default is each.empty else each.default
    if "offset" in parameters:
        fields |= {
            "limit": (int, Field(PAGE, ge=1, le=LARGEST_PAGE)),
            "offset": (int, Field(0, ge=0, le=10**9)),
        }
    if "timeout" in parameters:
        fields["timeout"] = float, Field(parameters["timeout"].default, ge=0, le=60)
    # An argument may have the name of one of a model's own attributes, such as `schema`.
    aliased: dict[str, Any] = {
        f"{key}_": (kind, Field(default, alias=key))
        for key, (kind, default) in fields.items()
        if hasattr(BaseModel, key)
    }
    plain: dict[str, Any] = {key: each for key, each in fields.items() if not hasattr(BaseModel, key)}
    model: type[BaseModel] = create_model(name, __config__=ConfigDict(extra="forbid"), **plain, **aliased)
    return model


def _as_json(annotation: Any, in_query: bool) -> Any:
    """A record is given by its id, and a time as ISO text. In a URL, an object is JSON text."""
    if annotation is Any:
        return str | None if in_query else Any
    kinds: list[Any] = []
    for each in get_args(annotation) if get_origin(annotation) in (Union, UnionType) else [annotation]:
        if get_origin(each) is abc.Mapping:
            kinds.append(Json[_Object] if in_query else _Object)
        elif get_origin(each) is abc.Iterable and (inner := _as_json(get_args(each)[0], False)):
            kinds.append(list[inner])  # type: ignore[valid-type]
        elif get_origin(each) is Literal or each in _PLAIN:
            kinds.append(each)
        elif each is date:
            kinds.append(str)
    if in_query and str in kinds:
        kinds = [each for each in kinds if each is NoneType or get_origin(each) is list] or [str]
        kinds = kinds if any(map(get_origin, kinds)) else [str, *kinds]
    return reduce(or_, kinds) if kinds else None
