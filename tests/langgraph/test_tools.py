import asyncio
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from examples.common import tool_call
from graphmem import InvalidInput
from graphmem.langgraph import memory_tools
from tests.langgraph.graphs import thread
from tests.support import objects


@pytest.fixture
def tools(memory):
    return {tool.name: tool for tool in memory_tools(memory)}


@pytest.fixture
def use(tools):
    def call(name, user="alice", project=None, **arguments):
        return tools[name].invoke(arguments, thread(user_id=user, project=project))

    return call


def first_id(text):
    return re.search(r"id (\w{32})", text)[1]


def test_no_tool_lets_the_model_choose_a_user_or_run_cypher(tools):
    arguments = {name for tool in tools.values() for name in tool.args}
    assert len(tools) == 13
    assert not [name for name in arguments if re.search("user|owner|cypher|config", name)]


def test_what_is_remembered_is_found_and_can_be_forgotten(use, server):
    use("remember", text="My locker word is marzipan.")
    found = use("search_memory", query="locker word")
    assert "marzipan" in found
    assert use("search_memory", "bob", query="locker word") == "Nothing was found."
    assert "no memory with the id" in use("forget", "bob", id=first_id(found))
    assert "1 messages" in use("forget", id=first_id(found))
    assert server.holding("marzipan") == []


def test_an_agents_own_memory_calls_leave_no_copy_behind(bot, memory, alice, server):
    chat = bot(*memory_tools(memory))
    saved = chat.use(tool_call("remember", text="My locker word is marzipan."))
    assert "marzipan" in chat.use(tool_call("search_memory", query="marzipan")).text
    chat.use(tool_call("forget", id=first_id(saved.text)))
    memory.flush()
    assert [call.tool for call in alice.tool_calls.history()] == ["remember", "search_memory", "forget"]
    assert server.holding("marzipan") == []


@pytest.mark.parametrize("predicate", ["lives_in", "likes"])
@pytest.mark.parametrize(
    ("correction", "now", "then"),
    [
        ({"new_value": "Porto"}, ["Porto"], ["Ghent"]),
        ({"new_value": "Porto", "never_true": True}, ["Porto"], ["Porto"]),
        ({}, [], ["Ghent"]),
        ({"never_true": True}, [], []),
        ({"new_value": " "}, ["Ghent"], ["Ghent"]),
    ],
)
def test_a_fact_is_corrected(use, alice, predicate, correction, now, then):
    alice.facts.add("user", predicate, "Ghent", valid_from="2020-01-01")
    use("correct_fact", id=first_id(use("search_memory", query="Ghent", kind="fact")), **correction)
    assert (objects(alice.facts.list()), objects(alice.facts.list(as_of="2021-01-01"))) == (now, then)


def test_a_block_is_edited_and_a_full_one_offers_the_ways_out(use, alice):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda line: use("edit_block", label="plan", text=line), ["tea", "kiln", "oboe"]))
    use("edit_block", label="plan", action="replace", old="tea", text="coffee")
    use("edit_block", label="plan", action="evict", old="oboe")
    assert "compress it, split it" in use("edit_block", label="plan", text="x" * 2000)
    assert sorted(alice.blocks.get("plan").text.split()) == ["coffee", "kiln"]


def test_a_decision_is_recorded_and_explained_within_its_project(use, alice):
    old = use(
        "record_decision",
        project="shop",
        decision="Use NextAuth",
        alternatives=["Clerk"],
        chosen_because="cost",
    )
    answer = use("ask_why", project="shop", question="Why not Clerk?")
    assert "Instead of: Clerk" in answer and "Because: cost" in answer
    assert use("ask_why", project="blog", question="Why not Clerk?") == "No decision was found."
    use("record_decision", project="shop", decision="Use passkeys", supersedes=first_id(old))
    assert alice.decisions.get(first_id(old)).superseded_by


def test_a_tool_call_is_looked_up(tools, alice):
    alice.tool_calls.record("weather", {"city": "Ghent", "days": 2}, {"sky": "비"})

    def look_up(**arguments):
        call = tools["look_up_tool_call"].ainvoke(
            {"tool": "weather", "arguments": arguments}, thread(user_id="alice")
        )
        return asyncio.run(call)

    assert '{"sky": "비"}' in look_up(days=2, city="Ghent")
    assert "Call the tool itself" in look_up(city="Porto")


def test_wrong_arguments_come_back_as_advice(bot, memory):
    chat = bot(*memory_tools(memory))
    for name, arguments, advice in [
        ("search_memory", {}, "query: Field required"),
        ("search_memory", {"query": "tea", "user_id": "bob"}, "it takes query, limit"),
        ("search_memory", {"query": "tea", "as_of": "last spring"}, "ISO string"),
        ("remember", {"text": ["tea"]}, "valid string"),
        ("forget", {"id": "tea"}, "Take an id from search_memory"),
        ("edit_block", {"label": "plan", "action": "replace", "text": "tea"}, "needs `old`"),
    ]:
        reply = chat.use(tool_call(name, **arguments))
        assert reply.status == "error" and advice in reply.text


def test_a_missing_user_is_the_applications_error(tools):
    with pytest.raises(InvalidInput, match="no user id"):
        tools["search_memory"].invoke({"query": "tea"})
