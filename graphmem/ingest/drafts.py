"""From the forms in which callers give messages to checked drafts."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any, TypeAlias

from graphmem.core.errors import InvalidInput
from graphmem.core.ids import record_id
from graphmem.core.owners import Owner
from graphmem.core.times import instant
from graphmem.ingest.appending import Draft
from graphmem.messages import store as messages
from graphmem.messages.records import Message, Role
from graphmem.store.checks import Checks

if TYPE_CHECKING:
    from langchain_core.messages import BaseMessage

MessageLike: TypeAlias = "str | Mapping[str, Any] | tuple[str, str] | BaseMessage | Message"

_ROLES: dict[str, Role] = {
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "model"), "assistant"),
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("tool", "function"), "tool"),
}


@dataclass(frozen=True)
class Defaults:
    """The arguments of `add` that apply to each message that does not carry its own."""

    at: datetime
    session: str | None
    project: str | None
    metadata: dict[str, Any]
    keeping: dict[str, Any]
    """The task, retention, TTL and importance."""


def drafts_of(
    given: "MessageLike | Iterable[MessageLike]", owner: Owner, defaults: Defaults, checks: Checks
) -> list[Draft]:
    thread = record_id()
    items = _items(given)
    return [
        Draft(
            _message(
                item, f"Message {turn + 1}" if len(items) > 1 else "The message", owner, defaults, checks
            ),
            thread,
            turn,
        )
        for turn, item in enumerate(items)
    ]


def _items(given: Any) -> list[Any]:
    single = isinstance(given, str | bytes | Mapping) or hasattr(given, "content") or _is_pair(given)
    return list(given) if isinstance(given, Iterable) and not single else [given]


def _is_pair(item: Any) -> bool:
    return isinstance(item, tuple) and len(item) == 2 and isinstance(item[0], str) and item[0] in _ROLES


def _as_mapping(item: Any, what: str) -> Mapping[str, Any]:
    if isinstance(item, str):
        return {"content": item}
    if _is_pair(item):
        return {"role": item[0], "content": item[1]}
    if isinstance(item, Message):
        return item.model_dump() | {"id": item.message_id, "content": item.content}
    if hasattr(item, "content") and hasattr(item, "model_dump"):
        return {key: value for key, value in item.model_dump().items() if value is not None}
    if isinstance(item, Mapping) and (
        "content" in item or item.get("tool_calls") or item.get("function_call")
    ):
        return item
    problem = "has no 'content'" if isinstance(item, Mapping) else f"is a {type(item).__name__}"
    raise InvalidInput(
        f"{what} {problem}. Pass a string, a dict with role and content, or a LangChain message."
    )


def _message(item: Any, what: str, owner: Owner, defaults: Defaults, checks: Checks) -> Message:
    given = _as_mapping(item, what)

    def name(key: str) -> str | None:
        value = given.get(key)
        numbered = isinstance(value, int) and not isinstance(value, bool)
        return checks.optional_name(str(value) if numbered else value or None, f"{what}'s {key}")

    role = str(given.get("role") or given.get("type") or "user").lower().removesuffix("messagechunk")
    if role not in _ROLES:
        raise InvalidInput(
            f"{what} has the role {role!r:.40}. Use user, assistant, system or tool, and name for a speaker."
        )
    content, blocks = given.get("content"), None
    if isinstance(content, list):
        blocks = checks.content(json.loads(checks.json(content, what))) or None
        content = "\n".join(_texts(content))
    message_id, session = name("id"), name("session") or defaults.session
    return Message(
        id=record_id() if message_id is None else messages.id_of(owner, session, message_id),
        message_id=message_id,
        text=checks.text("" if content is None else content, what),
        role=_ROLES[role],
        name=name("name") or (owner.author if _ROLES[role] == "user" else None),
        at=defaults.at if given.get("at") is None else instant(given["at"], f"{what}'s at"),
        session=session,
        project=name("project") or defaults.project,
        metadata=defaults.metadata | checks.metadata(given.get("metadata"), f"{what}'s metadata"),
        blocks=blocks,
        tool_calls=_tool_calls(given, f"{what}'s tool_calls", checks),
        tool_call_id=name("tool_call_id"),
        is_error=given.get("status") == "error" or given.get("is_error") is True,
        **defaults.keeping,
    )


def _texts(blocks: list[Any]) -> Iterator[str]:
    """Only text is indexed: not images, files or a model's hidden reasoning."""
    for block in blocks:
        text = block.get("text") if isinstance(block, Mapping) else block
        if isinstance(text, str):
            yield text


def _tool_calls(given: Mapping[str, Any], what: str, checks: Checks) -> list[dict[str, Any]]:
    """OpenAI's and LangChain's calls, both as {id, name, args}."""
    calls = given.get("tool_calls") or ([given["function_call"]] if given.get("function_call") else [])
    if not calls:
        return []
    found = []
    for call in calls if isinstance(calls, list | tuple) else [None]:
        function = call.get("function", call) if isinstance(call, Mapping) else None
        if not call or not isinstance(function, Mapping) or not isinstance(function.get("name"), str):
            raise InvalidInput(f"{what} must be a list of calls, each with a name.")
        args = function.get("args", function.get("arguments", {}))
        found.append({"id": call.get("id"), "name": function["name"], "args": _parsed(args)})
    checked: list[dict[str, Any]] = checks.content(json.loads(checks.json(found, what)))
    return checked


def _parsed(arguments: Any) -> Any:
    """Models do write arguments that are not JSON. Those stay as the text that was written."""
    try:
        return json.loads(arguments) if isinstance(arguments, str) else arguments
    except (ValueError, RecursionError):
        return arguments
