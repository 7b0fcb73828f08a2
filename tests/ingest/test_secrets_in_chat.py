import pytest

from graphmem import Policy
from graphmem.api.agent_tools import LookUpToolCall, SearchMemory, ToolScope
from tests.scripted import scripted
from tests.support import objects

KEY = "sk-proj-" + "q7Vx2LpZ9mKd4RtY8bNc3HwJ6sFg1AeU"
TEXT = f"My API key is {KEY}. The database is at postgres://app:hunter2@db/shop. I live in Ghent."


def remember(user):
    user.tool_calls.record("login", {"password": "hunter2"}, {"token": KEY, "note": "database"})
    user.blocks.set("access", TEXT)
    return user.add(TEXT, session="chat").messages[0]


def for_models(user):
    scope = ToolScope(user)
    return [
        user.context("database API key", min_relevance=0).text,
        SearchMemory(query="database API key").run(scope),
        LookUpToolCall(tool="login", arguments={"password": "hunter2"}).run(scope),
        str(user.session("chat").window()),
    ]


def test_a_secret_reaches_no_fact_or_model_and_reads_back(open_memory, spacy_extractor, monkeypatch):
    monkeypatch.setattr("graphmem.api.services.build_extractor", lambda *_, **__: spacy_extractor)
    llm = scripted({"claims": [], "notes": [], "text": "API key, database, Ghent."})
    alice = open_memory(extractor="llm", llm=llm).user("alice")
    message = remember(alice)
    shown = for_models(alice)
    alice.session("chat").summary()
    alice.blocks.compress("access")

    derived = [each.text for each in (*alice.facts.history(), *alice.statements.history())]
    everything = "\n".join([*shown, *llm.asked, *derived, *(each.name for each in alice.entities.list())])
    assert (KEY[8:20] in everything, "hunter2" in everything, len(llm.asked)) == (False, False, 3)
    assert all("[secret]" in text for text in (*shown, *llm.asked))
    assert "Ghent" in objects(alice.facts.list())
    assert alice.get(message.id).text == TEXT


@pytest.mark.parametrize(("secrets", "is_there"), [("discard", False), ("keep", True)])
def test_a_policy_masks_before_storing_or_never(open_memory, server, secrets, is_there):
    alice = open_memory(policy=Policy(secrets=secrets)).user("alice")
    assert "Ghent" in remember(alice).text
    assert [KEY in text for text in for_models(alice)] == [is_there] * 4
    assert (bool(server.holding(KEY)), bool(server.holding("hunter2"))) == (is_there, is_there)
