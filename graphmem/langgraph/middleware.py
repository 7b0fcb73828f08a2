"""`MemoryMiddleware`"""

import asyncio
import threading
import time
import warnings
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Annotated, Any, Literal, NoReturn, NotRequired, TypeVar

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

from graphmem.api.facade import AnyMemory, backend_of, synchronous
from graphmem.api.offloading import off_loop
from graphmem.core.errors import InvalidInput
from graphmem.core.forks import per_process
from graphmem.kinds.prompts.records import PromptVersion, placeholders
from graphmem.kinds.sessions.window import MESSAGE_OVERHEAD
from graphmem.kinds.threads.store import foreign_thread
from graphmem.langgraph.conversation import DEFAULT_BUDGET, DEFAULT_WAIT, Conversation, checked_wait
from graphmem.langgraph.ledger import Ledger, MaxAge
from graphmem.langgraph.outage import Breaker
from graphmem.langgraph.prefix import after_the_question, stamp, with_valid_thinking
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

T = TypeVar("T")
_OLLAMA_ROOM = 3000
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
        recall_into: Where recalled text goes. In "system" it makes a provider's prompt cache miss.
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
        recall_into: Literal["message", "system"] = "message",
    ) -> None:
        if recall_into not in ("message", "system"):
            raise InvalidInput(f'recall_into must be "message" or "system", not {recall_into!r:.40}.')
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
        self._into_system = recall_into == "system"
        self._open_turns = _OpenTurns()

    @per_process
    def _breaker(self) -> Breaker:
        return Breaker(backend_of(self._memory).database)

    def wrap_model_call(
        self, request: Request, handler: Callable[[Request], Response]
    ) -> Response | ExtendedModelResponse[Any]:
        enriched, prefix = self._with_memory(request)
        response = handler(enriched)
        stamp(response.result, prefix)
        if _calls_tools(response):
            self._remember(request.state)
        return self._binding_the_thread(request, response)

    async def awrap_model_call(
        self, request: Request, handler: Callable[[Request], Awaitable[Response]]
    ) -> Response | ExtendedModelResponse[Any]:
        enriched, prefix = await off_loop(self._with_memory, request)
        response = await handler(enriched)
        stamp(response.result, prefix)
        if _calls_tools(response):
            await off_loop(self._remember, request.state)
        return self._binding_the_thread(request, response)

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], ToolResult]
    ) -> ToolResult:
        if reused := self._reused(request):
            return reused
        try:
            if self._continues and is_memory_tool(request.tool):
                result = self._breaker.read(partial(handler, request)) or _unreachable(request)
            else:
                result = handler(request)
        except Exception as error:  # noqa: BLE001
            self._failed(request, error)
        self._record(request, result)
        return result

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[ToolResult]]
    ) -> ToolResult:
        if reused := await off_loop(self._reused, request):
            return reused
        try:
            if not (self._continues and is_memory_tool(request.tool)):
                result = await handler(request)
            elif self._breaker.is_open:
                result = _unreachable(request)
            else:
                running = asyncio.run_coroutine_threadsafe(
                    _awaited(handler(request)), asyncio.get_running_loop()
                )
                result = await off_loop(self._breaker.result_of, running) or _unreachable(request)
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

    def _with_memory(self, request: Request) -> tuple[Request, str]:
        """Also returns the digest of the prompt, for the answer's thinking."""
        conversation, messages = self._conversation(request.state), request.messages
        key = _turn_key(conversation.run, request.state["messages"])
        recalled = self._open_turns.get(key)
        instructions = self._instructions(refresh=recalled is None)
        shown = dict(enumerate(messages))
        if self._prompt_budget is not None:
            fixed = count_tokens(f"{instructions}\n\n{request.system_prompt or ''}\n\n") + MESSAGE_OVERHEAD
            shown = fitted(messages, self._prompt_budget - fixed - self._budget)
        if recalled is None:
            ids = stored_ids(messages)
            recalled = (
                self._read(partial(self._recall, conversation, messages, [ids[n] for n in shown])) or ""
            )
            self._open_turns.put(key, recalled)
        turns = list(shown.values())
        if self._into_system or not any(map(is_from_user, turns)):
            system = _between(instructions, request.system_message, recalled)
        else:
            system = _between(instructions, request.system_message, "")
            turns = after_the_question(turns, recalled, request.model_settings.get("cache_control"))
        _warn_if_cut(request, [*filter(None, [system]), *turns])
        turns, prefix = with_valid_thinking(system, turns)
        return request.override(system_message=system, messages=turns), prefix

    def _recall(
        self, conversation: Conversation, messages: Sequence[BaseMessage], in_prompt: list[str]
    ) -> str:
        if self._prompt_budget is not None:
            conversation.summarize_all_but(in_prompt)
        return conversation.recall(
            messages, in_prompt, budget=self._budget, wait=self._wait, shared=self._shared
        )

    def _instructions(self, *, refresh: bool) -> str:
        """In an outage, the version that was last read still serves."""
        if self._prompt_name is not None and refresh:
            self._prompt = self._read(partial(self._memory.prompts.get, self._prompt_name)) or self._prompt
        if (prompt := self._prompt) is None:
            return ""
        if prompt.system_prompt is None:
            raise InvalidInput(f"The prompt {prompt.name!r:.60} has no system_prompt. Set one.")
        values = {name: setting(get_config(), name) for name in placeholders(prompt.system_prompt)}
        return prompt.fill(prompt.system_prompt, {name: v for name, v in values.items() if v is not None})

    def _remember(self, state: Mapping[str, Any]) -> None:
        remember, now = self._conversation(state).remember, backend_of(self._memory).now()
        self._write(partial(remember, list(state["messages"]), background=self._background, at=now))

    def _reused(self, request: ToolCallRequest) -> ToolMessage | None:
        return self._read(partial(self._ledger.answer, self._conversation(request.state), request))

    def _record(self, request: ToolCallRequest, outcome: object) -> None:
        self._write(partial(self._ledger.record, self._conversation(request.state), request, outcome))

    def _failed(self, request: ToolCallRequest, error: Exception) -> NoReturn:
        # An interrupt is no failure: the call runs again when the thread is resumed.
        if not isinstance(error, GraphBubbleUp):
            self._record(request, error)
        raise error

    def _read(self, work: Callable[[], T]) -> T | None:
        return self._breaker.read(work) if self._continues else work()

    def _write(self, work: Callable[[], object]) -> None:
        if self._continues:
            self._breaker.write(work)
        else:
            work()


async def _awaited(result: Awaitable[T]) -> T:
    return await result


def _unreachable(request: ToolCallRequest) -> ToolMessage:
    call, text = request.tool_call, "Memory cannot be reached now. Go on without it."
    return ToolMessage(text, name=call["name"], tool_call_id=call["id"], status="error")


def _warn_if_cut(request: Request, prompt: Sequence[BaseMessage]) -> None:
    if (
        getattr(request.model, "num_ctx", 0) is None
        and count_tokens("".join(m.text for m in prompt)) > _OLLAMA_ROOM
    ):
        warnings.warn(
            "This prompt may not fit Ollama's default window, which it cuts without a word. "
            "Give the model num_ctx=16384, or set prompt_budget.",
            stacklevel=2,
        )


def _turn_key(run: Run, messages: Sequence[BaseMessage]) -> object:
    return run, next((each.id for each in reversed(messages) if is_from_user(each)), None), question(messages)


def _calls_tools(response: Response) -> bool:
    """Then the turn may be interrupted and never end, so what has been said so far is stored."""
    return any(getattr(message, "tool_calls", None) for message in response.result)


def _between(before: str, system: SystemMessage | None, after: str) -> SystemMessage | None:
    if not before and not after:
        return system
    own = system.content if system else ""
    if isinstance(own, str):
        content: str | list[Any] = "\n\n".join(filter(None, [before, own, after]))
    else:
        first, last = ([{"type": "text", "text": text}] if text else [] for text in (before, after))
        content = [*first, *own, *last]
    return system.model_copy(update={"content": content}) if system else SystemMessage(content)
