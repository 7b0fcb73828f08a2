import pytest

from graphmem import InvalidInput, NotFound
from tests.support import objects, texts


def test_nothing_of_a_forgotten_message_is_left(alice, server):
    [secret, _] = alice.add(["Wen's locker word is marzipan", "Wen rows on Sundays"], session="s").messages
    assert alice.forget(secret.id).messages == (secret.id,)
    assert server.holding("marzipan") == []
    assert "Wen rows on Sundays" in texts(alice.recall("Wen"))
    with pytest.raises(NotFound):
        alice.get(secret.id)


@pytest.mark.parametrize("set_by_caller", [False, True])
def test_forgetting_reopens_the_earlier_value_and_rewrites_old_profiles(alice, server, set_by_caller):
    alice.add("I live in Seoul.", at="2025-01-01")
    [move] = alice.add("I moved to Busan.", at="2025-02-01").messages
    alice.add("I like figs.", at="2025-03-01")
    if set_by_caller:
        alice.profile.set("A potter.")
    alice.forget(move.id)
    assert objects(alice.facts.list(predicate="lives_in")) == ["Seoul"]
    assert server.holding("Busan") == []
    assert alice.profile.get("2025-04-01").text == "User lives in Seoul.\nUser likes figs."


def test_forgetting_a_fact_forgets_its_messages_and_says_so(alice, server):
    result = alice.add(["I like quince.", "I like quince.", "I like figs."])
    quince = next(fact for fact in result.facts if fact.object == "quince")
    alice.facts.end(quince.id)
    gone = alice.forget(quince.id)
    assert (set(gone.messages), gone.facts) == ({message.id for message in result.messages[:2]}, (quince.id,))
    assert server.holding("quince") == []


def test_a_fact_outlives_one_of_two_sources(alice):
    first, second = alice.add(["I like quince.", "I like quince."]).messages
    alice.forget(first.id)
    [hit] = alice.recall("quince", kinds=["fact"])
    assert [source.id for source in hit.sources] == [second.id]


def test_a_callers_fact_can_be_forgotten(alice, server):
    alice.forget(alice.facts.add("Wen", "locker_word", "marzipan").id)
    assert server.holding("marzipan") == server.holding("Wen") == []


def test_a_replayed_thread_brings_nothing_back(alice, server):
    thread = [
        {"id": str(number), "content": text} for number, text in enumerate(["one", "marzipan", "three"])
    ]
    alice.add({"id": "1", "content": "marzipan, an earlier version"}, session="s", at="2025-01-02")
    alice.add(thread[0], session="s", at="2025-01-01")
    alice.forget(alice.add(thread, session="s").messages[1].id)
    assert texts(alice.add(thread, session="s").messages) == ["one", "three"]
    assert server.holding("marzipan") == []
    assert server.count("({text: 'one'})-[:NEXT]->({text: 'three'})") == server.count("()-[:NEXT]->()") == 1


def test_a_session_can_be_forgotten_whole(alice, server):
    alice.add(["I like quince.", "And so on."], session="s")
    assert len(alice.forget(alice.sessions()[0].id).messages) == 2
    assert (alice.sessions(), server.holding("quince")) == ([], [])


def test_what_is_derived_points_to_its_source(alice):
    alice.add("I live in Seoul.")
    with pytest.raises(InvalidInput, match="derived"):
        alice.forget(alice.profile.get().id)
