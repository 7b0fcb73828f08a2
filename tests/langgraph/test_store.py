import asyncio
import random

import pytest
from langgraph.store.base import GetOp, PutOp
from langgraph.store.memory import InMemoryStore

from graphmem import InvalidInput, ModelError
from graphmem.langgraph import GraphMemStore, user_label
from tests.support import WordBag

LABELS = ["users", "k_7", "kx7", "k_77", "메모", "a/b"]
WORDS = "tea kiln oboe ferry shed valve ladder parrot canoe".split()
FILTERS = [
    None,
    None,
    {"n": 3},
    {"n": {"$gt": 2}},
    {"n": {"$gte": 1, "$lt": 4}},
    {"n": {"$ne": 0}},
    {"tags": ["x"]},
    {"box": {"size": {"$lte": 1}}},
    {"absent": None},
]


@pytest.fixture
def store(memory):
    return GraphMemStore(memory)


def keys(items):
    return [item.key for item in items]


def contents(items):
    return sorted((item.namespace, item.key, item.value) for item in items)


@pytest.mark.parametrize("seed", range(2))
def test_random_operations_agree_with_the_in_memory_store(memory, seed):
    ours = GraphMemStore(memory, index={"fields": ["text"]})
    chance, held = random.Random(seed), {}

    def labels(least, choices=LABELS):
        return tuple(chance.choices(choices, k=chance.randint(least, 2)))

    def reference():
        # Made anew, since it keeps emptied namespaces and the vectors of overwritten values.
        theirs = InMemoryStore(index={"embed": WordBag(), "dims": 256, "fields": ["text"]})
        for (namespace, key), (value, index) in held.items():
            theirs.put(namespace, key, value, index)
        return theirs

    for _ in range(120):
        place = (
            chance.choice([*held]) if held and chance.random() < 0.4 else (labels(1), chance.choice("abc"))
        )
        action, theirs = (
            chance.choice(["put"] * 3 + ["delete", "get", "search", "query", "list"]),
            reference(),
        )
        if action == "put":
            text, n = " ".join(chance.sample(WORDS, 3)), chance.randrange(5)
            value = {"text": text, "n": n, "tags": chance.sample("xy", n % 3), "box": {"size": n % 4}}
            held[place] = value, chance.choice([None, None, False, ["tags[*]", "text"]])
            ours.put(*place, *held[place])
        elif action == "delete":
            held.pop(place, None)
            ours.delete(*place)
        elif action == "get":
            assert contents(filter(None, [ours.get(*place)])) == contents(filter(None, [theirs.get(*place)]))
        elif action == "list":
            options = {
                "prefix": labels(0, [*LABELS, "*", "*"]),
                "suffix": chance.choice([None, labels(1, [*LABELS, "*"])]),
                "max_depth": chance.choice([None, 1, 2]),
                "offset": chance.randrange(2),
                "limit": chance.choice([2, 100]),
            }
            assert ours.list_namespaces(**options) == theirs.list_namespaces(**options)
        else:
            prefix = place[0][: chance.randrange(3)]
            options = {
                "filter": chance.choice(FILTERS),
                "query": chance.choice(WORDS) if action == "query" else None,
            }
            found, expected = (store.search(prefix, limit=100, **options) for store in (ours, theirs))
            assert contents(found) == contents(expected)
            assert [item.score for item in found] == pytest.approx(
                [item.score for item in expected], abs=1e-4
            )
            assert ours.search(prefix, offset=1, limit=2, **options) == found[1:3]


def test_a_prefix_matches_whole_labels(store):
    for label in ("k_7", "kx7", "k_77"):
        store.put(("org", label), label, {})
    assert keys(store.search(("org", "k_7"))) == ["k_7"]


def test_numbers_are_compared_as_numbers(store):
    store.batch([PutOp(("crates",), str(weight), {"weight": weight}) for weight in (8, 35, 120, None)])
    assert keys(store.search(("crates",), filter={"weight": {"$gt": 30}})) == ["35", "120"]


def test_odd_values_and_names_read_back_exactly(store):
    odd, value = "Tool`) RETURN 1 //", {"crate": {"size": [3, "m", None]}, "stops": [{"n": 1}], "raw": "[1]"}
    store.batch([PutOp((odd,), "가" * 3000, value), PutOp(("가" * 3000,), "", {odd: 1})])
    assert store.get((odd,), "가" * 3000).value == value
    assert keys(store.search((), filter={odd: 1})) == [""]


def test_the_embedder_gets_hangul_and_no_escapes(open_memory):
    class Listening(WordBag):
        def embed_documents(self, texts):
            heard.extend(texts)
            return super().embed_documents(texts)

    heard = []
    GraphMemStore(open_memory(embedder=Listening())).put(("notes",), "a", {"memo": "보리차를 끓였다"})
    assert heard[-1] == '{"memo": "보리차를 끓였다"}'


def test_an_update_keeps_its_creation_time_and_drops_its_old_vector(store, server):
    store.put(("notes",), "a", {"text": "marzipan"})
    first = store.get(("notes",), "a")
    store.put(("notes",), "a", {"text": "nougat"})
    second = store.get(("notes",), "a")
    assert first.created_at == second.created_at < second.updated_at
    assert server.holding("marzipan") == []
    store.delete(("notes",), "a")
    assert server.holding("nougat") == []


def test_reads_renew_the_time_to_live_unless_told_not_to(memory, clock):
    store = GraphMemStore(memory, ttl={"default_ttl": 10})
    for key in ("read", "searched", "peeked"):
        store.put(("notes", key), key, {})
    store.put(("notes",), "kept", {}, ttl=None)
    clock.advance(minutes=6)
    assert store.get(("notes", "read"), "read") and store.search(("notes", "searched"))
    assert store.get(("notes", "peeked"), "peeked", refresh_ttl=False)
    clock.advance(minutes=6)
    assert keys(store.search(("notes",), refresh_ttl=False)) == ["read", "searched", "kept"]
    assert store.get(("notes", "peeked"), "peeked") is None
    clock.advance(minutes=6)
    assert store.list_namespaces() == [("notes",)]


@pytest.mark.parametrize(
    ("rule", "namespace", "owner"),
    [
        (None, ("memories", "alice"), "user:alice"),
        (None, ("alice", "memories", "trips"), "user:alice"),
        (None, ("users", user_label("a%2E@example.org")), "user:a%2E@example.org"),
        (None, ("org", "alice"), "global:everyone"),
        ([("org", "*", "{user_id}")], ("org", "acme", "bob", "notes"), "user:bob"),
        (lambda namespace: namespace[-1], ("notes", "carol"), "user:carol"),
    ],
)
def test_the_namespace_says_whose_an_item_is(memory, server, rule, namespace, owner):
    GraphMemStore(memory, **{"user_namespaces": rule} if rule else {}).put(namespace, "a", {"text": "tea"})
    assert server.query("MATCH (n {kind: 'item'}) RETURN DISTINCT n.owner AS owner") == [{"owner": owner}]


def test_a_batch_reads_what_was_there_and_its_last_put_wins(store):
    ops = [PutOp(("a",), "k", {"n": 1}), GetOp(("a",), "k"), PutOp(("a",), "k", {"n": 2})]
    assert asyncio.run(store.abatch(ops)) == [None, None, None]
    assert asyncio.run(store.aget(("a",), "k")).value == {"n": 2}


@pytest.mark.parametrize(
    ("op", "problem"),
    [
        (PutOp(("a",), "k", {"set": {1}}), "not JSON"),
        (PutOp(("a",), "k", ["list"]), "must be a dict"),
        (PutOp(("a",), "k", {"text": "x" * 2_000_000}), "over the limit"),
        (PutOp(("a",), "\ud800", {}), "surrogate"),
        (PutOp(("a",), "k", {}, ttl=-1), "positive number of minutes"),
        (PutOp("notes", "k", {}), "tuple of labels"),
        (PutOp(("users", "가" * 3000), "k", {}), "user id has 3,000"),
    ],
)
def test_a_bad_put_is_named_and_its_batch_writes_nothing(store, server, op, problem):
    with pytest.raises(InvalidInput, match=problem):
        store.batch([PutOp(("a",), "fine", {}), op])
    assert server.count("(:StoreItem)") == 0


def test_a_failing_embedder_leaves_the_old_value(open_memory):
    embedder = WordBag()
    store = GraphMemStore(open_memory(embedder=embedder))
    store.put(("a",), "k", {"n": 1})
    embedder.size = 0
    with pytest.raises(ModelError):
        store.put(("a",), "k", {"n": 2})
    assert store.get(("a",), "k").value == {"n": 1}


@pytest.mark.parametrize(
    "options",
    [{"index": {"embed": WordBag()}}, {"ttl": {"sweep_interval_minutes": 5}}, {"user_namespaces": ("a",)}],
)
def test_a_setting_that_would_do_nothing_is_refused(memory, options):
    with pytest.raises(InvalidInput):
        GraphMemStore(memory, **options)


def test_langmem_tools_work_unchanged(store):
    from langmem import create_manage_memory_tool, create_search_memory_tool

    config = {"configurable": {"user_id": "alice"}}
    manage = create_manage_memory_tool(("memories", "{user_id}"), store=store)
    search = create_search_memory_tool(("memories", "{user_id}"), store=store)
    manage.invoke({"content": "Rows on Sundays"}, config)
    tea = manage.invoke({"content": "Drinks barley tea"}, config).split()[-1]
    manage.invoke({"content": "Drinks green tea", "action": "update", "id": tea}, config)
    assert "Drinks green tea" in search.invoke({"query": "tea", "limit": 1}, config)
    assert search.invoke({"query": "tea"}, {"configurable": {"user_id": "bob"}}) == "[]"
    manage.invoke({"action": "delete", "id": tea}, config)
    assert [item.value for item in store.search(("memories",))] == [{"content": "Rows on Sundays"}]
