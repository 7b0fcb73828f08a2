import pytest

from graphmem import InvalidInput
from tests.support import objects, texts

QUESTION = "Who do I know at the company that bought Initech?"


@pytest.fixture
def network(alice):
    for subject, predicate, value in (
        ("Globex", "bought", "Initech"),
        ("Jane", "works_at", "Globex"),
        ("Raul", "works_at", "Globex"),
        ("Bob", "works_at", "Initech"),
        ("user", "knows", "Jane"),
        ("user", "knows", "Bob"),
        ("Jane", "lives_in", "Ghent"),
    ):
        alice.facts.add(subject, predicate, value, valid_from="2025-01-01")
    return alice


def test_a_question_of_several_hops_is_answered_by_its_chain(network, memory):
    chain = "Globex bought Initech → Jane works at Globex → user knows Jane"
    first = network.recall(QUESTION)[0]
    assert (first.text, len(first.chain), first.score) == (chain, 3, sum(first.explanation.values()))
    context = network.context(QUESTION).text
    assert f"Chains of facts:\n- {chain}" in context and "Bob" not in context
    assert memory.user("bob").recall(QUESTION) == []


def test_a_chain_holds_at_its_date(network):
    network.facts.add("Jane", "works_at", "Acme", valid_from="2025-06-01")
    question = "Who works at the company that bought Initech?"
    assert "Jane works at Globex" in network.context(question, as_of="2025-03-01").text
    assert [hit.text for hit in network.recall(question) if hit.chain] == [
        "Globex bought Initech → Raul works at Globex"
    ]


def test_a_chain_runs_through_what_was_said(alice):
    alice.add(["My sister is Ana.", "Ana works at Fennick Labs.", "I work at Corvane."])
    assert (
        "user's sister is Ana → Ana works at Fennick Labs" in alice.context("Where does my sister work?").text
    )


def test_many_chains_leave_room_for_a_note_that_answers(network):
    for number in range(12):
        network.facts.add(f"Clerk {number}", "works_at", "Globex")
    question = "Who works at the company that bought Initech?"
    [note] = network.add(f"{question} Only contractors, by now.").messages
    hits = network.recall(question)
    assert [hit.id for hit in hits if not hit.chain] == [note.id] and len(hits) == 10


def test_a_walk_is_filtered(network):
    def names(start, hops=1, **filters):
        return [each.name for each in network.entities.neighbors(start, hops, **filters)]

    network.entities.retype("Raul", "intern")
    assert (names("Globex", direction="out"), names("Globex", direction="in")) == (
        ["Initech"],
        ["Jane", "Raul"],
    )
    assert names("user", 3, relations=["knows", "lives in"]) == ["Bob", "Jane", "Ghent"]
    assert names("Initech", 2, type="intern") == ["Raul"]
    with pytest.raises(InvalidInput, match="no direction"):
        names("Globex", direction="up")


def test_the_path_between_two_entities_as_of_a_date(network):
    path = network.entities.path
    network.facts.add("Raul", "works_at", "Acme", valid_from="2025-06-01")
    assert objects(path("Raul", "Ghent", as_of="2025-03-01")) == ["Globex", "Globex", "Ghent"]
    assert (
        path("Raul", "Ghent")
        == path("Ghent", "user", direction="out")
        == path("user", "Globex", hops=1)
        == []
    )
    assert texts(path("user", "Globex", direction="out")) == ["user knows Jane", "Jane works at Globex"]


def test_a_fact_replaces_and_has_metadata(alice):
    for value in ("red", "tall"):
        alice.facts.add("shed", "looks", value)
    alice.facts.add("shed", "looks", "new", replace=True, metadata={"by": {"crm": 2}})
    alice.facts.add("shed", "width", 2.5)
    assert (
        objects(alice.facts.list("shed", "looks"))
        == objects(alice.facts.list(filter={"by": {"crm": 2}}))
        == ["new"]
    )
    assert [each.value for each in alice.facts.list(value={"$lt": 3})] == [2.5]
