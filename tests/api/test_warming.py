"""Warming up, on the real models."""

import threading

import pytest

from graphmem import GraphMemory, Policy
from graphmem.api import warming
from graphmem.db import database
from graphmem.db.statements import with_one_plan
from graphmem.local.processes import wait_until
from tests.support import WordBag

EVERYTHING = "MATCH (n) RETURN properties(n) AS n ORDER BY n.uid"


@pytest.fixture
def sent(monkeypatch):
    """Each statement's thread and text."""
    seen = []

    def noting(text, parameters):
        seen.append((threading.current_thread().name, (both := with_one_plan(text, parameters))[0]))
        return both

    monkeypatch.setattr(database, "with_one_plan", noting)
    return seen


def _is_warming():
    return any(thread.name == "graphmem-warming" for thread in threading.enumerate())


def test_opening_plans_a_turn_in_the_background_and_leaves_nothing(blank_server, sent):
    with GraphMemory(path=blank_server.path) as memory:
        assert not _is_warming()
        memory.user("ann").add("I live in Ghent.", session="s")
        before = list(memory.cypher(EVERYTHING))
    with GraphMemory(path=blank_server.path, policy=Policy(in_process_worker=False)):
        assert not _is_warming()
    with GraphMemory(path=blank_server.path) as memory:
        assert wait_until(lambda: not _is_warming(), 200)
        planned = {text for thread, text in sent if thread == "graphmem-warming"}
        assert list(memory.cypher(EVERYTHING)) == before
        assert memory.stats().add_ms.count == 0

        sent.clear()
        memory.user("ann").add("My brother Tom works at Globex, and I hate early flights.", session="s")
        assert "Globex" in memory.user("ann").context("Where does my brother work?").text
        assert {text for thread, text in sent if thread == "MainThread"} <= planned

    warming._warmed.clear()
    GraphMemory(path=blank_server.path).close()
    assert not _is_warming()


def test_a_callers_own_embedder_is_sent_no_made_up_turn(server, sent):
    with GraphMemory(path=server.path, embedder=WordBag()) as memory:
        memory.warm_up()
        assert not any("HAS_MESSAGE" in text for _, text in sent)


def test_a_statement_is_the_same_whatever_its_parameters_hold():
    text = "MATCH (n) WHERE n.a IN $a OR n.b = $ab RETURN n LIMIT $most"
    empty, filled = (
        with_one_plan(text, {"a": a, "ab": ab, "most": 3}) for a, ab in (([], None), (["x"], "y"))
    )
    assert empty[0] == filled[0] == "MATCH (n) WHERE n.a IN $given.a OR n.b = $given.ab RETURN n LIMIT $most"
    assert filled[1] == {"most": 3, "given": {"a": ["x"], "ab": "y"}}
