"""Every kind's statements also run on Neo4j 5.26."""

from graphmem import GraphMemory
from tests.support import NoExtraction, WordBag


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
