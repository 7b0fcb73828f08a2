import pytest
from langchain.agents import create_agent
from langchain_core.messages import ToolMessage

from examples.common import ScriptedModel
from graphmem.langgraph import Context, MemoryMiddleware
from tests.langgraph.graphs import thread


class Bot:
    """An agent whose model notes each prompt. It makes the tool calls in `plan`, and then says "ok"."""

    def __init__(self, memory, tools=(), *, saver=None, system_prompt=None, before=(), **options):
        self.prompts, self.plan = [], []
        self.agent = create_agent(
            ScriptedModel(script=self._reply),
            tools,
            system_prompt=system_prompt,
            middleware=[*before, MemoryMiddleware(memory, **options)],
            checkpointer=saver,
            context_schema=Context,
        )

    def say(self, text, name="t", user="alice", project=None):
        given = {"messages": [{"role": "user", "content": text}]}
        return self.agent.invoke(given, thread(name), context=Context(user, project))

    def use(self, call, **where):
        """What the tool answered."""
        self.plan = [call]
        return [m for m in self.say("Go on.", **where)["messages"] if isinstance(m, ToolMessage)][-1]

    @property
    def system(self):
        """The system prompt, and what was recalled beside the user's last words."""
        asked = [message.text for message in self.prompts[-1] if message.type == "human"][-1]
        own = "".join(message.text for message in self.prompts[-1] if message.type == "system")
        return "\n\n".join(filter(None, [own, "".join(asked.partition("<memory>")[1:])]))

    def _reply(self, prompt):
        self.prompts.append(prompt)
        return self.plan.pop(0) if self.plan else "ok"


@pytest.fixture
def bot(memory):
    return lambda *tools, on=memory, **options: Bot(on, tools, **options)
