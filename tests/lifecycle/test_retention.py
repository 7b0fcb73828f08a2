from datetime import timedelta

import pytest

from graphmem import InvalidInput, NotFound, Policy
from graphmem.messages.repeats import wording
from tests.support import objects, texts


def stored(server):
    return {row["text"] for row in server.query("MATCH (m:Message) RETURN m.text AS text")}


def test_each_retention_lasts_its_time_counted_from_recording(memory, alice, server, clock):
    for retention in ("session", "task", "long_term", "pinned"):
        alice.add(retention, retention=retention, at="2001-01-01")
    alice.add("own", ttl=timedelta(days=100))
    left = {"session", "task", "long_term", "pinned", "own"}
    for days, gone in ((7, None), (2, "session"), (27, None), (2, "task"), (70, "own"), (3000, None)):
        clock.advance(days=days)
        left.discard(gone)
        assert memory.maintain().deleted == bool(gone)
        assert stored(server) == left
    assert memory.check() == []


def test_past_its_ttl_a_memory_ranks_lower(alice, clock):
    alice.add("Gate code?")
    [brief] = alice.add("Gate code?", retention="session").messages
    assert alice.recall("gate code")[0].id == brief.id
    clock.advance(days=2)
    assert [("past_ttl" in hit.explanation, hit.id == brief.id) for hit in alice.recall("gate code")] == [
        (False, False),
        (True, True),
    ]


def test_importance_use_and_decisions_change_the_ttl(open_memory, server, clock):
    memory = open_memory(policy=Policy(grace=timedelta()))
    user = memory.user("u")
    ids = {
        text: user.add(text, retention="task", importance=importance).messages[0].id
        for text, importance in {
            "trivial": 0.1,
            "plain": 0.5,
            "vital": 0.9,
            "used": 0.5,
            "cited": 0.5,
        }.items()
    }
    user.mark_used(ids["used"])
    user.decisions.record("Go ahead", sources=[ids["cited"]])
    for days, left in (
        (15, {"plain", "vital", "used", "cited"}),
        (17, {"vital", "used", "cited"}),
        (20, {"vital", "cited"}),
    ):
        clock.advance(days=days)
        memory.maintain()
        assert stored(server) == left


def test_what_is_often_recalled_is_promoted(memory, alice, clock, server):
    [message] = alice.add("Gate code?", retention="session").messages
    for _ in range(5):
        alice.recall("gate code")
    assert server.count("(m:Message) WHERE m.uses > 5") == 0
    clock.advance(days=60)
    assert (memory.maintain().promoted, alice.get(message.id).retention) == (1, "long_term")


def test_a_tasks_messages_go_soon_after_it_completes(memory, alice, clock, server):
    task = alice.tasks.add("Mend the gate")
    alice.add("hinge sizes", task=task.id, retention="task")
    alice.add("lesson learned", task=task.id)
    alice.tasks.complete(task.id)
    clock.advance(days=11)
    memory.maintain()
    assert stored(server) == {"lesson learned"}
    with pytest.raises(NotFound):
        memory.user("bob").add("x", task=task.id)


def test_expiry_keeps_personal_facts_and_never_reopens_a_value(memory, alice, clock, server):
    alice.add(["I live in Seoul.", "The kiln is set to 900 degrees."])
    thread = [
        {"id": str(n), "content": text}
        for n, text in enumerate(
            ["I moved to Busan.", "The kiln is set to 950 degrees.", "Omar sold a canoe."]
        )
    ]
    [move, *_] = alice.add(thread, retention="session", session="s").messages
    alice.facts.add("Omar", "plays", "oboe")
    clock.advance(days=9)
    planned = memory.maintain(dry_run=True)
    assert (planned.deleted, planned.facts_dropped, len(stored(server))) == (3, 1, 5)
    assert memory.maintain().model_dump() == planned.model_dump() | {"dry_run": False}

    assert set(objects(alice.facts.list())) == {"Busan", "950 degrees", "oboe"}
    [source] = alice.facts.list(predicate="lives_in")[0].sources
    assert (source.id, source.expired) == (move.id, True)
    assert "Busan" in alice.recall("Where do I live?")[0].text
    assert (alice.profile.get().text, server.holding("canoe"), memory.check()) == (
        "User lives in Busan.",
        [],
        [],
    )
    with pytest.raises(NotFound, match="expired"):
        alice.get(move.id)
    assert alice.add(thread, session="s").messages == []
    alice.forget(alice.facts.list(predicate="lives_in")[0].id)
    assert (server.holding("Busan"), alice.add(thread, session="s").messages) == ([], [])


def test_a_timeline_goes_whole_with_its_last_source(memory, alice, clock, server):
    alice.add(["The kiln is set to 900 degrees.", "The kiln is set to 950 degrees."], retention="session")
    clock.advance(days=9)
    assert memory.maintain().facts_dropped == 2
    assert (server.holding("kiln"), server.count("(:Expired)")) == ([], 0)


def test_maintenance_runs_by_itself(open_memory, server):
    memory = open_memory(policy=Policy(max_messages=3, maintain_every=5))
    memory.user("u").add(["a", "b", "c", "d"])
    memory.flush()
    assert len(stored(server)) == 4
    memory.user("u").add("e")
    memory.flush()
    assert stored(server) == {"c", "d", "e"}


def test_the_cap_spares_what_is_pinned_important_or_used(bounded, server):
    memory = bounded(max_messages=4)
    user = memory.user("u")
    user.add("pinned note", retention="pinned")
    user.add("vital note", importance=1)
    [used] = user.add("used note").messages
    user.add([f"note {number}" for number in range(6)])
    for _ in range(5):
        user.mark_used(used.id)
    assert memory.maintain().over_cap == 5
    assert stored(server) == {"pinned note", "vital note", "used note", "note 5"}


def test_repeats_merge_into_one_memory_with_a_count(bounded, server):
    memory = bounded()
    user = memory.user("u")
    first = user.add("I'm allergic to sesame.").messages[0]
    user.add(
        [
            "i am allergic to sesame",
            "By the way, I am really allergic to sesame!",
            "Omar is allergic to sesame.",
        ]
    )
    assert memory.maintain().merged == 2
    user.add("I'm allergic to sesame.")
    memory.maintain()
    counts = {hit.text: hit.record.count for hit in user.recall("sesame", kinds=["message"])}
    assert (counts, memory.check()) == ({"I'm allergic to sesame.": 4, "Omar is allergic to sesame.": 1}, [])
    assert len(user.forget(first.id).messages) == 4
    assert texts(user.facts.history()) == ["Omar is allergic to sesame"]


@pytest.mark.parametrize(
    "pair",
    [
        ("I am allergic to nuts", "I am not allergic to nuts"),
        ("I can swim", "I can't swim"),
        ("It costs 1500", "It costs 15000"),
        ("It is 5 degrees", "It is -5 degrees"),
        ("It costs $15", "It costs €15"),
        ("Take 1.5 mg", "Take 15 mg"),
        ("Alice owes Bob", "Bob owes Alice"),
        ("Plan A works", "Plan works"),
        ("I flew to Rome", "I flew from Rome"),
        ("It is safe", "It is safe?"),
        ("I like tea", "I liked tea"),
    ],
)
def test_near_misses_are_no_repeats(pair):
    assert wording(pair[0]) != wording(pair[1])


@pytest.mark.parametrize(
    "bad",
    [
        {"retention": "ever"},
        {"ttl": 5},
        {"ttl": timedelta()},
        {"importance": 2},
        {"ttl": timedelta(1), "retention": "pinned"},
    ],
)
def test_bad_retention_arguments_are_refused(alice, bad):
    with pytest.raises(InvalidInput, match=next(iter(bad))):
        alice.add("x", **bad)


def test_a_bad_policy_is_refused():
    for bad in (
        {"max_messages": 0},
        {"ttl": {"forever": None}},
        {"ttl": {"pinned": timedelta(1)}},
        {"colour": 1},
    ):
        with pytest.raises(InvalidInput, match=next(iter(bad))):
            Policy(**bad)


def test_maintain_from_the_command_line(cli, alice, clock, server):
    alice.add(["one note", "two notes"])
    clock.advance(days=20)
    assert cli("maintain", "--ttl-days", 5, "--dry-run").out == "Would do: 2 deleted.\n"
    assert cli("maintain", "--max-messages", 1, "--json").json()["over_cap"] == 1
    assert (stored(server), cli("check").out) == ({"two notes"}, "The graph is sound.\n")
