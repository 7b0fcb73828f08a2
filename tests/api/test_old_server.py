"""Neo4j 5.26, which has no filtered vector search. One file, so that only one worker starts it."""

import pytest

from graphmem import GraphMemory
from graphmem.langgraph import GraphMemSaver, GraphMemStore
from graphmem.mcp import Keys
from tests.langgraph.graphs import sequence, thread, writes
from tests.support import NoExtraction, WordBag, objects, texts


@pytest.fixture
def open_old(old_server, spacy_extractor):
    old_server.clear()
    return lambda extractor=spacy_extractor: GraphMemory(
        driver=old_server.driver, embedder=WordBag(), extractor=extractor
    )


def test_storing_recall_and_forgetting(open_old, old_server):
    assert old_server.query("CALL dbms.components()")[0]["versions"] == ["5.26.30"]
    memory = open_old()
    alice = memory.user("alice")
    memory.user("bob").add("I live in Lima.")
    alice.add("I live in Seoul.", at="2025-01-10", session="s", project="p", metadata={"a": 1})
    [move] = alice.add("I moved to Busan.", at="2025-06-02", session="s").messages
    assert objects(alice.facts.list(as_of="2025-03-01")) == ["Seoul"]
    assert "Busan" in alice.recall("Where do I live?")[0].text
    assert "Lima" not in alice.context("Where do I live?").text
    for scope in ({"project": "p"}, {"until": "2025-02-01"}, {"filter": {"a": 1}}):
        assert texts(alice.recall("live", kinds=["message"], **scope)) == ["I live in Seoul."]
    alice.forget(move.id)
    assert old_server.holding("Busan") == []


def test_large_and_small_users_each_find_their_own(open_old):
    memory = open_old(NoExtraction())
    memory.user("large").add(f"Sourdough batch {number}" for number in range(4100))
    memory.user("small").add(["Scones", "Bagels"])
    assert set(texts(memory.user("small").recall("sourdough"))) == {"Scones", "Bagels"}
    hits = memory.user("large").recall("Sourdough batch 77")
    assert ("Sourdough batch 77" in texts(hits), "vector" in hits[0].explanation) == (True, True)


def test_each_kind_is_stored_found_and_forgotten(old_server):
    old_server.clear()
    memory = GraphMemory(driver=old_server.driver, embedder=WordBag(), extractor=NoExtraction())
    alice = memory.user("alice")
    [said] = alice.add("I want a teal canoe.", session="s").messages
    alice.session("s").summary()
    task = alice.tasks.add("Paint it teal", project="p")
    decision = alice.decisions.record("Buy teal", alternatives="Red", task=task, sources=said)
    alice.decisions.add_outcome(decision, "Fine")
    calls = [alice.tool_calls.record("stock", {}, f"{count} teal") for count in (1, 2)]
    alice.blocks.set("notes", "Teal")
    block = alice.blocks.append("notes", "Matt")
    example = alice.examples.add("Teal boats?", "RETURN 1", good=True)
    friendship = alice.friends.add("teal")
    memory.prompts.set("p", "Hello")
    memory.prompts.feedback("p", "Hi", "Fine")

    assert alice.tool_calls.lookup("stock", {}) == alice.tool_calls.conflicts()[0].calls[1] == calls[1]
    assert (alice.examples.similar("boats"), len(memory.prompts.list_feedback("p"))) == ([example], 1)
    context = alice.context("teal", current_session="s").text
    assert all(part in context for part in ("Core blocks", "Goals", "Outcome: Fine", "Tasks", "stock"))
    for record in (said, task, *calls, block, example, friendship):
        alice.forget(record.id)
    assert [node["kind"] for node in old_server.holding("teal")] == ["user"]


def test_threads_items_and_keys(old_server):
    old_server.clear()
    with GraphMemory(driver=old_server.driver, embedder=WordBag(), extractor=NoExtraction()) as memory:
        saver, store, keys = GraphMemSaver(memory), GraphMemStore(memory), Keys(memory)
        graph = sequence(saver, a=writes("a"))
        graph.invoke({"log": list(range(20))}, thread(user_id="alice", run_id="first"))
        saver.copy_thread("t", "copy")
        saver.prune(["copy"])
        assert len(list(saver.list(None))) == 4
        assert graph.get_state(thread("copy")).values["log"] == [*range(20), "a"]
        saver.delete_for_runs(["first"])
        assert old_server.count("(:SavedCheckpoint|SavedValue|SavedWrite)") == 0

        store.put(("memories", "alice"), "drink", {"text": "tea", "cups": 3}, ttl=5)
        assert store.search(("memories",), query="tea", filter={"cups": 3})[0].score > 0.3
        assert store.list_namespaces() == [("memories", "alice")]
        store.delete(("memories", "alice"), "drink")
        assert store.search(()) == []

        key = keys.create("alice")
        assert [keys.revoke(key.secret)] == keys.list()
