import pytest

from graphmem import InvalidInput
from tests.support import texts, utc

CHAIN = """MATCH (:User)-[:HAS_CURRENT_DESCRIPTION]->(newest),
                 path = (newest)-[:PREVIOUS*0..]->(v:UserDescription)
           RETURN v.text AS text ORDER BY length(path)"""


def test_the_profile_follows_the_facts(alice, server):
    assert alice.profile.get() is None
    alice.add("I live in Seoul.", at="2025-01-01")
    alice.add("The kettle is broken.", at="2025-02-01")
    alice.add("I moved to Busan. I am allergic to peanuts.", at="2025-06-01")
    assert alice.profile.get(as_of="2025-03-01").text == "User lives in Seoul."
    assert [row["text"] for row in server.query(CHAIN)] == [
        "User lives in Busan.\nUser is allergic to peanuts.",
        "User lives in Seoul.",
    ]
    assert server.count("(:User)-[:HAS_CURRENT_DESCRIPTION]->()-[:DERIVED_FROM]->(:Fact)") == 2


def test_a_back_dated_version_takes_its_place(alice, server):
    for text, at in (("first", "2024-01-01"), ("third", "2025-06-01"), ("second", "2025-01-01T09:00+09:00")):
        alice.profile.set(text, at=at)
    assert [row["text"] for row in server.query(CHAIN)] == ["third", "second", "first"]
    assert [version.valid_to for version in alice.profile.history()] == [
        utc("2025-01-01"),
        utc("2025-06-01"),
        None,
    ]
    assert (alice.profile.get("2025-01-01").text, alice.profile.get("2020-01-01")) == ("second", None)
    with pytest.raises(InvalidInput, match="future"):
        alice.profile.set("later", at="2099-01-01")


def test_the_callers_text_stands_until_refresh(alice):
    alice.add("I live in Seoul.")
    alice.profile.set("A potter.")
    alice.add("I moved to Busan. I am allergic to peanuts.")
    assert alice.profile.get().text == "A potter."
    assert "allergic to peanuts" in alice.context("pottery", kinds=[]).text
    assert "Busan" in alice.profile.refresh().text
    alice.add("I moved to Jeju.")
    assert [text.splitlines()[0] for text in texts(alice.profile.history())] == [
        "User lives in Seoul.",
        "A potter.",
        "User lives in Busan.",
        "User lives in Jeju.",
    ]


def test_a_future_fact_enters_the_profile_when_it_begins(alice, clock):
    alice.add("I live in Seoul.")
    alice.facts.add("user", "lives_in", "Oslo", valid_from="2026-03-01")
    assert alice.profile.get().text == "User lives in Seoul."
    clock.advance(days=90)
    assert "Profile:\n- User lives in Oslo." in alice.context("hello").text
    assert alice.profile.get().text == "User lives in Oslo."
