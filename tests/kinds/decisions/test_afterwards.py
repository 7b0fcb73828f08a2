import pytest

from graphmem import InvalidInput
from tests.support import texts


def test_a_decision_is_superseded_afterwards(alice):
    old = alice.decisions.record("Use Postgres for the orders database", at="2025-01-01")
    alice.decisions.record("Deploy on Tuesdays", at="2025-01-02")
    new = alice.decisions.record("Use MySQL for the orders database", at="2025-02-01")
    assert [each.id for each in new.revisits] == [old.id] and alice.decisions.get(old).revisited_by == new.id
    assert texts(alice.decisions.why("Why that orders database?")) == [new.text, old.text]
    assert "a later decision may replace it] Use Postgres" in alice.context("orders database").text
    assert alice.decisions.supersede(old, by=new).superseded_by == new.id
    assert alice.decisions.get(new).revisits == [] and "Postgres" not in alice.context("orders database").text
    for first, second in ((new, old), (new, new)):
        with pytest.raises(InvalidInput, match="cannot"):
            alice.decisions.supersede(first, by=second)


def test_a_revoked_decision_stays_in_history_and_says_so(alice):
    decision = alice.decisions.record("Ship on Fridays", at="2025-01-01")
    alice.decisions.revoke(decision, "Two outages", at="2025-03-01")
    assert "outdated: revoked 2025-03-01] Ship" in alice.context("When do we ship?").text
    assert [alice.recall("ship", as_of=day)[0].outdated for day in ("2025-02-01", None)] == [False, True]
    [found] = alice.decisions.why("Why ship on Fridays?")
    assert (found.standing, found.lines()[-1]) == (
        "outdated: revoked 2025-03-01",
        "Revoked because: Two outages",
    )


def test_an_outcome_is_never_shown_without_its_decision(alice):
    [outcome] = alice.decisions.add_outcome(alice.decisions.record("Use Redis"), "Latency halved").outcomes
    assert alice.recall("latency halved")[0].passage == "Use Redis\nOutcome: Latency halved"
    assert alice.get(outcome).decision == outcome.decision == "Use Redis"
