"""A travel assistant that remembers each traveller's preferences across threads."""

from langchain.agents import create_agent
from langchain_core.messages import BaseMessage

from examples.common import arguments, chat, store_folder
from graphmem import GraphMemory
from graphmem.langgraph import Context, GraphMemSaver, MemoryMiddleware


def script(prompt: list[BaseMessage]) -> str:
    if "?" not in prompt[-1].text.partition("<memory>")[0]:
        return "Noted."
    known = [
        line for line in prompt[-1].text.splitlines() if line.startswith("- ") and "assistant]" not in line
    ]
    return "\n".join(["I will plan around this:", *known]) if known else "Tell me what you like first."


def main() -> None:
    model, path = arguments(__doc__, script)
    with store_folder(path) as folder, GraphMemory(path=folder) as memory:
        memory.warm_up()
        agent = create_agent(
            model,
            system_prompt="You plan trips. Be brief, and use what you know of the traveller.",
            middleware=[MemoryMiddleware(memory)],
            checkpointer=GraphMemSaver(memory),
            context_schema=Context,
        )
        alice, bob = Context(user_id="alice"), Context(user_id="bob")
        chat(
            agent,
            "I live in Seoul. I prefer aisle seats, and I am allergic to peanuts.",
            thread="spring",
            context=alice,
        )
        chat(agent, "I moved to Busan.", thread="summer", context=alice)
        chat(agent, "Can you find me a flight to Lisbon?", thread="autumn", context=alice)
        chat(agent, "Can you find me a flight to Lisbon?", thread="bob-1", context=bob)


if __name__ == "__main__":
    main()
