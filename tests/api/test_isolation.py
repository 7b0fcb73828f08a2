import pytest

from graphmem import NotFound
from tests.support import NoExtraction, texts


@pytest.fixture(params=[("u1", "u2"), ("al smith", "al")])
def pair(memory, request):
    u1, u2 = map(memory.user, request.param)
    u1.add(
        {"id": "m", "content": "Pavo owes me 40 euros. I like euros."},
        session="s",
        project="p",
        metadata={"a": 1},
    )
    u1.facts.add("Pavo", "owes", "Euros Bank")
    u2.add({"id": "m", "content": "Pavo is my parrot."}, session="s", project="p", metadata={"a": 1})
    return u1, u2


def test_no_read_shows_another_users_memory(pair, clock):
    u1, u2 = pair
    scopes = (
        {},
        {"known_at": clock()},
        {"project": "p"},
        {"in_session": "s"},
        {"filter": {"a": 1}},
        {"hops": 4},
    )
    reads = [
        *(lambda u, scope=scope: u.recall("What does Pavo owe?", **scope) for scope in scopes),
        lambda u: u.context("What does Pavo owe?"),
        lambda u: u.facts.list(),
        lambda u: u.facts.list(subject="Pavo", known_at=clock()),
        lambda u: u.facts.history(subject="Pavo"),
        lambda u: u.profile.get(),
        lambda u: u.profile.history(),
        lambda u: u.entities.list(),
        lambda u: u.entities.neighbors("Pavo", hops=3),
        lambda u: u.session("s").messages(),
    ]
    for read in reads:
        assert "euros" in repr(read(u1)).lower()
        assert "euros" not in repr(read(u2)).lower()
    assert [session.message_count for session in u2.sessions()] == [1]


def test_another_users_ids_are_not_found(pair, server):
    u1, u2 = pair
    nodes = server.query("MATCH (n {owner: $owner}) RETURN n.uid AS uid", owner=f"user:{u1.user_id}")
    for node in nodes:
        for method in (u2.get, u2.forget, u2.facts.end, u2.facts.retract):
            with pytest.raises(NotFound):
                method(node["uid"])
    assert server.count("(a)--(b) WHERE a.owner <> b.owner") == 0
    assert server.count(f"(n {{owner: 'user:{u1.user_id}'}})") == len(nodes)


def test_a_large_neighbour_does_not_crowd_out_a_small_user(open_memory):
    memory = open_memory(extractor=NoExtraction())
    memory.user("u1").add(f"Sourdough batch {number}" for number in range(5000))
    own = [f"Baked {thing} today" for thing in ("scones", "rye", "bagels", "pitta", "brioche", "naan")]
    memory.user("u2").add(own)
    found = texts(memory.user("u2").recall("sourdough", k=5))
    assert (len(found), set(found) <= set(own)) == (5, True)
    assert memory.users() == ["u1", "u2"]
