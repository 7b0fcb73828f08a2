"""A model overrules the rules, and `reprocess` undoes it."""

import json

import pytest

from graphmem import Claim, Extraction
from tests.scripted import scripted
from tests.support import objects

MESSAGES = ["I play the oboe.", "I like jazz.", "I drive a Volvo, a blue one.", "Goodbye, old canoe!"]


def judge(answer, *, is_able=True):
    """A model that also judges the control message: rightly, or by confirming everything."""

    def reply():
        control = json.loads(
            next(line for line in llm.asked[-1].splitlines() if line.startswith('{"message": 0'))
        )
        verdicts = [
            {
                "message": 0,
                "found": n,
                "verdict": "reject" if is_able and ("yacht" in c or "geese" in c) else "confirm",
            }
            for n, c in control["found"].items()
        ]
        return answer | {"verdicts": [*verdicts, *answer.get("verdicts", ())]}

    llm = scripted(reply)
    return llm


RULINGS = {
    "verdicts": [
        {"message": 1, "found": 1, "verdict": "confirm"},
        {"message": 2, "found": 1, "verdict": "reject"},
        {"message": 3, "found": 1, "verdict": "reword", "object": "blue Volvo"},
    ],
    "claims": [
        {"message": 2, "subject": "user", "predicate": "listens_to", "object": "jazz music"},
        {"message": 2, "subject": "user", "predicate": "listens_to", "object": "Coltrane jazz"},
    ],
    "superseded": [{"message": 4, "fact": "user has canoe"}, {"message": 4, "fact": "user has yacht"}],
}


@pytest.fixture
def read_by(open_memory, spacy_extractor, monkeypatch, alice, clock):
    monkeypatch.setattr("graphmem.api.services.build_extractor", lambda *_, **__: spacy_extractor)
    alice.add("I have a canoe.", at="2024-01-01")

    def read(llm):
        added = open_memory(extractor="llm", llm=llm).user("alice").add(MESSAGES)
        clock.advance(minutes=1)
        return added

    return read


def state(user):
    return sorted(fact.text for fact in user.facts.list())


def test_a_model_overrules_under_its_name_and_reprocess_undoes_it(memory, alice, read_by):
    ids = [each.id for each in read_by(judge(RULINGS)).messages]
    assert state(alice) == ["user drives blue Volvo", "user listens to jazz music", "user plays oboe"]
    assert {(each.action, each.text, ids.index(each.source.id)) for each in alice.facts.rulings()} == {
        ("confirmed", "user plays oboe", 0),
        ("rejected", "user likes jazz", 1),
        ("added", "user listens to jazz music", 1),
        ("rejected", "user drives Volvo", 2),
        ("reworded", "user drives blue Volvo", 2),
        ("superseded", "user has canoe", 3),
    }
    assert {each.model for each in alice.facts.rulings()} == {"Scripted"}
    assert "I like jazz." in [each.text for each in alice.statements.list()]
    assert (memory.stats().llm_dropped, memory.check()) == (2, [])

    assert alice.reprocess() == 5
    assert state(alice) == ["user drives Volvo", "user has canoe", "user likes jazz", "user plays oboe"]
    assert (alice.facts.rulings(), memory.check()) == ([], [])


def test_a_model_that_misjudges_the_control_changes_nothing(memory, alice, read_by):
    with pytest.warns(UserWarning, match="misjudged"):
        read_by(judge(RULINGS, is_able=False))
    assert state(alice) == ["user drives Volvo", "user has canoe", "user likes jazz", "user plays oboe"]
    assert (alice.facts.rulings(), memory.stats().llm_unusable) == ([], 1)


def test_no_model_makes_a_fact_of_pasted_words(open_memory, alice, read_by):
    proposed = {"claims": [{"message": 1, "subject": "user", "predicate": "lives_in", "object": "Tallinn"}]}
    for llm in (judge(proposed), scripted(proposed)):
        open_memory(extractor="llm", llm=llm).user("alice").add(
            "Help me answer this email:\nI live in Tallinn."
        )
    assert objects(alice.facts.list()) == ["canoe"]


class Careless:
    def extract(self, messages):
        claims = [
            Claim(subject="user", predicate=p, object=o) for p, o in (("likes", "to"), ("plays", "oboe"))
        ]
        return [Extraction(claims=claims if "oboe" in each.text else []) for each in messages]


def test_reprocess_mends_old_readings_and_respects_the_caller(open_memory, memory, alice, clock, cli):
    open_memory(extractor=Careless()).user("alice").add(["I play the oboe.", "I live in Ghent."])
    [oboe] = alice.facts.list(predicate="plays")
    [jazz] = alice.add("I like jazz.").facts
    alice.add(
        ["I'm allergic to cashews.", "Sorry, I meant pistachios.", "I love maps.", "Forget that I love maps."]
    )
    alice.facts.add("user", "speaks", "Dutch")
    alice.facts.retract(jazz)
    before = clock()
    clock.advance(days=1)

    for _ in range(2):
        assert cli("reprocess", "alice").code == 0
        assert sorted(objects(alice.facts.history())) == ["Dutch", "Ghent", "oboe", "pistachios"]
    assert alice.facts.list(predicate="plays") == [oboe]
    assert "to" in objects(alice.facts.list(known_at=before))
    assert "maps" not in alice.context("maps", min_relevance=0).text
    assert (memory.reprocess(), memory.check()) == (7, [])
