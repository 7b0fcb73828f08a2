import pytest
from langchain_core.messages import convert_to_messages

from graphmem import ModelError
from graphmem.kinds.sessions.window import cost, exchanges, newest_turns
from tests.scripted import scripted
from tests.support import NoExtraction, texts

OPENING = [
    ("user", "I want to plan a trip to Lisbon. The budget is 900 euros."),
    ("assistant", "Noted."),
    ("user", "Let's go with the night train. Is the museum open on Mondays?"),
    ("assistant", "Hm."),
]


def chatter(count):
    return [("assistant" if n % 2 else "user", f"ok thanks, fine {'so ' * 15}") for n in range(count)]


def calls(*ids):
    return {"role": "assistant", "tool_calls": [{"id": id, "name": "look", "args": {"id": id}} for id in ids]}


def result(id):
    return {"role": "tool", "tool_call_id": id, "content": f"Result {id} " * 8}


@pytest.fixture
def alice(open_memory):
    return open_memory(extractor=NoExtraction()).user("alice")


def test_a_short_chat_is_returned_whole(alice, server):
    alice.add([("system", "Be kind."), *OPENING], session="s")
    window = alice.session("s").window(budget=500)
    assert [(message["role"], message["content"]) for message in window] == [("system", "Be kind."), *OPENING]
    assert (window.summary, server.count("(:Summary)")) == (None, 0)
    assert (alice.session("none").window(), alice.session("none").summary()) == ([], None)


def test_the_summary_rolls_and_the_originals_stay(alice, server):
    said = alice.add([*OPENING, *chatter(30)], session="s").messages
    session = alice.session("s")
    window = session.window(budget=400)
    summary = window.summary
    assert (summary.goals, summary.constraints, summary.decisions, summary.open_questions) == (
        ["I want to plan a trip to Lisbon."],
        ["The budget is 900 euros."],
        ["Let's go with the night train."],
        ["Is the museum open on Mondays?"],
    )
    assert summary.evidence == [source.id for source in summary.sources] == [said[0].id, said[2].id]
    assert summary.message_count + len(window.turns) == len(said)
    assert [message["role"] for message in window[:2]] == ["system", "user"]
    assert ("900 euros" in window[0]["content"], window.turns[-1].id) == (True, said[-1].id)
    assert session.window(budget=400).summary == summary
    alice.add([("assistant", "The museum is open on Mondays."), *chatter(30)], session="s")
    later = session.window(budget=400).summary
    assert (later.goals, later.open_questions) == (summary.goals, [])
    assert server.count("(:Session)-[:HAS_SUMMARY]->(:Summary)-[:PREVIOUS]->(:Summary)") == 1
    assert {said[0].id, later.id} <= {hit.id for hit in alice.recall("Lisbon budget")}
    assert [hit.id for hit in alice.recall("Lisbon", kinds=["summary"])] == [later.id]
    assert alice.context("weather", current_session="s").text.count("900 euros") == 1


def assert_valid(turns):
    waiting = set()
    for turn in turns:
        assert (turn.role == "tool") == bool(waiting)
        waiting = waiting - {turn.tool_call_id} if waiting else {call["id"] for call in turn.tool_calls}
    assert not waiting
    assert not turns or turns[0].role == "user"


def test_calls_and_results_stay_together_at_every_budget(alice):
    chat = [
        *OPENING,
        result("orphan"),
        ("user", "Check all three."),
        calls("a", "b", "c"),
        *map(result, "cab"),
    ]
    chat += [
        ("assistant", "All fine."),
        ("user", "And these?"),
        calls("d"),
        result("d"),
        calls("e", "f"),
        result("e"),
    ]
    stored = alice.add(chat, session="s").messages
    for budget in range(400):
        turns = newest_turns(exchanges(stored), budget)
        assert_valid(turns)
        assert cost(turns) <= budget
    for budget in range(0, 400, 19):
        window = alice.session("s").window(budget=budget)
        assert_valid(window.turns)
        assert window.tokens <= budget
    assert [len(message.tool_calls) for message in convert_to_messages(window) if message.type == "ai"][
        -3:
    ] == [3, 0, 1]


def test_an_oversized_question_is_clipped(alice):
    alice.add("Please read this. " * 500, session="s")
    [message] = alice.session("s").window(budget=30)
    assert message["content"].startswith("Please read this.")


def test_the_llm_gets_the_last_summary_and_only_new_turns(open_memory):
    first = {"goals": [{"text": "Visit Lisbon", "evidence": [1, 99]}]}
    llm = scripted(first, RuntimeError("down"), "no idea", {"a": 1}, first | {"decisions": ["Fly"]})
    alice = open_memory(llm=llm, extractor=NoExtraction()).user("alice")
    said = alice.add(OPENING, session="s").messages
    assert alice.session("s").summary().evidence == [said[0].id]
    alice.add("Actually, we fly.", session="s")
    for _ in range(3):
        with pytest.raises(ModelError):
            alice.session("s").summary()
    assert len(alice.session("s").summaries()) == 1
    summary = alice.session("s").summary()
    assert (summary.decisions, summary.evidence, summary.by_llm) == (["Fly"], [said[0].id], True)
    assert [text in llm.asked[-1] for text in ("Visit Lisbon", "we fly", "night train")] == [
        True,
        True,
        False,
    ]


def test_forgetting_a_turn_takes_every_summary_that_saw_it(alice, server):
    session = alice.session("s")
    ids = []
    for text in ("Wen rows on Sundays", "Wen's locker word is marzipan", "Wen must leave by six"):
        ids += [message.id for message in alice.add(text, session="s").messages]
        session.summary()
    holding = [each.id for each in session.summaries()[1:]]
    assert len(holding) == 2 and set(holding) <= set(alice.forget(ids[1]).others)
    assert server.holding("marzipan") == []
    assert ("rows" in session.summary().text, "six" in session.summary().text) == (True, True)
    alice.forget(ids[2])
    assert [session.summary().text] == texts(alice.recall("rows", kinds=["summary"]))
    alice.forget(alice.sessions()[0].id)
    assert server.holding("Wen") == []


def test_a_turn_forgotten_while_the_llm_works_is_not_summarized(open_memory, server):
    llm = scripted(lambda: alice.forget(secret.id) and {"notes": ["marzipan"]}, {"notes": ["rowing"]})
    alice = open_memory(llm=llm, extractor=NoExtraction()).user("alice")
    secret, _ = alice.add(["The word is marzipan", "Wen rows"], session="s").messages
    assert alice.session("s").summary().notes == ["rowing"]
    assert server.holding("marzipan") == []


def test_korean_is_summarized(alice):
    alice.add(["부산에 가고 싶어요.", "예산은 30만 원입니다.", "기차로 가기로 했어요."], session="s")
    summary = alice.session("s").summary()
    assert [len(points) for points in (summary.goals, summary.constraints, summary.decisions)] == [1, 1, 1]


def test_the_llms_profile_goes_with_its_facts(open_memory, server):
    alice = open_memory(llm=scripted({"text": "A resident of Ghent."})).user("alice")
    [home] = alice.add("I live in Ghent.").messages
    assert alice.profile.refresh().text == "A resident of Ghent."
    alice.add("I am allergic to peanuts.")
    assert "peanuts" in alice.profile.get().text
    alice.forget(home.id)
    assert server.holding("Ghent") == []
