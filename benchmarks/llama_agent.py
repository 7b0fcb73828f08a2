"""An agent with the memory tools, against a real llama.cpp server."""

import time

from langchain.agents import create_agent
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver

from benchmarks.harness import parser, temporary_store
from benchmarks.llama_server import MODEL, served
from graphmem.langgraph import Context, MemoryMiddleware, memory_tools

TURNS = (
    "Hello! What can you do?",
    "Which city do I live in? Answer in a word.",
    "Thanks. And what do I play?",
)
_TEMPLATE = """{% if tools %}<|im_start|>system
Tools: {{ tools | tojson }}
Call one as <tool_call>{"name": ..., "arguments": ...}</tool_call><|im_end|>
{% endif %}{% for message in messages %}<|im_start|>{{ message.role }}
{{ message.content or '' }}{% for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}"""
"""SmolLM2's own template leaves tools out."""


def main() -> None:
    arguments = parser(__doc__, data=False)
    arguments.add_argument("--model", default=MODEL, help="a GGUF file, or a SmolLM2 model's name")
    model = arguments.parse_args().model
    template = [] if model.endswith(".gguf") else ["--jinja", "--chat-template", _TEMPLATE]
    with temporary_store() as memory, served(model, *template) as client:
        memory.user("alice").add("I live in Ghent. I play the oboe.")
        client.max_tokens, tools = 60, memory_tools(memory)
        agent = create_agent(
            client,
            tools,
            middleware=[MemoryMiddleware(memory)],
            checkpointer=InMemorySaver(),
            context_schema=Context,
        )
        for text in TURNS:
            start, given = time.monotonic(), {"messages": [("user", text)]}
            state = agent.invoke(given, {"configurable": {"thread_id": "t"}}, context=Context("alice"))  # type: ignore[call-overload]
            answer: AIMessage = state["messages"][-1]
            usage = answer.response_metadata["token_usage"]
            cached = usage["prompt_tokens_details"]["cached_tokens"]
            print(
                f"{time.monotonic() - start:.0f} s,",
                f"{cached} of {usage['prompt_tokens']} tokens cached: {answer.text!r}",
            )
        # This makes the server compile every schema into a grammar.
        forced = client.bind_tools(tools, tool_choice="required").invoke("Search memory for my home.")
        print("A forced call:", forced.tool_calls or forced.invalid_tool_calls or forced.text)


if __name__ == "__main__":
    main()
