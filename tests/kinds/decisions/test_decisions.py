import pytest

from graphmem import InvalidInput, NotFound
from tests.support import texts


@pytest.fixture
def auth(alice):
    alice.decisions.record("Store orders in Postgres", alternatives=["MongoDB"], reasoning="We need joins")
    return alice.decisions.record(
        "Use NextAuth, no OAuth",
        reasoning="Sign-in is by e-mail only",
        constraints=["No paid services", "Self-hosted"],
        alternatives={"Clerk": "charges per seat", "Lucia": None},
        chosen_because="It is free",
        project="shop",
    )


def test_why_returns_the_decision_whole(alice, auth, server):
    alice.decisions.add_outcome(auth.id, "Shipped in a day", success=True)
    found = alice.decisions.why("Why didn't we use Clerk?")[0]
    assert (found.id, found.alternatives) == (auth.id, ["Clerk", "Lucia"])
    assert (found.constraints, found.chosen_because) == (["No paid services", "Self-hosted"], "It is free")
    assert [(outcome.text, outcome.success) for outcome in found.outcomes] == [("Shipped in a day", True)]
    assert server.count("(:User)-[:DECIDED]->(:Decision)-[:CONSTRAINED_BY]->(:Constraint)") == 2
    assert server.count("(:Outcome)<-[:RESULTED_IN]-(:Decision)-[:CONSIDERED]->(:Alternative)") == 2
    assert server.count("(:Decision)-[:MENTIONS]->(:Entity {name: 'Clerk'})") == 1
    context = alice.context("Why not Clerk?").text
    assert all(part in context for part in ("Decisions:", "charges per seat", "Outcome (worked)"))
    assert alice.decisions.why("Why not MongoDB?", project="shop") == []
    assert texts(alice.decisions.why("Why not MongoDB?", project="shop", min_relevance=0)) == [auth.text]


def test_a_later_decision_supersedes(alice, auth, clock):
    before = clock()
    new = alice.decisions.record("Move to Keycloak", reasoning="Partners demand SAML", supersedes=auth.id)
    assert (alice.get(auth.id).superseded_by, new.supersedes, new.project) == (new.id, auth.id, "shop")
    assert texts(alice.decisions.why("how does sign-in work", 2)) == [new.text, auth.text]
    assert texts(alice.decisions.why("Why didn't we use Clerk?", 2)) == [auth.text, new.text]
    assert new.text not in texts(alice.decisions.why("how does sign-in work", as_of=before))
    assert "superseded" in alice.context("NextAuth").text
    with pytest.raises(InvalidInput, match="superseded already"):
        alice.decisions.record("Move to Zitadel", supersedes=auth)
    newest = alice.decisions.record("Move to Zitadel", supersedes=new)
    alice.forget(new.id)
    assert alice.get(auth.id).superseded_by == newest.id


def test_similar_decisions_are_found_by_how_they_turned_out(alice, auth, server):
    [outcome] = alice.decisions.add_outcome(auth, "Magic links landed in spam", success=False).outcomes
    assert alice.decisions.similar("our links go to spam")[0].outcomes == [outcome]
    alice.forget(outcome.id)
    assert server.holding("spam") == []


def test_links_to_task_and_messages(alice, server):
    task = alice.tasks.add("Pick a kiln", project="studio")
    [said] = alice.add({"id": "m1", "content": "Gas is banned here."}, session="s").messages
    decision = alice.decisions.record("Buy the Rohde kiln", task=task.id, session="s", sources=["m1"])
    assert (decision.task, decision.project, decision.sources[0].id) == (task.id, "studio", said.id)
    assert alice.recall("Rohde", kinds=["decision"])[0].sources[0].message_id == "m1"
    assert decision.id in alice.forget(said.id).others
    assert server.holding("Rohde") == []


def test_forgetting_a_fact_takes_the_decision_that_rests_on_it(alice, server):
    fact = alice.facts.add("user", "allergic_to", "sesame")
    alice.decisions.record("Skip the tahini", constraints="No sesame", alternatives="Halva", sources=fact)
    alice.forget(fact.id)
    assert server.holding("sesame") == server.holding("Halva") == []


def test_unknown_and_foreign_ids_change_nothing(memory, alice, auth, server):
    bob, nodes = memory.user("bob"), server.count("(n)")
    [note] = alice.add("Moss.").messages
    nodes = server.count("(n)")
    for wrong in ({"supersedes": auth.id}, {"task": "nope"}, {"sources": [note.id]}):
        with pytest.raises(NotFound):
            bob.decisions.record("Anything", **wrong)
    with pytest.raises(NotFound):
        bob.decisions.add_outcome(auth.id, "Fine")
    with pytest.raises(NotFound):
        alice.decisions.add_outcome(note.id, "Fine")
    assert (bob.decisions.why("Clerk"), bob.decisions.list(), server.count("(n)")) == ([], [], nodes)
