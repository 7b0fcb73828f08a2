"""Threads, store items and keys go wherever their user goes."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from graphmem.langgraph import GraphMemSaver, GraphMemStore
from graphmem.mcp import Keys
from tests.langgraph.graphs import sequence, thread, writes


@pytest.fixture
def graph(memory):
    return sequence(GraphMemSaver(memory), a=writes("a"))


def test_erase_takes_them_and_an_export_brings_them_back(memory, alice, graph, server, tmp_path):
    store, keys = GraphMemStore(memory), Keys(memory)
    graph.invoke({"log": ["marzipan", *range(20)]}, thread())
    state = graph.invoke({"log": []}, thread(user_id="alice"))
    graph.invoke({"log": ["nougat"]}, thread("his", user_id="bob"))
    store.put(("memories", "alice"), "word", {"text": "marzipan"})
    store.put(("memories", "bob"), "word", {"text": "nougat"})
    key = keys.create("alice")

    alice.export(tmp_path / "alice.jsonl")
    assert "bob" not in (tmp_path / "alice.jsonl").read_text()
    alice.erase()
    assert server.holding("marzipan") == server.holding("alice") == []
    assert graph.get_state(thread()).values == {} and keys.check(key.secret) is None
    assert graph.get_state(thread("his")).values["log"] == ["nougat", "a"]

    memory.restore(tmp_path / "alice.jsonl")
    assert graph.get_state(thread(user_id="alice")).values == state
    assert store.search(("memories",), query="marzipan")[0].namespace == ("memories", "alice")
    keys.revoke(key.id)
    memory.restore(tmp_path / "alice.jsonl")
    assert keys.check(key.secret) is None


def test_an_erasure_during_a_run_leaves_no_part_without_its_thread(alice, graph, server):
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(lambda: [graph.invoke({"log": []}, thread(user_id="alice")) for _ in range(6)])
        while not running.done():
            alice.erase()
        running.result()
    assert server.count("(c:SavedCheckpoint) WHERE NOT EXISTS { (:User)-->(:SavedThread)-->(c) }") == 0
    alice.erase()
    assert server.holding("alice") == []


def test_maintain_deletes_expired_items(memory, clock, server):
    store = GraphMemStore(memory)
    store.put(("memories", "alice"), "brief", {"text": "marzipan"}, ttl=5)
    store.put(("notes",), "brief", {"text": "marzipan"}, ttl=5)
    store.put(("notes",), "lasting", {"text": "nougat"})
    clock.advance(minutes=6)
    memory.maintain()
    assert server.holding("marzipan") == [] and store.get(("notes",), "lasting")
