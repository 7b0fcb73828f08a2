"""What the examples share: their arguments, a throw-away store, and a model that needs no key."""

import argparse
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from langchain.chat_models import init_chat_model
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from graphmem.local.server import LocalServer

Script = Callable[[list[BaseMessage]], AIMessage | str]


class ScriptedModel(BaseChatModel):
    """Answers with a plain function of its prompt, so it knows only what memory has put there."""

    script: Script

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, *_tools: Any, **_options: Any) -> Self:
        return self

    def _generate(self, messages: list[BaseMessage], *_more: Any, **_options: Any) -> ChatResult:
        reply = self.script(messages)
        return ChatResult(
            generations=[ChatGeneration(message=AIMessage(reply) if isinstance(reply, str) else reply)]
        )


def tool_call(name: str, /, **arguments: Any) -> AIMessage:
    return AIMessage("", tool_calls=[{"name": name, "args": arguments, "id": uuid.uuid4().hex}])


def arguments(description: str | None, script: Script) -> tuple[BaseChatModel, Path | None]:
    """The model and the store's folder that the command line names."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--model", help="a LangChain name, as PROVIDER:MODEL (default: a scripted model)")
    parser.add_argument("--path", type=Path, help="a local store to keep (default: a temporary one)")
    given = parser.parse_args()
    return init_chat_model(given.model) if given.model else ScriptedModel(script=script), given.path


@contextmanager
def store_folder(kept: Path | None = None) -> Iterator[Path]:
    if kept:
        yield kept
        return
    with tempfile.TemporaryDirectory(prefix="graphmem-example-") as folder:
        try:
            yield Path(folder)
        finally:
            LocalServer(Path(folder)).stop()


def chat(agent: Any, text: str, *, thread: str, context: Any) -> None:
    state = agent.invoke(
        {"messages": [("user", text)]}, {"configurable": {"thread_id": thread}}, context=context
    )
    print(f"{context.user_id} [{thread}]: {text}\nassistant: {state['messages'][-1].text}\n")
