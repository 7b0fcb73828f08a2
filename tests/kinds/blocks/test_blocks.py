from concurrent.futures import ThreadPoolExecutor

import pytest

from graphmem import InvalidInput, LimitExceeded, ModelError, NotFound
from tests.scripted import scripted
from tests.support import texts

LINES = "The gate code is 4471.\nBins go out on Monday.\nThe boiler is in the attic.\nFeed the newt."


def test_blocks_are_versioned_and_always_in_context(memory, alice, server, clock):
    first = alice.blocks.set("persona", "Be brief.", limit=80, description="How to speak")
    between = clock()
    alice.blocks.append("persona", "Use metric units.")
    block = alice.blocks.replace("persona", "brief", "thorough")
    assert (block.value, block.version, block.limit) == ("Be thorough.\nUse metric units.", 3, 80)
    assert alice.blocks.set("persona", block.value) == block == alice.get(block.id)
    assert alice.blocks.get("persona", as_of=between).id == alice.blocks.list(between)[0].id == first.id
    assert server.count("(:User)-[:HAS_BLOCK]->(:Block)-[:PREVIOUS*2]->(:Block)") == 1
    assert alice.context("metric").text.count("Use metric units.") == 1
    assert "persona (How to speak): Be thorough." in alice.context("volcanoes").text
    assert "Be brief" in alice.context("volcanoes", as_of=between).text
    assert [hit.id for hit in alice.recall("brief")] == [block.id]
    assert (memory.user("bob").context("metric").text, memory.user("bob").blocks.list()) == ("", [])


def test_a_tight_budget_holds_some_of_every_block(alice):
    for label in ("a", "b"):
        alice.blocks.set(label, "moss and fern\n" * 100)
    alice.blocks.set("c", "Short one.")
    context = alice.context("x", budget=200)
    assert context.tokens <= 200
    assert all(entry in context.text for entry in ("- a: moss", "- b: moss", "- c: Short one."))


def test_past_the_limit_the_error_offers_the_ways_out(alice):
    alice.blocks.set("b", "12345", limit=8)
    for attempt in (
        alice.blocks.append,
        alice.blocks.set,
        lambda b, text: alice.blocks.replace(b, "5", text),
    ):
        with pytest.raises(LimitExceeded, match=r"compress.*split.*evict"):
            attempt("b", "far too long")
    assert texts(alice.blocks.history("b")) == ["12345"]


def test_without_an_llm_compress_moves_the_oldest_lines(alice):
    alice.blocks.set("house", LINES)
    assert alice.blocks.compress("house").value == "The boiler is in the attic.\nFeed the newt."
    assert alice.recall("gate code")[0].text == "The gate code is 4471.\nBins go out on Monday."
    assert "4471" in alice.context("What is the gate code?").text


def test_evict_and_split(alice, server):
    alice.blocks.set("house", LINES)
    assert "Bins" not in alice.blocks.evict("house", "Bins go out on Monday.").value
    assert alice.blocks.evict("house", lines=1).value.startswith("The boiler")
    assert alice.blocks.split("house", "attic").value == "Feed the newt."
    with pytest.raises(InvalidInput, match="already"):
        alice.blocks.split("house", "attic")
    assert alice.blocks.evict("house").value == ""
    assert texts(alice.blocks.list()) == ["The boiler is in the attic.", ""]
    alice.blocks.delete("house")
    alice.forget(alice.recall("bins")[0].id)
    assert server.holding("Bins") == []


def test_the_llm_compresses_and_nonsense_changes_nothing(open_memory):
    wrong = [RuntimeError("quota"), "¯\\_(ツ)_/¯", {"text": LINES * 2}, {"text": "Lorem ipsum"}, {"text": 4}]
    blocks = open_memory(llm=scripted(*wrong, {"text": "Gate 4471; bins Monday."})).user("alice").blocks
    blocks.set("house", LINES)
    for _ in wrong:
        with pytest.raises(ModelError, match="nothing was changed"):
            blocks.compress("house")
    blocks.compress("house")
    assert texts(blocks.history("house")) == [LINES, "Gate 4471; bins Monday."]


def test_concurrent_edits_lose_nothing(alice):
    alice.blocks.set("log", "start")

    def edit(n):
        alice.blocks.append("log", f"line {n}.")
        if n % 6 == 0:
            alice.blocks.replace("log", f"line {n}.", f"line {n}!")

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(edit, range(24)))
    expected = {"start", *(f"line {n}{'.' if n % 6 else '!'}" for n in range(24))}
    assert set(alice.blocks.get("log").value.splitlines()) == expected


def test_unknown_labels_and_unclear_edits_are_refused(alice):
    alice.blocks.set("b", "ha ha")
    for attempt in (lambda: alice.blocks.append("nope", "x"), lambda: alice.blocks.replace("b", "ho", "")):
        with pytest.raises(NotFound):
            attempt()
    with pytest.raises(InvalidInput, match="2 times"):
        alice.blocks.replace("b", "ha", "ho")
