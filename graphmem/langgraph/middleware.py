"""`MemoryMiddleware`"""

import logging
import threading
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Annotated, Any, Literal, NotRequired

from langchain.agents.middleware import (
    AgentMiddleware,
    AgentState,
    ExtendedModelResponse,
    ModelRequest,
    ModelResponse,
    ToolCallRequest,
)
from langchain.agents.middleware.types import PrivateStateAttr
from langchain_core.messages import BaseMessage, SystemMessage, ToolMessage
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.config import get_config
from langgraph.errors import GraphBubbleUp
from langgraph.types import Command

from graphmem.api.facade import AnyMemory, synchronous
from graphmem.api.offloading import off_loop
from graphmem.core.errors import InvalidInput, Unavailable
from graphmem.core.forks import per_process
from graphmem.kinds.prompts.records import PromptVersion, placeholders
from graphmem.kinds.sessions.window import MESSAGE_OVERHEAD
from graphmem.kinds.threads.store import foreign_thread
from graphmem.langgraph.conversation import DEFAULT_BUDGET, DEFAULT_WAIT, Conversation, checked_wait
from graphmem.langgraph.ledger import Ledger, MaxAge
from graphmem.langgraph.runs import Run, carried, setting
from graphmem.langgraph.saver import GraphMemSaver
from graphmem.langgraph.tools import is_memory_tool
from graphmem.langgraph.turns import is_from_user, question, stored_ids
from graphmem.langgraph.window import fitted
from graphmem.store.checks import several, whole_number
from graphmem.text.tokens import count_tokens

Request = ModelRequest[Any]
Response = ModelResponse[Any]
ToolResult = ToolMessage | Command[Any]

_log = logging.getLogger("graphmem")
_CONTEXT_SHARE_OF_PROMPT = 3
_LONGEST_TURN_SECONDS = 600


class _BoundState(AgentState[Any]):
    memory_user: NotRequired[Annotated[str, PrivateStateAttr]]
    """Whose thread this is, when another kind of checkpointer keeps it."""


class _OpenTurns:
    """What was recalled for the turns under way. One that is interrupted for long recalls afresh."""

    _lock = per_process(lambda _: threading.Lock())

    def __init__(self) -> None:
        self._texts: dict[object, tuple[float, str]] = {}

    def get(self, key: object) -> str | None:
        with self._lock:
            oldest = time.monotonic() - _LONGEST_TURN_SECONDS
            self._texts = {turn: kept for turn, kept in self._texts.items() if kept[0] > oldest}
            return self._texts[key][1] if key in self._texts else None

    def put(self, key: object, text: str) -> None:
        with self._lock:
            self._texts[key] = time.monotonic(), text

    def close(self, key: object) -> None:
        with self._lock:
            self._texts.pop(key, None)


class MemoryMiddleware(AgentMiddleware[_BoundState, Any, Any]):
    """Gives an agent the memory of the run's user. One instance serves every user.

    Args:
        budget: The most tokens of recalled context.
        prompt_budget: The most tokens of the whole prompt. Older turns give way to a summary.
        prompt: The name of a stored prompt to use as the system prompt. The run's context fills it.
        shared: The shared spaces to recall from too.
        reuse_tools: The tools whose repeated calls the ledger answers; as a dict, with maximum ages.
        background: Whether a turn is read for facts after the agent has answered.
        wait: How many seconds to wait for the user's queued work before recalling.
        on_unavailable: "continue" goes on without memory when the database cannot be reached.
    """

    state_schema = _BoundState

    def __init__(
        self,
        memory: AnyMemory,
        *,
        budget: int = DEFAULT_BUDGET,
        prompt_budget: int | None = None,
        prompt: str | None = None,
        shared: Iterable[str] = (),
        reuse_tools: Iterable[str] | Mapping[str, MaxAge] = (),
        background: bool = True,
        wait: float = DEFAULT_WAIT,
        on_unavailable: Literal["raise", "continue"] = "raise",
    ) -> None:
        if on_unavailable not in ("raise", "continue"):
            raise InvalidInput(f'on_unavailable must be "raise" or "continue", not {on_unavailable!r:.40}.')
        self._memory = synchronous(memory)
        self._budget = whole_number(budget, "budget", least=0)
        if prompt_budget is not None:
            self._budget = min(
                budget, whole_number(prompt_budget, "prompt_budget") // _CONTEXT_SHARE_OF_PROMPT
            )
        self._prompt_budget = prompt_budget
        self._prompt_name = prompt
        self._prompt: PromptVersion | None = None
        self._shared = several(shared)
        self._ledger = Ledger(reuse_tools)
        self._background = background
        self._wait = checked_wait(wait)
        self._continues = on_unavailable == "continue"
        self._open_turns = _OpenTurns()

    def wrap_model_call(
        self, request: Request, handler: Callable[[Request], Response]
    ) -> Response | ExtendedModelResponse[Any]:
        response = handler(self._with_memory(request))
        if _calls_tools(response):
            self._remember(request.state)
        return self._binding_the_thread(request, response)

    async def awrap_model_call(
        self, request: Request, handler: Callable[[Request], Awaitable[Response]]
    ) -> Response | ExtendedModelResponse[Any]:
        response = await handler(await off_loop(self._with_memory, request))
        if _calls_tools(response):
            await off_loop(self._remember, request.state)
        return self._binding_the_thread(request, response)

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], ToolResult]
    ) -> ToolResult:
        if reused := self._reused(request):
            return reused
        try:
            result = handler(request)
        except Exception as error:  # noqa: BLE001
            return self._failed(request, error)
        self._record(request, result)
        return result

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[ToolResult]]
    ) -> ToolResult:
        if reused := await off_loop(self._reused, request):
            return reused
        try:
            result = await handler(request)
        except Exception as error:  # noqa: BLE001
            return await off_loop(self._failed, request, error)
        await off_loop(self._record, request, result)
        return result

    def after_agent(self, state: _BoundState, runtime: object) -> None:  # noqa: ARG002
        self._open_turns.close(_turn_key(self._conversation(state).run, state["messages"]))
        self._remember(state)

    async def aafter_agent(self, state: _BoundState, runtime: object) -> None:
        await off_loop(self.after_agent, state, runtime)

    def _conversation(self, state: Mapping[str, Any]) -> Conversation:
        run = Run.of(get_config())
        if state.get("memory_user", run.user_id) != run.user_id:
            raise foreign_thread(run.thread, run.user_id)
        return Conversation(self._memory, run)

    def _binding_the_thread(
        self, request: Request, response: Response
    ) -> Response | ExtendedModelResponse[Any]:
        """GraphMemSaver binds its threads itself, and a thread that nothing saves needs no owner."""
        config = get_config()
        saver = carried(config, BaseCheckpointSaver)
        if saver is None or isinstance(saver, GraphMemSaver) or "memory_user" in request.state:
            return response
        return ExtendedModelResponse(response, Command(update={"memory_user": Run.of(config).user_id}))

    def _with_memory(self, request: Request) -> Request:
        conversation, messages = self._conversation(request.state), request.messages
        key = _turn_key(conversation.run, request.state["messages"])
        recalled = self._open_turns.get(key)
        instructions = self._instructions(refresh=recalled is None)
        shown = dict(enumerate(messages))
        if self._prompt_budget is not None:
            fixed = count_tokens(f"{instructions}\n\n{request.system_prompt or ''}\n\n") + MESSAGE_OVERHEAD
            shown = fitted(messages, self._prompt_budget - fixed - self._budget)
        if recalled is None:
            recalled, ids = "", stored_ids(messages)
            in_prompt = [ids[place] for place in shown]
            with self._outage():
                if self._prompt_budget is not None:
                    conversation.summarize_all_but(in_prompt)
                recalled = conversation.recall(
                    messages, in_prompt, budget=self._budget, wait=self._wait, shared=self._shared
                )
            self._open_turns.put(key, recalled)
        system = _between(instructions, request.system_message, recalled)
        return request.override(system_message=system, messages=list(shown.values()))

    def _instructions(self, *, refresh: bool) -> str:
        """In an outage, the version that was last read still serves."""
        if self._prompt_name is not None and refresh:
            with self._outage():
                self._prompt = self._memory.prompts.get(self._prompt_name)
        if (prompt := self._prompt) is None:
            return ""
        if prompt.system_prompt is None:
            raise InvalidInput(f"The prompt {prompt.name!r:.60} has no system_prompt. Set one.")
        values = {name: setting(get_config(), name) for name in placeholders(prompt.system_prompt)}
        return prompt.fill(prompt.system_prompt, {name: v for name, v in values.items() if v is not None})

    def _remember(self, state: Mapping[str, Any]) -> None:
        with self._outage():
            self._conversation(state).remember(state["messages"], background=self._background)

    def _reused(self, request: ToolCallRequest) -> ToolMessage | None:
        with self._outage():
            return self._ledger.answer(self._conversation(request.state), request)
        return None

    def _record(self, request: ToolCallRequest, outcome: object) -> None:
        with self._outage():
            self._ledger.record(self._conversation(request.state), request, outcome)

    def _failed(self, request: ToolCallRequest, error: Exception) -> ToolMessage:
        if self._continues and isinstance(error, Unavailable) and is_memory_tool(request.tool):
            call, text = request.tool_call, "Memory cannot be reached now. Go on without it."
            return ToolMessage(text, name=call["name"], tool_call_id=call["id"], status="error")
        # An interrupt is no failure: the call runs again when the thread is resumed.
        if not isinstance(error, GraphBubbleUp):
            self._record(request, error)
        raise error

    @contextmanager
    def _outage(self) -> Iterator[None]:
        try:
            yield
        except Unavailable as error:
            if not self._continues:
                raise
            _log.warning("Going on without memory: %s", error)


def _turn_key(run: Run, messages: Sequence[BaseMessage]) -> object:
    return run, next((each.id for each in reversed(messages) if is_from_user(each)), None), question(messages)


def _calls_tools(response: Response) -> bool:
    """Then the turn may be interrupted and never end, so what has been said so far is stored."""
    return any(getattr(message, "tool_calls", None) for message in response.result)


def _between(before: str, system: SystemMessage | None, after: str) -> SystemMessage | None:
    """Recalled text comes last, so that a provider's prompt cache still matches what is constant."""
    if not before and not after:
        return system
    own = system.content if system else ""
    if isinstance(own, str):
        content: str | list[Any] = "\n\n".join(filter(None, [before, own, after]))
    else:
        first, last = ([{"type": "text", "text": text}] if text else [] for text in (before, after))
        content = [*first, *own, *last]
    return system.model_copy(update={"content": content}) if system else SystemMessage(content)
