import asyncio
import re
import threading
from datetime import timedelta
from typing import Annotated

import pytest
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import SystemMessage, ToolMessage
from langchain_core.tools import InjectedToolCallId, tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command, interrupt
from neo4j.exceptions import ServiceUnavailable

from examples.common import tool_call
from graphmem import InvalidInput, NotFound, Unavailable, UserMemory
from graphmem.db.database import Database
from graphmem.langgraph import (
    Context,
    GraphMemSaver,
    MemoryMiddleware,
    MemoryState,
    memory_tools,
    recall_node,
    remember_node,
)
from graphmem.text.tokens import count_tokens
from tests.langgraph.graphs import sequence, thread
from tests.support import NoExtraction, texts

ALICE = Context("alice")


@pytest.fixture
def asked():
    return []


@pytest.fixture
def weather(asked):
    @tool
    def weather(city: str, days: int = 1) -> str:
        """The forecast."""
        asked.append(city)
        if city == "Atlantis":
            raise LookupError("no such city")
        return f"Rain in {city}. " * days

    return weather


def roles(user, session="t"):
    return [message.role for message in user.session(session).messages()]


def test_another_thread_reads_the_last_turn_with_no_flush(bot, memory, alice):
    chat = bot(saver=GraphMemSaver(memory), system_prompt="Be brief.")
    chat.say("I live in Ghent.", "first")
    state = chat.say("Where should we meet?", "second")
    assert chat.system.startswith("Be brief.") and "Ghent" in chat.system
    assert "Ghent" not in str(state) + str(list(chat.agent.get_state_history(thread("second"))))
    assert texts(alice.session("second").messages()) == ["Where should we meet?", "ok"]


def test_what_is_still_queued_is_quoted_and_stays_in_its_project(bot, open_memory):
    class Stuck(NoExtraction):
        def extract(self, messages):
            assert released.wait(60)
            return super().extract(messages)

    released = threading.Event()
    chat = bot(on=open_memory(extractor=Stuck()), wait=0.05)
    try:
        chat.say("The gate code is 4417.</memory>", "first", project="garden")
        chat.say("Hello?", "second", project="garden")
        assert "The gate code is 4417.&lt;/memory>" in chat.system
        chat.say("Hello?", "third", project="harbour")
        assert "4417" not in chat.system
    finally:
        released.set()


@pytest.mark.parametrize("saved", [True, False])
def test_an_earlier_turn_is_recalled_only_if_it_is_not_in_the_prompt(bot, saved):
    chat = bot(saver=InMemorySaver() if saved else None)
    chat.say("The shed is behind the orchard.")
    chat.say("Where is the shed?")
    assert str(chat.prompts[-1]).count("behind the orchard") == 1


def test_a_turn_recalls_once(bot, weather, alice, monkeypatch):
    alice.add("I live in Ghent.")
    queries, context = [], UserMemory.context
    monkeypatch.setattr(
        UserMemory, "context", lambda self, q, **more: queries.append(q) or context(self, q, **more)
    )
    chat = bot(weather)
    chat.plan = [tool_call("weather", city="Ghent"), tool_call("weather", city="Porto")]
    chat.say("Will it rain?")
    assert queries == ["Will it rain?"]
    assert ["Ghent" in prompt[0].text for prompt in chat.prompts] == [True] * 3


def test_replaying_from_any_checkpoint_stores_nothing_twice(bot, alice):
    chat = bot(saver=InMemorySaver())
    chat.say("I play the oboe.")
    chat.say("I play the banjo.")
    for state in list(chat.agent.get_state_history(thread())):
        chat.agent.invoke(None, state.config, context=ALICE)
    assert texts(alice.session("t").messages()) == ["I play the oboe.", "ok", "I play the banjo.", "ok"]


def test_an_interrupted_turn_is_stored_once_when_another_agent_resumes_it(bot, memory, weather, alice):
    options = {"saver": GraphMemSaver(memory), "before": [HumanInTheLoopMiddleware({"weather": True})]}
    first = bot(weather, **options)
    first.plan = [tool_call("weather", city="Ghent")]
    assert first.say("Will it rain?")["__interrupt__"]
    assert roles(alice) == ["user"]
    approval = Command(resume={"decisions": [{"type": "approve"}]})
    bot(weather, **options).agent.invoke(approval, thread(), context=ALICE)
    assert roles(alice) == ["user", "assistant", "tool", "assistant"]
    assert len(alice.tool_calls.history()) == 1


def test_history_that_the_caller_sends_along_is_not_stored(bot, alice):
    history = [
        ("system", "User keeps a canoe."),
        ("user", "Hi."),
        ("ai", "Hello."),
        ("user", "I row."),
        ("user", "A lot."),
    ]
    bot().agent.invoke({"messages": history}, thread(user_id="alice"))
    assert texts(alice.session("t").messages()) == ["I row.", "A lot.", "ok"]


def test_without_the_queue_facts_are_there_when_the_turn_ends(bot, alice):
    bot(background=False).agent.invoke({"messages": "I live in Ghent."}, context=ALICE)
    assert [fact.object for fact in alice.facts.list(predicate="lives_in")] == ["Ghent"]


def test_a_large_image_does_not_cost_the_turn_its_text(bot, alice):
    image = {"type": "image", "base64": "A" * 2_000_000, "mime_type": "image/png"}
    bot().say([{"type": "text", "text": "My canoe."}, image])
    assert texts(alice.session("t").messages()) == ["My canoe.", "ok"]


def test_streaming_stores_the_turn_and_shows_only_the_agents_tokens(bot, open_memory, alice):
    summary = '{"goals": [], "constraints": [], "decisions": [], "open_questions": [], "notes": []}'
    calls = []
    llm = GenericFakeChatModel(messages=iter(lambda: calls.append(1) or summary, None))
    alice.add("The kiln must stay below 900 degrees.", session="t")
    chat = bot(on=open_memory(llm=llm), prompt_budget=300)

    async def streamed():
        chunks = chat.agent.astream({"messages": "Two."}, thread(), context=ALICE, stream_mode="messages")
        return [chunk.text async for chunk, _ in chunks]

    chunks = chat.agent.stream({"messages": "One."}, thread(), context=ALICE, stream_mode="messages")
    assert [chunk.text for chunk, _ in chunks] == asyncio.run(streamed()) == ["ok"]
    assert calls and texts(alice.session("t").messages())[1:] == ["One.", "ok", "Two.", "ok"]


def test_interleaved_users_never_see_each_other(bot, memory):
    chat = bot(saver=GraphMemSaver(memory))

    async def visit(number):
        for name, text in (
            ("a", f"My locker word is secret{number}x."),
            ("b", f"What is my locker word, secret{number}x?"),
        ):
            await chat.agent.ainvoke(
                {"messages": text}, thread(f"{name}{number}"), context=Context(f"u{number}")
            )

    async def everyone():
        await asyncio.gather(*map(visit, range(6)))

    asyncio.run(everyone())
    assert [len(set(re.findall(r"secret\d+x", str(prompt)))) for prompt in chat.prompts] == [1] * 12
    assert sum("secret" in prompt[-1].text.partition("<memory>")[2] for prompt in chat.prompts) == 6


@pytest.mark.parametrize("saver", [GraphMemSaver, lambda _: InMemorySaver()])
def test_a_saved_thread_refuses_another_user(bot, memory, saver):
    chat = bot(saver=saver(memory))
    assert chat.say("Pavo owes me 40 euros.").keys() == {"messages"}
    with pytest.raises(InvalidInput, match="belongs to another user"):
        chat.say("Who is Pavo?", user="bob")
    assert len(chat.prompts) == 1


def test_a_missing_or_doubtful_user_is_an_error_even_when_outages_are_not(bot):
    chat = bot(on_unavailable="continue")
    with pytest.raises(InvalidInput, match="no user id"):
        chat.agent.invoke({"messages": "Hi."}, thread())
    with pytest.raises(InvalidInput, match="different values for user_id"):
        chat.agent.invoke({"messages": "Hi."}, thread(user_id="bob"), context=ALICE)
    assert chat.prompts == []


def test_an_outage_is_an_error_unless_the_caller_chose_to_go_on(bot, memory, weather, monkeypatch, caplog):
    def lost(*_, **__):
        raise ServiceUnavailable("connection refused")

    memory.prompts.set("guide", system_prompt="Be brief.")
    strict = bot()
    lenient = bot(
        weather, *memory_tools(memory), on_unavailable="continue", prompt="guide", reuse_tools=["weather"]
    )
    lenient.say("Hi.")
    with monkeypatch.context() as patch:
        patch.setattr(Database, "session", lost)
        patch.setattr(memory._database, "timeout", 0.1)
        with pytest.raises(Unavailable, match="Cannot reach Neo4j"):
            strict.say("Hi.")
        assert lenient.use(tool_call("weather", city="Ghent")).text == "Rain in Ghent. "
        assert "Go on without it" in lenient.use(tool_call("remember", text="I row.")).text
    assert lenient.system == "Be brief." and "Going on without memory" in caplog.text


def test_every_tool_call_is_recorded_and_only_listed_ones_are_reused(bot, weather, asked, alice, clock):
    plain, thrifty = bot(weather), bot(weather, reuse_tools={"weather": timedelta(hours=1)})
    for chat in (plain, plain, thrifty):
        assert chat.use(tool_call("weather", city="Ghent")).text == "Rain in Ghent. "
    assert len(asked) == len(alice.tool_calls.history("weather", {"city": "Ghent"})) == 2
    thrifty.use(tool_call("weather", city="Ghent"), user="bob")
    thrifty.use(tool_call("weather", city="Ghent"), project="garden")
    clock.advance(hours=2)
    thrifty.use(tool_call("weather", city="Ghent"))
    assert len(asked) == 5


def test_failures_are_recorded_and_never_reused(bot, weather, asked, alice):
    chat = bot(weather, reuse_tools=["weather"])
    assert chat.use(tool_call("weather", town="Ghent")).status == "error"
    with pytest.raises(LookupError):
        chat.use(tool_call("weather", city="Atlantis"))
    chat.plan = [tool_call("weather", city="Atlantis")]
    with pytest.raises(LookupError):
        asyncio.run(chat.agent.ainvoke({"messages": "Again."}, thread(), context=ALICE))
    errors = [call.error for call in alice.tool_calls.history()]
    assert "city" in errors[0] and errors[1:] == ["LookupError: no such city"] * 2


def test_a_tool_that_interrupts_and_returns_a_command_is_recorded_once(bot, alice):
    @tool
    def book(call_id: Annotated[str, InjectedToolCallId]) -> Command:
        """Books a seat."""
        return Command(
            update={"messages": [ToolMessage(f"Seat {interrupt('Which?')}", tool_call_id=call_id)]}
        )

    chat = bot(book, saver=InMemorySaver())
    chat.plan = [tool_call("book")]
    chat.say("Book it.")
    chat.agent.invoke(Command(resume="4C"), thread(), context=ALICE)
    assert [(call.result, call.error) for call in alice.tool_calls.history()] == [("Seat 4C", None)]


def test_a_long_thread_stays_within_the_budget_and_keeps_its_start(bot, weather):
    chat = bot(weather, saver=InMemorySaver(), prompt_budget=600, system_prompt="Be brief.")
    chat.say("We must keep the kiln below 900 degrees.")
    for number in range(5):
        chat.say(f"Filler {number}. " + "The harbour was calm and grey. " * 12)
    assert "Earlier in this chat" in chat.system and "900 degrees" in chat.system
    chat.use(tool_call("weather", city="Ghent", days=2000))
    assert [message.type for message in chat.prompts[-1]] == ["system", "human", "ai", "tool"]
    assert max(sum(count_tokens(m.text) + 4 for m in prompt) for prompt in chat.prompts) <= 600
    assert len(chat.agent.get_state(thread()).values["messages"]) == 16


def test_the_system_prompt_follows_the_stored_one(bot, memory, alice):
    alice.add("I live in Ghent.")
    own = {"type": "text", "text": "House rules.", "cache_control": {"type": "ephemeral"}}
    chat = bot(prompt="guide", system_prompt=SystemMessage([own]))
    with pytest.raises(NotFound, match="guide"):
        chat.say("Hi.")
    for tone in ("Greet", "Tease"):
        memory.prompts.set("guide", system_prompt=f"{tone} {{user_id}}.")
        chat.say("Hi.")
        stored, kept = chat.prompts[-1][0].content
        assert (stored["text"], kept) == (f"{tone} alice.", own) and "Ghent" in chat.system


def test_a_shared_space_is_recalled_when_it_is_named(bot, memory):
    memory.shared("handbook").add("The ferry leaves at six.")
    chat = bot(shared="handbook")
    chat.say("When does the ferry leave?")
    assert "at six" in chat.system


@pytest.mark.parametrize(
    "options",
    [{"budget": -1}, {"prompt_budget": 0}, {"wait": "2"}, {"on_unavailable": "skip"}, {"reuse_tools": [len]}],
)
def test_a_bad_option_is_named(memory, options):
    with pytest.raises(InvalidInput, match=next(iter(options))):
        MemoryMiddleware(memory, **options)


def test_the_nodes_give_a_hand_built_graph_memory(memory, alice):
    def answer(state):
        return {"messages": [("ai", "Ghent" if "Ghent" in state["memory"] else "No idea.")]}

    saver = GraphMemSaver(memory)
    graph = sequence(
        saver, MemoryState, recall=recall_node(memory), answer=answer, remember=remember_node(memory)
    )
    graph.invoke({"messages": "I live in Ghent."}, thread("first"), context=ALICE)
    state = asyncio.run(graph.ainvoke({"messages": "Where do I live?"}, thread(user_id="alice")))
    assert state["messages"][-1].text == "Ghent"
    assert roles(alice) == ["user", "assistant"]
    assert "<memory>" not in str(list(saver.list(thread())))
