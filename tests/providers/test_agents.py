"""An agent with the real clients, against each provider's rules."""

import json
from itertools import pairwise

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_anthropic.middleware import AnthropicPromptCachingMiddleware
from langgraph.types import Command

from graphmem import InvalidInput
from graphmem.langgraph import Context, GraphMemSaver, MemoryMiddleware, memory_tools, with_recalled
from graphmem.langgraph.runs import Run
from tests.langgraph.graphs import thread
from tests.providers.servers import Anthropic, Ollama, OpenAI

TURNS = [
    "I moved to Busan.",
    "I play the oboe.",
    "Where do I live?",
    "I use Postgres.",
    "Do I play the oboe?",
]


def agent_of(memory, client, before=(), **options):
    return create_agent(
        client,
        memory_tools(memory),
        system_prompt="Be brief.",
        middleware=[*before, MemoryMiddleware(memory, background=False, **options)],
        checkpointer=GraphMemSaver(memory),
        context_schema=Context,
    )


def say(agent, text):
    given = text if isinstance(text, Command) else {"messages": [("user", text)]}
    return agent.invoke(given, thread(), context=Context("alice"))["messages"]


def five_turns(provider, agent, reply="Noted."):
    """The first request of each."""
    firsts = []
    for text in TURNS:
        provider.script, firsts = (
            [("search_memory", {"query": text}), reply],
            [*firsts, len(provider.requests)],
        )
        assert say(agent, text)[-1].text == reply
    return [provider.requests[place] for place in firsts]


def test_each_turn_starts_as_the_one_before(provider, memory, alice, server):
    alice.blocks.set("persona", "Loves marzipan.")
    requests = five_turns(provider, agent_of(memory, provider.client()))
    for earlier, later in pairwise(requests):
        *history, asked = earlier["messages"]
        assert earlier | {"messages": history} == later | {"messages": later["messages"][: len(history)]}
        assert asked["content"].startswith(later["messages"][len(history)]["content"] + "\n\n<memory>")
    assert "Busan" in requests[2]["messages"][-1]["content"]
    assert json.dumps(requests[-1]).count("marzipan") == 1
    assert "marzipan" not in str(GraphMemSaver(memory).get(thread())["channel_values"])
    assert not getattr(provider, "was_cut", False)


@pytest.mark.parametrize("options", [{}, {"prompt_budget": 900}, {"recall_into": "system"}])
def test_claude_gets_back_only_the_thinking_that_is_still_valid(start, memory, options):
    claude = start(Anthropic)
    five_turns(claude, agent_of(memory, claude.client(), **options), reply="Very well. " * 40 + "Done.")
    assert claude.requests[-1]["messages"][-2]["content"][0]["type"] == "thinking"


def test_a_turn_that_is_resumed_with_another_recall_drops_its_thinking(start, memory, alice):
    claude, approval = start(Anthropic), [HumanInTheLoopMiddleware({"remember": True})]
    claude.script = [("remember", {"text": "Likes tea."}), "Saved."]
    say(agent_of(memory, claude.client(), approval), "Note that I like tea.")
    alice.blocks.set("persona", "Be warm.")
    resumed = say(
        agent_of(memory, claude.client(), approval), Command(resume={"decisions": [{"type": "approve"}]})
    )
    assert resumed[-1].text == "Saved." and "thinking" not in json.dumps(claude.requests[-1]["messages"])


def test_claudes_cache_is_read_up_to_the_last_question(start, memory, alice):
    alice.blocks.set("persona", "Loves marzipan.")
    claude = start(Anthropic)
    five_turns(
        claude,
        agent_of(memory, claude.client(), [AnthropicPromptCachingMiddleware()]),
        "Well. " * 500 + "So.",
    )
    assert claude.read_shares[-2] > 0.75


def test_a_hand_built_graph_places_what_it_recalled(start):
    client, messages = start(Anthropic).client(), []
    for text in TURNS:
        messages += [("user", text)]
        messages += [client.invoke(with_recalled(messages, f"<memory>{len(messages)}</memory>"))]
    assert messages[-1].text == "Noted."


def test_the_tools_pass_openais_strict_mode(start, memory):
    openai = start(OpenAI)
    openai.client().bind_tools(memory_tools(memory), strict=True).invoke("Hello")
    assert len(openai.requests[0]["tools"]) == len(memory_tools(memory))


def test_a_prompt_that_ollama_would_cut_is_reported(start, memory):
    with pytest.warns(UserWarning, match="num_ctx"):
        say(agent_of(memory, start(Ollama).client()), "The fence needs paint. " * 700)


def test_whom_the_server_signed_in_is_the_user():
    def user(**given):
        return Run.of({"configurable": given}).user_id

    assert user(langgraph_auth_user_id="alice") == user(langgraph_auth_user_id="", user_id="alice") == "alice"
    service = {"langgraph_auth_user_id": "backend", "langgraph_auth_permissions": ["graphmem:any_user"]}
    assert user(**service, user_id="bob") == "bob"
    with pytest.raises(InvalidInput, match="signed in as another"):
        user(langgraph_auth_user_id="alice", user_id="bob")
