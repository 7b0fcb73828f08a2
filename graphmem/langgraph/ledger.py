"""An agent's tool calls, into the ledger and out of it."""

import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta

from langchain.agents.middleware import ToolCallRequest
from langchain_core.messages import BaseMessage, ToolCall, ToolMessage

from graphmem.api.agent_tools import TOOLS
from graphmem.core.errors import InvalidInput
from graphmem.langgraph.conversation import Conversation
from graphmem.langgraph.tools import is_memory_tool
from graphmem.langgraph.turns import NOT_KEPT, current

MaxAge = timedelta | float | None
_log = logging.getLogger("graphmem")
_EACH_END = 4000


class Ledger:
    def __init__(self, reusable: Iterable[str] | Mapping[str, MaxAge]) -> None:
        names = [reusable] if isinstance(reusable, str) else reusable
        self._max_ages = dict(names) if isinstance(names, Mapping) else dict.fromkeys(names)
        if not all(isinstance(name, str) for name in self._max_ages):
            raise InvalidInput("reuse_tools takes the names of tools, or a dict of names and maximum ages.")

    def answer(self, conversation: Conversation, request: ToolCallRequest) -> ToolMessage | None:
        call = request.tool_call
        name = call["name"]
        if name not in self._max_ages or is_memory_tool(request.tool):
            return None
        earlier = conversation.user.tool_calls.lookup(
            name, call["args"], max_age=self._max_ages[name], project=conversation.run.project
        )
        if earlier is None:
            return None
        result = earlier.result
        is_content = isinstance(result, str) or (
            isinstance(result, list) and all(isinstance(block, dict) and "type" in block for block in result)
        )
        return ToolMessage(
            result if is_content else json.dumps(result, ensure_ascii=False),
            name=name,
            tool_call_id=call["id"],
            response_metadata={"reused_tool_call": earlier.id},
        )

    def record(self, conversation: Conversation, request: ToolCallRequest, outcome: object) -> None:
        """`outcome` is what the tool node returned, or the exception that it raised."""
        _record(conversation, request.tool_call, outcome, is_ours=is_memory_tool(request.tool))


def record_turn(conversation: Conversation, messages: Sequence[BaseMessage]) -> None:
    """For a graph whose tools run with no middleware."""
    turn = current(messages)
    for call in (call for each in turn for call in getattr(each, "tool_calls", ())):
        if reply := _reply(list(turn), call["id"]):
            _record(conversation, call, reply, is_ours=call["name"] in TOOLS)


def _record(conversation: Conversation, call: ToolCall, outcome: object, *, is_ours: bool) -> None:
    reply, run = _reply(outcome, call["id"]), conversation.run
    args, result, error = call["args"], reply.content if reply else None, None
    if isinstance(outcome, Exception):
        error = _both_ends(f"{type(outcome).__name__}: {outcome}")
    elif reply and reply.status == "error":
        result, error = None, _both_ends(reply.text)
    if is_ours:
        args, result, error = {}, NOT_KEPT, None if error is None else NOT_KEPT
    try:
        conversation.user.tool_calls.record(
            call["name"],
            args,
            result,
            error=error,
            call_id=call["id"] or None,
            project=run.project,
            session=run.thread,
        )
    except InvalidInput as refusal:
        # The tool has run, and the model must still get its result.
        _log.warning("A call of %.60s is not in the ledger: %s", call["name"], refusal)


def _both_ends(text: str) -> str:
    """The cause of a failure is often in its last line."""
    return text if len(text) <= 2 * _EACH_END else f"{text[:_EACH_END]}\n…\n{text[-_EACH_END:]}"


def _reply(outcome: object, call_id: str | None) -> ToolMessage | None:
    """A tool that returns a Command has put its reply among the command's messages."""
    if isinstance(outcome, ToolMessage):
        return outcome if outcome.tool_call_id == call_id else None
    update = getattr(outcome, "update", outcome)
    inside = update.get("messages") if isinstance(update, Mapping) else update
    replies = (_reply(each, call_id) for each in inside) if isinstance(inside, list) else ()
    return next(filter(None, replies), None)
