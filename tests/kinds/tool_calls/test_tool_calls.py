import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from graphmem import InvalidInput, LimitExceeded, NotFound
from tests.support import WordBag

ARGS = {"city": "Ghent", "days": [1, 2], "units": {"wind": "kn", "heat": "C"}}


def test_lookup_ignores_key_order_only(alice):
    call = alice.tool_calls.record("forecast", ARGS, {"rain": [0.5, None]})
    reordered = '{"units": {"heat": "C", "wind": "kn"}, "days": [1, 2], "city": "Ghent"}'
    assert alice.tool_calls.lookup("forecast", reordered) == call == alice.get(call.id)
    assert call.result == {"rain": [0.5, None]}
    for days in ([2, 1], [1.0, 2], ["1", 2], [True, 2]):
        assert alice.tool_calls.lookup("forecast", ARGS | {"days": days}) is None
    assert alice.tool_calls.lookup("tides", ARGS) is None


def test_lookup_gives_the_newest_success_in_scope(memory, alice, clock):
    ledger = alice.tool_calls
    ledger.record("ping", {}, "[1]", project="a")
    ledger.record("ping", {}, "older", project="a", at="2020-01-01")
    ledger.record("ping", {}, error=TimeoutError("slow"), project="a")
    clock.advance(hours=2)
    assert ledger.lookup("ping", {}, project="a").result == "[1]"
    assert ledger.lookup("ping", {}, project="a", max_age=timedelta.max).result == "[1]"
    assert ledger.lookup("ping", {}, project="a", max_age=timedelta(hours=1)) is None
    assert ledger.lookup("ping", {}) is ledger.lookup("ping", {}, project="b") is None
    assert memory.user("bob").tool_calls.lookup("ping", {}, project="a") is None
    assert [call.error for call in ledger.history("ping", {}, limit=2)] == [None, "TimeoutError: slow"]


def test_a_back_dated_call_takes_its_place_in_the_chain(alice, server):
    ledger = alice.tool_calls
    ids = {n: ledger.record("t", {}, n, at=f"2025-01-0{n}T00:00+09:00").id for n in (1, 3, 2)}
    chain = "MATCH (a:ToolCall)-[:PREVIOUS]->(b) RETURN a.result + b.result AS pair ORDER BY pair"
    assert [row["pair"] for row in server.query(chain)] == ["21", "32"]
    alice.forget(ids[2])
    assert server.query(chain) == [{"pair": "31"}]


def test_a_batch_is_woven_into_the_chain(alice, server):
    for days in ([3], [5, 1, 4, 2]):
        calls = alice.tool_calls.record_many({"tool": "t", "result": n, "at": f"2025-01-0{n}"} for n in days)
    chain = "MATCH (a:ToolCall)-[:PREVIOUS]->(b) RETURN a.result + b.result AS pair ORDER BY pair"
    assert [row["pair"] for row in server.query(chain)] == ["21", "32", "43", "54"]
    assert [call.conflicts_with and alice.get(call.conflicts_with).result for call in calls] == [
        4,
        None,
        3,
        1,
    ]


def test_of_calls_at_one_instant_the_last_recorded_wins(alice):
    alice.tool_calls.record_many({"tool": "t", "result": n, "at": "2025-01-01"} for n in range(5))
    assert alice.tool_calls.lookup("t", {}).result == 4
    assert [call.result for call in alice.tool_calls.history()] == [0, 1, 2, 3, 4]


def test_another_result_is_a_conflict_with_both_sources(alice):
    ledger = alice.tool_calls
    ledger.record("price", {"sku": 7}, {"eur": 4, "vat": True})
    same = ledger.record("price", {"sku": 7}, {"vat": True, "eur": 4}, call_id="c2")
    ledger.record("price", {"sku": 7}, error="down")
    assert (ledger.conflicts(), same.conflicts_with) == ([], None)
    other = ledger.record("price", {"sku": 7}, {"eur": 5}, call_id="c4")
    [conflict] = ledger.conflicts()
    assert ([call.call_id for call in conflict.calls], other.conflicts_with) == (["c2", "c4"], same.id)
    stats = ledger.stats()
    assert (stats.calls, stats.errors, stats.repeats, stats.by_tool["price"].conflicts) == (4, 1, 2, 1)


def test_a_replay_changes_nothing_even_after_forgetting(alice, server):
    ledger = alice.tool_calls
    ledger.record("read", {"n": 1}, error="busy", call_id="c")
    first = ledger.record("read", {"n": 1}, "marzipan", call_id="c")
    assert ledger.record("read", {"n": 1}, "changed", call_id="c") == first
    ledger.record("read", {"n": 2}, "a reused id", call_id="c")
    assert ledger.stats().calls == 3
    alice.forget(first.id)
    ledger.record("read", {"n": 1}, "marzipan", call_id="c")
    assert server.holding("marzipan") == []


def test_a_large_result_is_kept_whole_and_only_its_digest_is_embedded(open_memory):
    seen = []

    class Watching(WordBag):
        def embed_documents(self, texts):
            seen.extend(texts)
            return super().embed_documents(texts)

    alice = open_memory(embedder=Watching()).user("alice")
    output = "harbour log " * (17 * 2**20 // 12)
    call = alice.tool_calls.record("dump", {}, output)
    assert alice.tool_calls.lookup("dump", {}).result == alice.get(call.id).result == output
    assert max(map(len, seen)) < 1000
    [hit] = alice.recall("harbour log")
    assert (hit.kind, hit.record.result_omitted) == ("tool_call", True)
    assert re.search("call of dump.*harbour", alice.context("harbour").text)
    with pytest.raises(LimitExceeded):
        alice.tool_calls.record("dump", {}, output * 2)


def test_parallel_agents_make_one_chain(alice, server):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: alice.tool_calls.record("t", {}, n // 2, call_id=f"c{n // 2}"), range(24)))
    assert server.count("(:ToolCall)") == 12
    assert server.count("(:ToolCall)-[:PREVIOUS*11]->(:ToolCall)") == 1


@pytest.mark.parametrize("args", ["{broken", {"a": {1, 2}}, {"a": float("nan")}, '{"a": NaN}', {1: 2}])
def test_arguments_that_are_not_json_change_nothing(alice, server, args):
    with pytest.raises(InvalidInput, match="JSON"):
        alice.tool_calls.record_many([{"tool": "fine"}, {"tool": "t", "args": args}])
    assert server.count("(:ToolCall)") == 0


def test_another_users_call_is_not_found(memory, alice):
    call = alice.tool_calls.record("t", {}, 1)
    bob = memory.user("bob")
    assert (bob.tool_calls.history(), bob.tool_calls.stats().calls) == ([], 0)
    with pytest.raises(NotFound):
        bob.get(call.id)
