from concurrent.futures import ThreadPoolExecutor

import pytest

from graphmem import InvalidInput, NotFound
from tests.support import utc


def ids(friendships):
    return [friendship.user_id for friendship in friendships]


def test_a_friendship_starts_ends_and_starts_again(alice, server):
    first = alice.friends.add("bob", since="2020-01-01")
    assert alice.friends.add("bob") == first
    alice.friends.end("bob", at="2022-01-01")
    assert (ids(alice.friends.list()), ids(alice.friends.list(as_of="2021-01-01"))) == ([], ["bob"])
    assert "until 2022-01-01" in alice.context("Who are my friends?").text
    with pytest.raises(InvalidInput, match="earlier friendship"):
        alice.friends.add("bob", since="2021-06-01")
    alice.friends.add("bob", since="2024-01-01")
    edges = "MATCH (:User)-[f:HAS_FRIEND]->(:User {user_id: 'bob'}) RETURN f.valid_to.year AS y ORDER BY y"
    assert server.query(edges) == [{"y": 2022}, {"y": None}]
    alice.forget(first.id)
    assert server.query(edges) == [{"y": None}]
    with pytest.raises(NotFound):
        alice.friends.end("carol")
    with pytest.raises(InvalidInput):
        alice.friends.add("alice")


def test_a_friendship_opens_no_memory(memory, alice):
    bob = memory.user("bob")
    bob.add("Pavo owes me 40 euros.")
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda pair: pair[0].friends.add(pair[1]), [(alice, "bob"), (bob, "alice")]))
    assert [hit.kind for hit in alice.recall("What does Pavo owe bob?", hops=6)] == ["friendship"]


def test_events_sort_by_instant_and_are_recalled(memory, alice, server):
    late = alice.events.add("the Ghent regatta", at="2024-05-31T20:00-07:00")
    early = alice.events.add("a kiln workshop", at="2024-06-01T08:00+09:00", description="Raku firing")
    alice.events.add("the Ghent regatta", at="2024-06-01T03:00Z")
    assert alice.events.list() == [early, late]
    assert alice.events.list(since=utc("2024-06-01")) == [late]
    assert (alice.recall("raku")[0].record, server.count("(:User)-[:ATTENDED]->(:Event)")) == (early, 2)
    assert memory.user("bob").events.list() == []
    alice.forget(late.id)
    assert server.holding("Ghent") == []
