import copy
import json
import pickle
import subprocess
import sys
from xml.etree import ElementTree

import pandas
import pytest
from bs4 import BeautifulSoup

from graphmem import AddResult, FactList, GraphMemError, InvalidInput, Policy, Rows
from tests.support import utc

HOSTILE = "</script><img src=x onerror=alert(1)> & $x$ \x1b[31m"
AS_SHOWN = HOSTILE.replace("\x1b", "\\x1b")


def page(value):
    return BeautifulSoup(value._repr_html_(), "html.parser")


def cells(value):
    return [[cell.text.strip() for cell in row("td")] for row in page(value).select("tbody tr")]


@pytest.fixture
def moved(alice):
    alice.add("I live in Seoul.", at="2025-01-10")
    alice.add("I moved to Busan.", at="2025-06-02T09:30+09:00")
    return alice


def test_facts_and_hits_say_what_no_longer_holds(moved):
    history = moved.facts.history()
    assert [row[:5] for row in cells(history)] == [
        ["user", "lives_in", "Seoul", "2025-01-10", "2025-06-02 09:30+09:00"],
        ["user", "lives_in", "Busan", "2025-06-02 09:30+09:00", "open"],
    ]
    assert cells(history[0]) == cells(history[:1]) == cells(history)[:1]
    [old] = [row[2] for row in cells(moved.recall("Seoul")) if row[2].startswith("I live in Seoul.")]
    assert "outdated" in old and "No longer true" in old and "Sources:" in old


def test_stored_text_stays_text_wherever_it_is_shown(memory, alice):
    added = alice.add({"content": HOSTILE, "id": "<img>"}, session="<img>")
    fact = alice.facts.add("<img>", "says", HOSTILE, project="<img>")
    decision = alice.decisions.record(
        HOSTILE,
        reasoning=HOSTILE,
        constraints=HOSTILE,
        alternatives={HOSTILE: HOSTILE},
        sources=added.messages,
    )
    alice.decisions.add_outcome(decision.id, HOSTILE, success=False)
    alice.tool_calls.record(HOSTILE, {"<img>": HOSTILE}, HOSTILE)
    memory.prompts.set("<img>", "Be brief.")
    prompt = memory.prompts.set("<img>", HOSTILE)
    shown = [
        added.messages,
        added.messages[0],
        fact,
        alice.facts.history().plot(),
        alice.recall("script onerror"),
        alice.decisions.list(),
        alice.tool_calls.history(),
        alice.tool_calls.stats(),
        prompt,
        memory.prompts.history("<img>"),
        memory.prompts.diff("<img>"),
        memory.cypher("RETURN $text AS `<img>`, [{a: $text}] AS nested", {"text": HOSTILE}),
    ]
    for each in shown:
        assert AS_SHOWN in page(each).text, type(each)
        assert not page(each).select("img, script") and "\x1b" not in each._repr_html_()
        assert "mathjax_ignore" in page(each).div["class"]
    ElementTree.fromstring(shown[3].svg)


def test_a_diff_is_a_string_whose_changes_are_coloured(memory):
    memory.prompts.set("p", "Keep this.\n-- old rule")
    memory.prompts.set("p", "Keep this.\nNew rule")
    diff = memory.prompts.diff("p")
    assert isinstance(diff, str) and json.loads(json.dumps(diff)) == diff
    fills = {line.text: line["style"].partition("background")[2] for line in page(diff).select("div div div")}
    assert not fills[" Keep this."]
    assert len({fills["--- old rule"], fills["+New rule"], fills["--- system_prompt v1"]}) == 3


def test_stats_show_the_holdings_and_a_policy_keeps_its_secrets(memory, moved):
    stats = memory.stats()
    assert ["message", "hot", "2"] in [row[:3] for row in cells(stats)]
    assert stats.to_pandas().set_index("kind").records["fact"] == 2
    assert "hunter2" not in Policy(cold_storage_options={"secret": "hunter2"})._repr_html_()


def test_a_long_list_and_a_long_text_say_what_is_left_out():
    rows = Rows({"n": n, "text": "x" * 1000} for n in range(100))
    assert len(cells(rows)) == 60 and "The first 60 of 100" in page(rows).text
    assert cells(rows)[0][1].endswith("(600 more characters)")


def test_results_are_lists_and_make_frames(memory, moved):
    history = moved.facts.history()
    assert isinstance(history, list) and history == list(history) and repr(history) == repr(list(history))
    assert pickle.loads(pickle.dumps(history)) == copy.deepcopy(history) == history
    frame = history.to_pandas()
    assert list(frame.object) == ["Seoul", "Busan"] and frame.valid_to.isna().tolist() == [False, True]
    assert list(frame.valid_from) == [utc("2025-01-10"), utc("2025-06-02T00:30")]
    assert str(moved.facts.list().to_pandas().valid_to.dt.tz) == "UTC"
    hits = moved.recall("Busan")
    assert list(hits[:2].to_pandas().id) == [hit.id for hit in hits[:2]]
    rows = memory.cypher("MATCH (m:Message) RETURN m.text AS text, m.at AS at ORDER BY text")
    assert list(rows.to_pandas()["at"].dt.month) == [1, 6] and rows[0]["text"] == "I live in Seoul."
    result = moved.add("I moved to Daegu.")
    assert list(result.closed.to_pandas().object) == ["Busan"]
    assert AddResult.model_validate_json(result.model_dump_json()) == result


def test_empty_results_keep_their_columns(memory, alice):
    empty = [alice.facts.list(), alice.recall("x"), alice.decisions.list(), alice.tasks.list()[:1]]
    empty += [alice.profile.history(), alice.tool_calls.history(), alice.blocks.list(), alice.events.list()]
    for each in empty:
        frame = each.to_pandas()
        assert isinstance(frame, pandas.DataFrame) and frame.empty and {"id", "text"} <= set(frame)
        assert page(each).text.strip().startswith("No")
    assert "errors" in alice.tool_calls.stats().to_pandas() and "No facts." in FactList().plot().svg


def test_the_plot_ends_one_bar_where_the_next_begins(moved, tmp_path):
    moved.facts.history().plot().save(tmp_path / "plot.svg")
    seoul, busan = ElementTree.parse(tmp_path / "plot.svg").findall(".//{*}title/../{*}rect")
    assert float(seoul.get("x")) + float(seoul.get("width")) == pytest.approx(float(busan.get("x")))
    assert seoul.get("fill") != busan.get("fill")
    assert "1 of 2 facts" in moved.facts.history().plot(limit=1).svg
    with pytest.raises(InvalidInput, match="limit"):
        moved.facts.history().plot(limit=0)


def test_a_missing_pandas_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(GraphMemError, match=r"pandas.*\[notebook\]"):
        Rows().to_pandas()


def test_nothing_for_notebooks_is_imported_until_it_is_used():
    # Neo4j's driver imports pandas if it can, so these are made to look uninstalled.
    hidden = dict.fromkeys(["pandas", "IPython", "jinja2", "pyvis"])
    code = f"import sys; sys.modules.update({hidden}); from graphmem import *; print(Rows([1]))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[1]\n"
