"""A coding assistant that records a decision, and explains it in a later thread."""

from langchain.agents import create_agent
from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from examples.common import arguments, chat, store_folder, tool_call
from graphmem import GraphMemory
from graphmem.langgraph import Context, MemoryMiddleware, memory_tools

INSTRUCTIONS = (
    "You help with a code base. When something is decided, call record_decision. "
    "When you are asked why something is as it is, call ask_why before you answer."
)


def script(prompt: list[BaseMessage]) -> AIMessage | str:
    last = prompt[-1]
    if isinstance(last, ToolMessage):
        return "\n".join(last.text.splitlines()[2:-1]) or "I have recorded that."
    if last.text.startswith("Why"):
        return tool_call("ask_why", question=last.text.partition("<memory>")[0].strip())
    return tool_call(
        "record_decision",
        decision="Keep background jobs in Postgres",
        chosen_because="a job and its order must commit together",
        constraints=["No second server to run"],
        alternatives=["Redis"],
    )


def main() -> None:
    model, path = arguments(__doc__, script)
    with store_folder(path) as folder, GraphMemory(path=folder) as memory:
        memory.warm_up()
        agent = create_agent(
            model,
            memory_tools(memory),
            system_prompt=INSTRUCTIONS,
            middleware=[MemoryMiddleware(memory)],
            context_schema=Context,
        )
        shop = Context(user_id="dana", project="shop")
        chat(
            agent,
            "Let's keep background jobs in Postgres rather than Redis. A job and its order must commit "
            "together, and we can't run a second server.",
            thread="design",
            context=shop,
        )
        chat(agent, "Why didn't we use Redis for the queue?", thread="review", context=shop)


if __name__ == "__main__":
    main()
