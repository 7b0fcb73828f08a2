"""Nodes for a hand-built `StateGraph`."""

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, NotRequired

from langchain_core.messages import BaseMessage, convert_to_messages
from langchain_core.runnables import Runnable, RunnableConfig, RunnableLambda
from langgraph.channels import UntrackedValue
from langgraph.graph import MessagesState

from graphmem.api.facade import AnyMemory, synchronous
from graphmem.api.offloading import off_loop
from graphmem.core.errors import InvalidInput
from graphmem.langgraph.conversation import DEFAULT_BUDGET, DEFAULT_WAIT, Conversation, checked_wait
from graphmem.langgraph.ledger import record_turn
from graphmem.langgraph.runs import Run
from graphmem.langgraph.turns import stored_ids
from graphmem.store.checks import several, whole_number

Node = Runnable[Any, dict[str, Any]]


class MemoryState(MessagesState):
    """Messages, and recalled text that no checkpoint keeps."""

    memory: Annotated[NotRequired[str], UntrackedValue(str)]


def recall_node(
    memory: AnyMemory,
    *,
    key: str = "memory",
    budget: int = DEFAULT_BUDGET,
    wait: float = DEFAULT_WAIT,
    shared: Iterable[str] = (),
) -> Node:
    """Writes context for the user's last message to the state's `key`."""
    opened, spaces = synchronous(memory), several(shared)
    budget, wait = whole_number(budget, "budget", least=0), checked_wait(wait)

    def recall(state: Any, config: RunnableConfig) -> dict[str, Any]:
        conversation, messages = Conversation(opened, Run.of(config)), _messages(state)
        return {
            key: conversation.recall(messages, stored_ids(messages), budget=budget, wait=wait, shared=spaces)
        }

    return _node(recall)


def remember_node(memory: AnyMemory, *, background: bool = True) -> Node:
    """Stores the current turn's messages and tool calls, once."""
    opened = synchronous(memory)

    def remember(state: Any, config: RunnableConfig) -> dict[str, Any]:
        conversation, messages = Conversation(opened, Run.of(config)), _messages(state)
        conversation.remember(messages, background=background)
        record_turn(conversation, messages)
        return {}

    return _node(remember)


def _node(work: Callable[[Any, RunnableConfig], dict[str, Any]]) -> Node:
    async def asynchronously(state: Any, config: RunnableConfig) -> dict[str, Any]:
        return await off_loop(work, state, config)

    return RunnableLambda(work, asynchronously, name=work.__name__)


def _messages(state: Any) -> list[BaseMessage]:
    given = state.get("messages") if isinstance(state, Mapping) else getattr(state, "messages", None)
    if given is None:
        raise InvalidInput("The graph's state has no `messages`. Base it on MemoryState or MessagesState.")
    return convert_to_messages(given)
