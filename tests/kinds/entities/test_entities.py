import pytest

from graphmem import NotFound
from tests.support import objects


def test_one_name_is_one_entity(alice, server):
    things = ("the invoice", "a new logo", "the Tuesday call", "two crates", "the audit")
    alice.add([f"Ask QVR about {thing}." for thing in things])
    assert server.count("(:Message)-[:MENTIONS]->(:Entity {name: 'QVR'})") == 5
    assert server.count("(:Entity {name: 'QVR'})") == 1


def test_neighbors_follow_the_facts_that_hold(alice):
    alice.facts.add("Odile", "works_at", "Fennick", valid_from="2020-01-01")
    alice.facts.add("Fennick", "based_in", "Ghent", valid_from="2020-01-01")
    alice.facts.add("Odile", "works_at", "Marlow", valid_from="2025-01-01")
    assert [each.name for each in alice.entities.neighbors("odile", hops=2)] == ["Marlow"]
    then = alice.entities.neighbors("Odile", hops=2, as_of="2021-01-01")
    assert [(each.name, objects(each.via)) for each in then] == [
        ("Fennick", ["Fennick"]),
        ("Ghent", ["Fennick", "Ghent"]),
    ]
    with pytest.raises(NotFound, match="Nobody"):
        alice.entities.neighbors("Nobody")


def test_a_merge_joins_timelines_and_can_be_undone(alice, server):
    alice.add("Robert lives in Ghent.", at="2024-01-01")
    alice.add("Bob lives in Porto.", at="2025-01-01")
    apart = alice.facts.history()
    assert alice.entities.merge("Robert", "Bob").aliases == ("Bob",)
    assert [fact.text for fact in alice.facts.list(subject="Bob")] == ["Robert lives in Porto"]
    assert server.count("(:Message)-[:MENTIONS]->(:Entity {name: 'Robert'})") == 2
    assert "Bob" not in [entity.name for entity in alice.entities.list()]

    alice.add("Bob plays the oboe.", at="2025-02-01")
    assert alice.entities.unmerge("Bob").name == "Bob"
    assert alice.facts.history(predicate="lives_in") == apart
    assert objects(alice.facts.list(subject="Bob")) == ["Porto", "oboe"]


def test_merged_values_are_one_value(alice):
    alice.facts.add("user", "lives_in", "New York", valid_from="2024-01-01")
    alice.facts.add("user", "lives_in", "NYC", valid_from="2025-01-01")
    alice.entities.merge("New York", "NYC")
    assert objects(alice.facts.history()) == ["New York"]
    assert [version.text for version in alice.profile.history()] == ["User lives in New York."]


def test_a_corrected_type_stays(alice):
    alice.add("I live in Seoul.")
    alice.entities.retype("seoul", "capital")
    alice.add("Omar moved to Seoul.")
    assert [entity.name for entity in alice.entities.list(type="capital")] == ["Seoul"]
