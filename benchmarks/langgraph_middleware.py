"""What MemoryMiddleware adds to a turn, and whether users who talk at once stay apart."""

import asyncio
import random
import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from langchain.agents import create_agent
from langchain_core.messages import BaseMessage

from benchmarks.harness import FastEmbedder, NoExtraction, milliseconds, p50, p95, parser, temporary_store
from examples.common import ScriptedModel
from graphmem import GraphMemory
from graphmem.langgraph import Context, GraphMemSaver, MemoryMiddleware

_THINGS = "ferry kiln orchard ticket ladder invoice lantern canoe piano shed valve parrot".split()
_DOINGS = "painted sold mended borrowed moved cleaned measured insured".split()
_ANSWER = "That sounds sensible."
_WARM_UP_TURNS = 30
_USERS = 50


def sentence(seed: object) -> str:
    chance = random.Random(str(seed))
    return (
        f"We {chance.choice(_DOINGS)} the {chance.choice(_THINGS)} before the {chance.choice(_THINGS)} came."
    )


def overhead(memory: GraphMemory, history: int, turns: int) -> None:
    """The queue is drained between measurements, as it would be while a person reads and types."""
    model = ScriptedModel(script=lambda _: _ANSWER)
    bare = create_agent(model, context_schema=Context)
    remembering = create_agent(model, middleware=[MemoryMiddleware(memory)], context_schema=Context)
    for name in ("by-agent", "by-hand"):
        memory.user(name).add([sentence(number) for number in range(history)], session="history")
    user = memory.user("by-hand")

    def turn(agent: Any, text: str) -> None:
        config = {"configurable": {"thread_id": "chat"}}
        agent.invoke({"messages": [("user", text)]}, config, context=Context("by-agent"))

    works: dict[str, Callable[[str], object]] = {
        "bare turn": partial(turn, bare),
        "turn with memory": partial(turn, remembering),
        "context": user.context,
        "background add": lambda text: user.add(
            [("user", text), ("assistant", _ANSWER)], session="chat", background=True
        ),
    }
    times = defaultdict(list)
    for number in range(-_WARM_UP_TURNS, turns):
        for name, work in works.items():
            # Each gets a text of its own, so that none is served from what another has cached.
            times[name].append(milliseconds(partial(work, sentence((name, number)))))
            memory.flush()
    medians = {name: p50(taken[_WARM_UP_TURNS:]) for name, taken in times.items()}
    for name, taken in times.items():
        print(f"{name:<17} p50 {medians[name]:6.1f} ms  p95 {p95(taken[_WARM_UP_TURNS:]):6.1f} ms")
    added = medians["turn with memory"] - medians["bare turn"]
    ratio = added / (medians["context"] + medians["background add"])
    print(f"The middleware adds {added:.1f} ms: {ratio:.2f} times context plus add (target: at most 1.5)")
    in_a_row = [milliseconds(partial(turn, remembering, sentence(number))) for number in range(20)]
    print(f"With no pause, when a turn waits for the last one to be read: p50 {p50(in_a_row):.1f} ms")


async def isolation(memory: GraphMemory) -> None:
    prompts: list[list[BaseMessage]] = []

    def reply(prompt: list[BaseMessage]) -> str:
        prompts.append(prompt)
        return _ANSWER

    agent: Any = create_agent(
        ScriptedModel(script=reply),
        middleware=[MemoryMiddleware(memory)],
        checkpointer=GraphMemSaver(memory),
        context_schema=Context,
    )

    async def visit(number: int) -> None:
        said = (f"My locker word is secret{number}x.", f"I am guest{number}x. What is my locker word?")
        for place, text in enumerate(said):
            config = {"configurable": {"thread_id": f"{number}-{place}"}}
            await agent.ainvoke({"messages": [("user", text)]}, config, context=Context(f"user-{number}"))

    await asyncio.gather(*map(visit, range(_USERS)))
    texts = ["\n".join(message.text for message in prompt) for prompt in prompts]
    mixed = sum(len(set(re.findall(r"(?:secret|guest)(\d+)x", text))) > 1 for text in texts)
    recalled = sum("guest" in text and "secret" in text for text in texts)
    print(f"{_USERS} users at once: {mixed} of {len(texts)} prompts hold another user's text (target: 0)")
    print(f"{recalled} of {_USERS} second turns, each in a new thread, hold the user's own word")


def main() -> None:
    arguments = parser(__doc__, data=False)
    arguments.add_argument("--history", type=int, default=500, help="messages that each user starts with")
    arguments.add_argument("--turns", type=int, default=100)
    arguments.add_argument("--fast", action="store_true", help="use stand-ins for the default models")
    given = arguments.parse_args()
    models: dict[str, Any] = {"embedder": FastEmbedder(), "extractor": NoExtraction()} if given.fast else {}
    with temporary_store(**models) as memory:
        overhead(memory, given.history, given.turns)
        asyncio.run(isolation(memory))


if __name__ == "__main__":
    main()
