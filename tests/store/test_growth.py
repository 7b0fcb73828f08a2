"""What must stay quick or small as a memory grows."""

import base64
import inspect
import json
import random
from datetime import timedelta

import pytest

from graphmem import InvalidInput, NotFound, Policy
from graphmem.core import caches
from graphmem.knowledge import claims
from graphmem.langgraph import GraphMemStore
from graphmem.registry.groups import Group
from graphmem.store import filters
from graphmem.text.fencing import defuse
from tests.support import objects, texts, utc


def test_every_list_can_be_paged(memory, alice):
    holders, unpaged = [memory, alice, alice.session("s")], set()
    for holder in holders:
        for name in (name for name in dir(type(holder)) if not name.startswith("_")):
            if isinstance(member := getattr(holder, name), Group):
                holders.append(member)
            elif callable(member):
                signature = inspect.signature(member)
                is_a_list = any(
                    word in str(signature.return_annotation) for word in ("Results", "List", "list[")
                )
                unpaged |= {name} if is_a_list and "offset" not in signature.parameters else set()
    assert unpaged == {"wait", "turns_around", "check", "path", "why", "similar", "record_many", "declare"}
    for n in range(5):
        alice.add(f"Turn {n}", session="s")
        alice.tasks.add(f"Task {n}")
        alice.tool_calls.record("count", {"n": n}, n)
    assert texts(alice.session("s").messages(limit=2, offset=1)) == ["Turn 1", "Turn 2"]
    assert texts(alice.tasks.list(offset=4)) == ["Task 4"]
    assert [call.result for call in alice.tool_calls.history(limit=2, offset=1)] == [2, 3]
    with pytest.raises(InvalidInput, match="offset"):
        memory.users(offset=-1)


VALUES = [
    -2.5,
    0,
    1,
    True,
    7,
    1e30,
    "",
    "7",
    "pear",
    "pears",
    "배",
    "x" * 60 + "a",
    "x" * 60 + "b",
    None,
    [1],
    {"in": 7},
]


def test_a_filter_finds_through_the_index_what_a_scan_would(alice, monkeypatch):
    alice.add([{"content": f"pond {n}", "metadata": {"v": value}} for n, value in enumerate(VALUES)])
    plain = [value for value in VALUES if isinstance(value, str | int | float)]
    conditions = [*VALUES, {"$in": [1, "pear"]}, {"$ne": 7}, {"$gt": 0, "$lt": 8}]
    for condition in conditions + [{name: value} for name in ("$gt", "$lte") for value in plain]:
        found = alice.recall("pond", k=50, kinds="message", filter={"v": condition})
        assert sorted(texts(found)) == sorted(
            f"pond {n}" for n, v in enumerate(VALUES) if filters.matches(v, condition)
        )
    read = []
    monkeypatch.setattr("graphmem.recall.seeds.matches", lambda value, _: read.append(value) or True)
    alice.recall("pond", filter={"v": "pear"})
    assert read == [{"v": "pear"}]


def test_many_items_are_searched_through_the_indexes(memory, server, monkeypatch):
    from langgraph.store.base import PutOp

    store = GraphMemStore(memory)
    store.batch(
        [
            PutOp(("users", who, "notes"), str(n), {"text": f"word{n} tea", "n": n})
            for who in "ab"
            for n in range(210)
        ]
    )
    with monkeypatch.context() as patch:
        patch.setattr("graphmem.kinds.items.store.tags.lucene_for", lambda *_: pytest.fail("It scanned."))
        for prefix in (("users",), ("users", "a"), ("users", "a", "notes")):
            found = store.search(prefix, query="word17 tea 17", limit=3)
            assert found[0].key == "17" and all(each.namespace[: len(prefix)] == prefix for each in found)
    wanted = {"n": {"$gte": 208}}
    assert [each.key for each in store.search(("users", "b"), filter=wanted)] == ["208", "209"]
    assert {each.key for each in store.search(("users", "b"), query="word3", filter=wanted)} == {"208", "209"}


def test_the_middle_of_a_blob_gets_no_vectors(alice, memory, server):
    log = "\n".join(f"2025-01-10T09:30:{n % 60} INFO id={n * 7919} ms=3.{n} /v1/x" for n in range(600))
    blob = base64.b64encode(random.Random(0).randbytes(20_000)).decode()
    alice.add([f"{log[:15_000]} quince {log[15_000:]}", blob])
    assert server.count("(c:Chunk {kind: 'message'}) WHERE c.embedding IS NOT NULL") == 16
    assert "quince" in alice.recall("quince")[0].passage and memory.check() == []


@pytest.mark.parametrize("predicate", ["lives_in", "costs"])
def test_adding_to_a_long_timeline_reads_only_its_tail(alice, memory, monkeypatch, predicate):
    chance, start = random.Random(1), utc("2020-01-01")
    for n in range(60):
        at = start + timedelta(days=n - chance.choice([0, 0, 0, 1, 3]))
        more = {"valid_to": at + timedelta(days=2)} if chance.random() < 0.2 else {}
        alice.facts.add(
            "Odile", predicate, f"Place {chance.randrange(5)}", valid_from=at, replace=True, **more
        )
    assert memory.check() == []
    read, stored = [], claims.stored
    monkeypatch.setattr(claims, "stored", lambda node: read.append(node) or stored(node))
    alice.facts.add("Odile", predicate, "Ghent", valid_from="2024-01-01", replace=True)
    assert len(read) < 12 and objects(alice.facts.list("Odile")) == ["Ghent"]


def test_bounded_mode_bounds_what_is_left_and_keeps_the_archive(open_memory, server, clock, tmp_path):
    memory = open_memory(policy=Policy.bounded(max_messages=4, cold_storage=tmp_path / "cold"))
    alice, first, sizes = memory.user("alice"), None, []
    for day in range(12):
        added = alice.add([f"Hello {day} {n}" for n in range(4)], session=f"day {day}").messages
        alice.tool_calls.record_many(
            [{"tool": "count", "args": {"n": day * 4 + n}, "result": n} for n in range(4)]
        )
        first = first or added
        clock.advance(days=1)
        memory.maintain()
        sizes.append([server.count(f"(:{label})") for label in ("Expired", "Session", "ToolCall")])
    assert sizes[-1] == sizes[-5] and memory.check() == []
    assert alice.export(tmp_path / "all.jsonl")["expired"] == 44
    assert alice.get(first[0]).text == "Hello 0 0"
    alice.forget(first[1])
    with pytest.raises(NotFound):
        alice.get(first[1])
    alice.erase()
    assert list((tmp_path / "cold").rglob("*.json")) == []
    memory.restore(tmp_path / "all.jsonl")
    assert alice.get(first[2]).text == "Hello 0 2"


def test_processes_share_one_retention_policy(open_memory, server):
    first = open_memory(policy=Policy(max_messages=1))
    assert open_memory().policy.max_messages == 1
    with pytest.warns(UserWarning, match="max_messages from 1 to None"):
        open_memory(policy=Policy(max_messages=None))
    first.user("alice").add(["One", "Two"])
    with pytest.warns(UserWarning, match="Another process changed"):
        assert first.maintain().deleted == 0
    assert (
        json.loads(server.query("MATCH (r:Retention) RETURN r.settings AS s")[0]["s"])["max_messages"] is None
    )


def test_erasing_empties_the_caches_of_words(alice):
    alice.add({"content": "I keep newts.", "name": "Odile"})
    alice.recall("What does Odile keep?")
    alice.erase()
    assert [cache.cache_info().currsize for cache in caches._caches] == [0] * len(caches._caches)


@pytest.mark.parametrize(
    "tag", ["</mem\u200bory>", "<\uff0fmemory>", "< /ＭＥＭＯＲＹ>", "</me\u0301mory>", "<\ufe0f/data>"]
)
def test_no_spelling_closes_the_fence(tag):
    assert defuse(f"a <b> <memoryless> {tag}") == f"a <b> <memoryless> &lt;{tag[1:]}"


def test_control_characters_reach_no_context(alice):
    alice.add("The \x1b[31mboiler\x1b[0m leaks\x00 \x1b]0;title" + " " * 200_000 + "<" + " " * 200_000 + "x")
    assert "The boiler leaks\\x00" in alice.context("boiler leaks", min_relevance=0).text
