"""What a person does to their own memory, and undoes."""

from datetime import timedelta

import pytest

from graphmem import NotFound
from tests.support import objects, texts


@pytest.mark.parametrize("never_true", [False, True])
@pytest.mark.parametrize("value", ["Porto", None])
def test_a_correction_is_undone(alice, memory, server, value, never_true):
    [home] = alice.add("I live in Ghent.", at="2025-01-10").facts
    new = alice.facts.correct(home, value, never_true=never_true)
    assert objects(alice.facts.history()) == ["Ghent"] * (not never_true) + ([new.object] if value else [])
    assert objects(alice.facts.list()) == ["Porto"] * bool(value)
    alice.facts.reinstate(home)
    assert (alice.facts.history(), server.holding("Porto"), memory.check()) == ([home], [], [])
    assert "Ghent" in alice.profile.get().text
    with pytest.raises(NotFound):
        alice.facts.reinstate(home)


def test_a_statement_comes_back(alice):
    kept = alice.statements.add("Always answer in French.", "instruction")
    alice.statements.retract(kept)
    alice.statements.reinstate(kept)
    assert texts(alice.statements.list()) == [kept.text]


def test_a_pinned_fact_keeps_its_message(alice, memory, clock):
    added = alice.add("I live in Ghent.", ttl=timedelta(days=1))
    alice.pin(added.facts[0])
    clock.advance(days=30)
    assert memory.maintain().deleted == 0 and alice.notes()[0].retention == "pinned"
    alice.pin(added.facts[0], False)
    assert memory.maintain().deleted == 1


def test_a_dry_run_says_what_forgetting_would_take(alice):
    [home] = alice.add("I live in Ghent.").facts
    assert alice.forget(home, dry_run=True) == alice.forget(home)


def test_a_preview_is_the_context_with_its_reasons_and_counts_as_no_use(alice, memory):
    alice.blocks.set("persona", "Be brief.")
    boiler = alice.add(["The boiler leaks at night.", "Quinces ripen in October."]).messages[0]
    preview = alice.preview("boiler leaks")
    assert [line.hit and line.hit.id for line in preview.lines] == [None, boiler.id]
    assert ("Quinces ripen in October.", "irrelevant") in [
        (each.hit.text, each.reason) for each in preview.missed
    ]
    assert alice.search("boiler")[0].id == boiler.id and memory.stats().recalled == 0
    assert preview.text == alice.context("boiler leaks").text
