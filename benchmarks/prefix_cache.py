"""The share of a 20-turn thread's prompt bytes that a prefix cache could reuse, on BEAM's chats.

A turn's prompt is its tools and messages as OpenAI's API takes them. The replies are the chat's own.
"""

import json
from itertools import pairwise, takewhile
from statistics import mean
from typing import Any

from langchain.agents import create_agent
from langchain_core.messages import BaseMessage, convert_to_openai_messages
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.checkpoint.memory import InMemorySaver

from benchmarks.harness import parser, temporary_store
from examples.common import ScriptedModel
from graphmem import GraphMemory
from graphmem.langgraph import Context, MemoryMiddleware, memory_tools

_TURNS, _KNOWN = 20, 40
SETTINGS: dict[str, dict[str, Any]] = {
    "recalled into the system message": {"recall_into": "system"},
    "by default": {},
    "with prompt_budget=8000": {"prompt_budget": 8000},
}


def prompts_of(
    memory: GraphMemory, user: str, chat: list[dict[str, Any]], options: dict[str, Any]
) -> list[bytes]:
    asked, replies = (
        [each["content"] for each in chat if each["role"] == role] for role in ("user", "assistant")
    )
    prompts: list[bytes] = []

    def reply(messages: list[BaseMessage]) -> str:
        prompts.append(json.dumps(convert_to_openai_messages(messages)).encode())
        return str(replies[len(prompts) - 1])

    middleware = [MemoryMiddleware(memory, background=False, **options)]
    agent: Any = create_agent(
        ScriptedModel(script=reply),
        system_prompt="You are a helpful assistant.",
        middleware=middleware,
        checkpointer=InMemorySaver(),
        context_schema=Context,
    )
    for text in asked[:_TURNS]:
        agent.invoke(
            {"messages": [("user", text)]}, {"configurable": {"thread_id": "t"}}, context=Context(user)
        )
    return prompts


def reused(prompts: list[bytes]) -> float:
    shared = (
        takewhile(lambda pair: pair[0] == pair[1], zip(a, b, strict=False)) for a, b in pairwise(prompts)
    )
    return sum(1 for same in shared for _ in same) / sum(map(len, prompts))


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--chats", type=int, default=1)
    chosen = arguments.parse_args()
    chats = [each["messages"] for each in json.loads((chosen.data / "chat" / "beam.json").read_bytes())]
    with temporary_store() as memory:
        tools = json.dumps([convert_to_openai_tool(each) for each in memory_tools(memory)]).encode()
        for name, options in SETTINGS.items():
            threads = []
            for number, chat in enumerate(chats[: chosen.chats]):
                memory.user(user := f"{name} {number}").add(chat[:_KNOWN])
                threads.append(prompts_of(memory, user, chat[_KNOWN:], options))
            bare, with_tools = (
                mean(reused([start + each for each in some]) for some in threads) for start in (b"", tools)
            )
            print(f"{name}: {bare:.3f}, and {with_tools:.3f} with the memory tools")


if __name__ == "__main__":
    main()
