"""For each folder of `graphmem/kinds/`, a way to store something of each of its kinds, about marzipan.

`tests/released/write.py` runs these on a released graphmem too.
"""

from datetime import timedelta

from graphmem.langgraph import GraphMemSaver, GraphMemStore
from graphmem.mcp import Keys
from tests.langgraph.graphs import sequence, thread, writes


def messages(memory):
    alice = memory.user("alice")
    for text in ("The marzipan is soft.", "The marzipan is dry."):
        alice.add({"id": "edited", "content": text})
    alice.forget(alice.add({"id": "forgotten", "content": "The word is quince."}).messages[0])
    alice.add({"id": "brief", "content": "The oven is on."}, ttl=timedelta(milliseconds=1))
    memory.maintain()


def facts(memory):
    memory.user("alice").add("I like marzipan.")


def typed(memory):
    from tests.kinds.typed.crm import Company

    memory.types.declare(Company)


def entities(memory):
    alice = memory.user("alice")
    if hasattr(memory, "types"):
        typed(memory)
        alice.records.upsert("company", {"domain": "works.example", "name": "Marzipan Works"})
    alice.facts.add("Marzipan Works", "ships_to", "Ghent")
    alice.facts.add("The Works", "ships_to", "Porto")
    alice.entities.merge("Marzipan Works", "The Works")


def profile(memory):
    memory.user("alice").profile.set("Bakes with marzipan.")


def sessions(memory):
    memory.user("alice").add("I want to sell marzipan.", session="s")
    memory.user("alice").session("s").summary()


def statements(memory):
    memory.user("alice").statements.add("I cannot eat marzipan.", kind="preference")


def blocks(memory):
    memory.user("alice").blocks.set("pantry", "marzipan")


def decisions(memory):
    decided = memory.user("alice").decisions
    decision = decided.record("Use marzipan", constraints="No dairy", alternatives={"Fondant": "too sweet"})
    decided.add_outcome(decision, "It held", True)


def tasks(memory):
    memory.user("alice").tasks.add("Order marzipan", project="bakery")


def tool_calls(memory):
    memory.user("alice").tool_calls.record("stock", {"item": "marzipan"}, "3 kg")


def examples(memory):
    memory.user("alice").examples.add("Who sells marzipan?", "MATCH (s:Shop) RETURN s", good=True)


def people(memory):
    memory.user("alice").friends.add("marzipan")
    memory.user("alice").events.add("the marzipan fair")


def documents(memory):
    memory.shared("staff").add_document(content="# Storage\nKeep marzipan cool.", name="guide")


def prompts(memory):
    memory.prompts.set("baker", "You bake.", "Answer {question}")
    memory.prompts.feedback("baker", "Use sugar.", "Mention marzipan.", user="alice")


def items(memory):
    GraphMemStore(memory).put(("users", "alice"), "pantry", {"text": "marzipan"})


def threads(memory):
    graph = sequence(GraphMemSaver(memory), note=writes("marzipan"))
    graph.invoke({"log": []}, thread("t", user_id="alice"))


def keys(memory):
    Keys(memory).create("alice", name="marzipan")
