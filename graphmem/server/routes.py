"""The library's methods as routes. Their arguments and documents come from the methods themselves."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import cache
from operator import attrgetter
from typing import Annotated, Any, Generic, NamedTuple, TypeVar, get_args, get_origin

from fastapi import APIRouter, Body, Query, Request, Response
from pydantic import BaseModel, create_model
from pydantic_core import to_json

from graphmem.api.facade import backend_of
from graphmem.api.memory import GraphMemory
from graphmem.api.offloading import off_loop
from graphmem.api.owned import OwnedMemory
from graphmem.core.ids import repeatable
from graphmem.core.records import Results
from graphmem.kinds.sessions.api import SessionMemory
from graphmem.mcp import Keys
from graphmem.registry.groups import Group
from graphmem.server import access
from graphmem.server.access import Base, Need
from graphmem.server.arguments import model_of
from graphmem.view.graph_view import GraphView

T = TypeVar("T")
_READS = {
    *"list history get find lookup conflicts stats ready upcoming rulings neighbors path duplicates".split(),
    *"why similar diff messages summaries sessions notes projects".split(),
    *"documents document_versions read_document".split(),
}
_READS_WITH_A_BODY = {"recall", "search", "context", "preview", "view", "turns_around", "render", "wait"}
_FIRST_WRITES = ("add", "record", "upsert", "create")
_SPECIAL = {
    "add": ("POST", "/messages"),
    "add_document": ("POST", "/documents"),
    "get": ("GET", "/memories/{id}"),
    "forget": ("DELETE", "/memories/{id}"),
    "erase": ("DELETE", ""),
}
_ELSEWHERE = ("export", "in_space", "session", "types.declare", "keys.check")
_OF_THE_STORE: dict[str, Need] = {
    **dict.fromkeys(("users", "spaces", "stats", "queue", "check"), "inspect"),
    **dict.fromkeys(("flush", "maintain"), "operate"),
}


class Page(BaseModel, Generic[T]):
    items: list[T]
    next_offset: int | None = None


class Operation(NamedTuple):
    name: str
    """As in Python, from the base's object: "facts.list"."""
    method: Callable[..., Any]
    verb: str
    path: str
    need: Need


def router_of(memory: GraphMemory) -> APIRouter:
    router, sample = APIRouter(), memory.user("sample")
    families = {
        access.USER: _of_an_owner(sample),
        access.SPACE: _of_an_owner(memory.shared("sample")),
        access.STORE: _of_the_store(memory),
    }
    for base, operations in families.items():
        for operation in operations:
            is_an_operators = operation.name == "examples.ask" or (
                operation.name == "erase" and base is access.SPACE
            )
            _add(router, memory, base, operation._replace(need="operate") if is_an_operators else operation)
    return router


def _of_an_owner(owner: OwnedMemory) -> Iterator[Operation]:
    for name, member in _members(owner):
        if isinstance(member, Group):
            yield from _of_a_group(name, member)
        elif callable(member) and name not in _ELSEWHERE:
            yield _operation(name, member, *_SPECIAL.get(name, ("", f"/{name}")))
    yield from _of_a_group("session", owner.session("sample"))


def _of_the_store(memory: GraphMemory) -> Iterator[Operation]:
    for name, need in _OF_THE_STORE.items():
        yield Operation(name, getattr(memory, name), "GET" if need == "inspect" else "POST", f"/{name}", need)
    groups = {
        "prompts": memory.prompts,
        "examples": memory.examples,
        "types": memory.types,
        "keys": Keys(memory),
    }
    for each in (each for name, group in groups.items() for each in _of_a_group(name, group)):
        if each.name in ("prompts.list_feedback", "keys.list"):
            yield each._replace(verb="GET", need="inspect")
        else:
            yield (
                each
                if each.need == "read" or each.name == "prompts.feedback"
                else each._replace(need="operate")
            )


def _of_a_group(group: str, holder: object) -> Iterator[Operation]:
    for name, member in _members(holder):
        if callable(member) and f"{group}.{name}" not in _ELSEWHERE:
            path = f"/{group}" if name in ("list", *_FIRST_WRITES) else f"/{group}/{name}"
            yield _operation(f"{group}.{name}", member, "", path)


def _members(holder: object) -> Iterator[tuple[str, Any]]:
    return ((name, getattr(holder, name)) for name in dir(type(holder)) if not name.startswith("_"))


def _operation(name: str, method: Callable[..., Any], verb: str, path: str) -> Operation:
    last = name.rpartition(".")[2]
    need: Need = "read" if last in _READS | _READS_WITH_A_BODY else "write"
    return Operation(name, method, verb or ("GET" if last in _READS else "POST"), path, need)


def _add(router: APIRouter, memory: GraphMemory, base: Base, operation: Operation) -> None:
    name, in_query = operation.name, operation.verb != "POST"
    model = _model(name, operation.method.__func__, operation.path, in_query)  # type: ignore[attr-defined]

    async def endpoint(request: Request, given: BaseModel | None = None, **in_path: str) -> Response:
        given = given or model()
        arguments = given.model_dump(exclude_unset=True, by_alias=True, warnings=False)
        arguments |= {"id": in_path["id"]} if "id" in in_path else {}
        request.state.arguments = [*arguments, *model.model_fields]
        access.admit(request, operation.need, name, arguments)
        target, once = base.open(memory, request, operation.need), request.headers.get("idempotency-key")
        with repeatable(once, request.url.path, repr(arguments)) if once else nullcontext():
            return json_response(await off_loop(_call, target, name, arguments, given))

    has_required = any(field.is_required() for field in model.model_fields.values())
    own = [inspect.Parameter("request", inspect.Parameter.KEYWORD_ONLY, annotation=Request)]
    own += [
        own[0].replace(name=each, annotation=str)
        for each in ("user_id", "space", "id")
        if f"{{{each}}}" in base.path + operation.path
    ]
    if model.model_fields:
        default = inspect.Parameter.empty if in_query or has_required else None
        own += [
            own[0].replace(
                name="given", annotation=Annotated[model, Query() if in_query else Body()], default=default
            )
        ]
    endpoint.__signature__ = inspect.Signature(own)  # type: ignore[attr-defined]
    router.add_api_route(
        base.path + operation.path,
        endpoint,
        methods=[operation.verb],
        operation_id=f"{base.name}.{name}",
        summary=name,
        description=inspect.getdoc(operation.method),
        tags=[base.name],
        response_model=_response_of(inspect.signature(operation.method).return_annotation),
    )


@cache
def _model(name: str, method: Callable[..., Any], path: str, in_query: bool) -> type[BaseModel]:
    title = name.title().replace(".", "").replace("_", "")
    model = model_of(title, method, in_query=in_query, leaving=["id"] * ("{id}" in path))
    is_of_a_session = method.__qualname__.startswith(SessionMemory.__name__)
    return create_model(title, __base__=model, session=(str, ...)) if is_of_a_session else model


def _call(target: Any, name: str, arguments: dict[str, Any], given: BaseModel) -> Any:
    group, _, last = name.partition(".")
    if group == "session":
        method = getattr(target.session(arguments.pop("session")), last)
    else:
        method = getattr(Keys(target), last) if group == "keys" else attrgetter(name)(target)
    if name == "prompts.render":
        values, choice = arguments.pop("values", {}), arguments
        return target.prompts.get(**choice).render(**values)
    if name == "examples.ask":
        database = backend_of(target).database
        arguments |= {"driver": database.connection.driver, "database": database.name}
    limit, offset = (getattr(given, each, None) for each in ("limit", "offset"))
    if limit is None or offset is None:
        return _as_json(method(**arguments))
    # One more shows whether there is another page. The ledger pages back from its newest.
    found = method(**arguments | {"limit": limit + 1})
    items = found[-limit:] if name == "tool_calls.history" else found[:limit]
    return {"items": items, "next_offset": offset + limit if len(found) > limit else None}


def _as_json(result: Any) -> Any:
    if isinstance(result, GraphView):
        return result._scene  # noqa: SLF001
    if isinstance(result, list):
        about = {name: getattr(result, name) for name in ("text", "tokens") if hasattr(result, name)}
        return {"items": list(result), "next_offset": None, **about}
    return result


def json_response(value: Any) -> Response:
    content = to_json(value, bytes_mode="base64", inf_nan_mode="null", fallback=str)
    return Response(content, media_type="application/json", headers={"Cache-Control": "no-store"})


def _response_of(returned: Any) -> Any:
    kind = get_origin(returned) or returned
    if inspect.isclass(kind) and issubclass(kind, list):
        of = get_args(returned) or [getattr(kind, "_of", None) if issubclass(kind, Results) else dict]
        return Page[of[0]]  # type: ignore[valid-type]
    if inspect.isclass(kind) and issubclass(kind, str):
        return str
    return dict if kind is GraphView else returned
