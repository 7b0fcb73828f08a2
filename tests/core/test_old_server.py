"""Neo4j 5.26 has no filtered vector search."""

import pytest

from graphmem import GraphMemory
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
