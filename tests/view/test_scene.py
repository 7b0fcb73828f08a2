import asyncio
import json
import re
import stat
from collections import Counter

import pytest
from bs4 import BeautifulSoup

from benchmarks.filler import FillerExtractor
from benchmarks.view import fill
from graphmem import AsyncGraphMemory, InvalidInput, NotFound


def scene(view):
    return json.loads(BeautifulSoup(view.html, "html.parser").select_one("#scene").string)


def titles(view):
    return {node.get("text") or node["name"] for node in scene(view)["nodes"]}


def test_a_small_memory_is_drawn_whole(alice):
    alice.add(["I live in Seoul.", "Hello there."], session="s")
    decision = alice.decisions.record("Rent", constraints="Cheap", alternatives="Buy")
    alice.decisions.add_outcome(decision.id, "Happy")
    alice.tasks.add("Pack", project="move")
    alice.events.add("Housewarming")
    alice.blocks.set("persona", "Old")
    alice.blocks.set("persona", "New")
    alice.tool_calls.record("weather", {}, "sun")
    view = alice.view()
    assert view.left_out == {}
    assert {"alice", "Seoul", "Hello there.", "Rent", "Cheap", "Buy", "Happy", "Pack", "move"} < titles(view)
    assert view.shown["event"] == view.shown["tool_call"] == 1
    drawn = scene(view)
    named = {node["id"]: node.get("text") or node["name"] for node in drawn["nodes"]}
    assert {
        ("user lives in Seoul", "SUBJECT", "alice"),
        ("user lives in Seoul", "OBJECT", "Seoul"),
        ("user lives in Seoul", "STATED_IN", "I live in Seoul."),
        ("I live in Seoul.", "NEXT", "Hello there."),
        ("alice", "DECIDED", "Rent"),
    } < {(named[start], kind, named[end]) for start, kind, end in drawn["links"]}
    assert [node["text"] for node in drawn["nodes"] if "valid_to" in node] == ["Old"]


def test_a_large_memory_shows_a_neighbourhood_and_counts_the_rest(open_memory, server):
    user = open_memory(extractor=FillerExtractor()).user("alice")
    fill(user, 150)
    mine = user.facts.add("user", "likes", "tea", valid_from="2001-01-01")
    oldest = user.session("s0").messages()[0]
    view = user.view(limit=30)
    assert sum(view.shown.values()) == len(scene(view)["nodes"]) - 1 == 30
    total = Counter(view.shown) + Counter(view.left_out)
    assert total == {"message": 150, "fact": server.count("(:Fact)"), "entity": len(user.entities.list())}
    assert mine.text in titles(view) and oldest.text not in titles(view)
    assert sum(kind in ("SUBJECT", "OBJECT") for _, kind, _ in scene(view)["links"]) == 2 * view.shown["fact"]
    for chosen in ({"query": oldest.text}, {"around": oldest}, {"as_of": oldest.at}):
        assert oldest.text in titles(user.view(limit=30, **chosen))


def test_decisions_are_not_crowded_out_by_facts(alice):
    alice.decisions.record("Rent", at="2020-01-01")
    for n in range(12):
        alice.facts.add("user", "likes", f"tea {n}")
    assert "Rent" in titles(alice.view(limit=12))


def test_the_search_holds_the_rest_but_not_what_was_to_be_forgotten(alice):
    alice.add(["I live in Seoul.", "My sister is Mina.", "Hello there."], session="s")
    assert alice.add(["My locker is in Zanzibar.", "Please forget that."], session="t").to_forget
    view = alice.view(limit=3)
    assert len(scene(view)["undrawn"]) == sum(view.left_out.values()) > 0
    assert not any("locker is in Zanzibar." in each.html for each in (view, alice.view()))
    assert scene(alice.view(limit=3, searchable=0))["undrawn"] == []


def test_around_does_not_spread_through_the_user(alice):
    alice.facts.add("user", "likes", "tea")
    alice.facts.add("user", "knows", "Mina")
    alice.facts.add("Mina", "lives_in", "Lisbon")
    assert "Lisbon" in titles(alice.view(around="mina")) and "tea" not in titles(alice.view(around="mina"))
    assert {"Lisbon", "tea"} < titles(alice.view(around="user"))


def test_a_view_holds_nothing_of_another_owner(memory, alice):
    bob, space = memory.user("bob"), memory.shared("handbook")
    secret = bob.add("I live in Zanzibar.").messages[0]
    space.add_document(content="Expenses need a quittance.", name="Rules")
    alice.add("I live in Seoul.")
    alice.friends.add("bob")
    bob.friends.add("alice")
    theirs = bob.recall("Zanzibar")
    for view in (alice.view(), alice.view("live expenses"), alice.view(theirs), alice.view(around="user")):
        assert not re.search(f"Zanzibar|quittance|{secret.id}", view.html)
    assert scene(alice.view(theirs))["recall"]["missing"] == len(theirs) > 0
    with pytest.raises(NotFound):
        alice.view(around=secret)
    assert "quittance" in alice.view("expenses", shared="handbook").html
    assert "quittance" in space.view().html and "Seoul" not in space.view().html


def test_looking_is_not_a_use(memory, alice):
    alice.add("I live in Seoul.")
    assert scene(alice.view("Seoul"))["recall"]["hits"]
    assert memory.stats().recalled == 0


def test_the_async_api_draws_the_same(memory, alice):
    alice.add("I live in Seoul.")
    assert titles(asyncio.run(AsyncGraphMemory.wrapping(memory).user("alice").view())) == titles(alice.view())


@pytest.mark.parametrize(
    "given",
    [
        {"limit": 0},
        {"limit": 10**6},
        {"searchable": -1},
        {"height": "9"},
        {"query": 5},
        {"as_of": "x"},
        {"project": "p"},
        {"hops": 0},
    ],
)
def test_a_bad_argument_is_named(alice, given):
    with pytest.raises(InvalidInput, match=next(iter(given))):
        alice.view(**given)


def test_the_command_writes_one_private_file(cli, memory, alice, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    monkeypatch.chdir(tmp_path)
    alice.add("I live in Seoul.")
    memory.shared("handbook").add("Be kind.")
    assert cli("view", "Seoul", "-u", "alice", "--json").json()["shown"] == {
        "message": 1,
        "fact": 1,
        "entity": 1,
    }
    [file] = tmp_path.iterdir()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600 and not opened
    assert "The MIT License" in file.read_text("utf-8")
    assert cli("view", "--space", "handbook", "--open").code == 0
    assert opened == [file.as_uri()] and "Be kind." in file.read_text("utf-8")
    assert "Pass --user with one of: alice" in cli("view").err
    assert "Cannot write" in cli("view", "-u", "alice", "-o", "nowhere/view.html").err
    assert "No entity is named" in cli("view", "-u", "alice", "--around", "Atlantis").err
    assert list(tmp_path.iterdir()) == [file]
