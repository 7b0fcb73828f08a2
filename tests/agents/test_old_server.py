"""The statements for threads, items and keys on Neo4j 5.26."""

from graphmem import GraphMemory
from graphmem.langgraph import GraphMemSaver, GraphMemStore
from graphmem.mcp import Keys
from tests.agents.graphs import sequence, thread, writes
from tests.support import NoExtraction, WordBag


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
