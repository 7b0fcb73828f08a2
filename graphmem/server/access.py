"""What a key may reach."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote

from fastapi import Request
from starlette.exceptions import HTTPException

from graphmem.api.memory import GraphMemory
from graphmem.api.owned import OwnedMemory
from graphmem.kinds.keys.records import Key

Need = Literal["read", "write", "inspect", "operate"]
"""The last two are an operator's reading and writing."""
_IN_A_PROJECT = ("recall", "search", "context")


class Base(NamedTuple):
    """Where a family of routes starts, and the object that they call."""

    name: str
    path: str
    open: Callable[[GraphMemory, Request, Need], Any]


def admit(request: Request, need: Need, name: str = "", arguments: dict[str, Any] | None = None) -> None:
    """Also holds `arguments` to what the key opens."""
    key, arguments = key_of(request), {} if arguments is None else arguments
    _require(not key.read_only or need in ("read", "inspect"), "This key is read-only.")
    if key.user_id is None:
        return
    _require(need in ("read", "write"), "This needs an operator's key.")
    _require(
        {*(arguments.get("shared") or ())} <= {*key.shared, *key.writable},
        "shared names a space that this key does not open.",
    )
    if key.project is not None:
        is_within = name in _IN_A_PROJECT and arguments.setdefault("project", key.project) == key.project
        _require(
            is_within, f"A project's key opens only {', '.join(_IN_A_PROJECT)} in that project, and MCP."
        )
    if name == "prompts.feedback":
        _require(arguments.setdefault("user", key.user_id) == key.user_id, "user must be the key's own.")


def key_of(request: Request) -> Key:
    key: Key = request.state.key
    return key


def _user(memory: GraphMemory, request: Request, _need: Need) -> OwnedMemory:
    user_id = unquote(request.path_params["user_id"])
    _require(key_of(request).user_id in (None, user_id), "This key is another user's.")
    return memory.user(user_id)


def _space(memory: GraphMemory, request: Request, need: Need) -> OwnedMemory:
    name, key = unquote(request.path_params["space"]), key_of(request)
    is_open = name in key.writable or (name in key.shared and need == "read")
    _require(key.user_id is None or is_open, "This key does not open that space for this.")
    return memory.shared(name, author=key.user_id)


def _require(holds: bool, refusal: str) -> None:
    if not holds:
        raise HTTPException(403, refusal)


USER = Base("users", "/v1/users/{user_id}", _user)
SPACE = Base("spaces", "/v1/spaces/{space}", _space)
STORE = Base("store", "/v1", lambda memory, _request, _need: memory)
