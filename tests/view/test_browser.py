"""The page in real Chromium, offline."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from benchmarks.view import show
from graphmem import GraphMemory
from tests.support import Clock, WordBag
from tests.view.browsing import HOSTILE, PHONE, accessibility_faults, browser, new_page  # noqa: F401

LIT = [236, 138, 0]


@pytest.fixture(scope="module")
def story(_main_server, spacy_extractor):
    _main_server.clear()
    with GraphMemory(
        path=_main_server.path, embedder=WordBag(), extractor=spacy_extractor, clock=Clock()
    ) as m:
        alice = m.user("alice")
        alice.add("I live in Seoul.", session="january", at="2025-01-10")
        alice.add("My sister is Mina.", session="february", at="2025-02-01")
        alice.add("I moved to Busan.", session="june", at="2025-06-02T15:00")
        alice.add("Mina works at Aurora Books.", session="july", at="2025-07-01")
        yield m


@pytest.fixture
def page(new_page):  # noqa: F811
    return new_page("file:", offline=True)


@pytest.fixture
def visit(page, tmp_path):
    return lambda view: show(page, view.save(tmp_path / "view.html"))


def place(page, title):
    script = "t => network.canvasToDOM(network.getPosition([...nodes.values()].find(n => n.title === t).id))"
    return page.evaluate(script, title)


def pixel(page, x, y):
    """What the canvas holds there: red, green, blue and opacity."""
    script = """([x, y]) => {
        network.redraw();
        return [...document.querySelector("#graph canvas").getContext("2d").getImageData(x, y, 1, 1).data];
    }"""
    return page.evaluate(script, [x, y])


def rows(page, phase=""):
    return page.locator(f"#panel .row{phase} .text")


def test_the_slider_opens_and_closes_facts(story, page, visit):
    visit(story.user("alice").view())
    expect(rows(page, ".closed")).to_have_text(["user lives in Seoul"])
    assert pixel(page, **place(page, "Busan"))[3] == 255
    page.press("#slider", "Home")
    expect(page.locator("#early")).to_contain_text("The first memory is from Jan 10, 2025")
    page.press("#slider", "ArrowRight")
    expect(rows(page)).to_have_text(["user lives in Seoul"])
    assert pixel(page, **place(page, "Busan"))[3] < 80
    # The move was in the afternoon, and nothing happened in April.
    for day in ("2025-04-15", "2025-06-01", "2025-06-02"):
        true_then = {fact.text for fact in story.user("alice").facts.list(as_of=f"{day}T23:59:59")}
        page.fill("#date", day)
        assert set(rows(page, ".open").all_inner_texts()) == true_then
        page.press("#slider", "ArrowLeft")
        page.press("#slider", "ArrowRight")
        assert page.input_value("#date") == day and set(rows(page, ".open").all_inner_texts()) == true_then
    page.fill("#date", "2025-12-01")
    page.click("#play")
    expect(page.locator("#date")).to_have_value("2026-01-01", timeout=30_000)
    expect(page.locator("#play")).to_have_attribute("aria-pressed", "false")


def test_search_click_legend_and_theme(story, page, visit):
    visit(story.user("alice").view())
    page.click("#graph canvas", position=place(page, "user lives in Seoul"))
    for text in ("closed", "Jan 10, 2025", "Jun 2, 2025 15:00 UTC"):
        expect(page.locator("#panel dl")).to_contain_text(text)
    expect(page.locator("h2:text-is('Ended by') + .row")).to_contain_text("I moved to Busan.")
    page.click("h2:text('Stated in') + .row")
    expect(page.locator("#panel dl")).to_contain_text("january")
    page.locator("#search").press_sequentially("BUSAN moved")
    expect(rows(page)).to_have_text(["I moved to Busan."])
    assert pixel(page, **place(page, "Seoul"))[3] < 150
    page.press("#search", "Enter")
    expect(page.locator("#panel .lead")).to_have_text("I moved to Busan.")
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")
    page.click("#fit")
    spot = place(page, "Aurora Books")
    light = pixel(page, **spot)
    page.click("#theme")
    assert light[3] == 255 and pixel(page, **spot) != light
    page.click("#legend :text('entities')")
    assert pixel(page, **spot)[3] == 0


def test_a_recalls_path_is_lit(story, page, visit):
    hits = story.user("alice").recall("sister", kinds="message")
    [far] = [hit for hit in hits if "Aurora" in hit.text]
    assert "Mina" in [step.name for step in far.path]
    visit(story.user("alice").view(hits))
    expect(page.locator("#panel .row:has(.rank) .text")).to_have_text([hit.text for hit in hits])
    page.click("#panel .row:has(.rank):has-text('through Mina'):has-text('Aurora')")
    expect(page.locator("#panel")).to_contain_text(f"score of {far.score:.2f}")
    expect(page.locator(".reasons")).to_contain_text("Linked through a name")
    page.click("#fit")
    ends = page.evaluate(
        "ids => ids.map(id => network.canvasToDOM(network.getPosition(id)))", [s.id for s in far.path]
    )
    for a, b in pairwise(ends):
        along = [[a[axis] + (b[axis] - a[axis]) * part / 30 for axis in "xy"] for part in range(6, 25)]
        assert any(pixel(page, *spot) == pytest.approx([*LIT, 255], abs=12) for spot in along)


def test_it_says_what_it_left_out_and_what_is_empty(story, page, visit):
    view = story.user("alice").view(limit=4, searchable=0)
    visit(view)
    expect(page.locator("#left-out")).to_contain_text(f"{view.left_out['message']} messages")
    page.click("#panel .row:has-text('Busan')")
    expect(page.locator("#panel")).to_contain_text("I moved to Busan.")
    page.fill("#search", "Atlantis")
    expect(page.locator("#panel")).to_contain_text(f"leaves {sum(view.left_out.values())} records out")
    visit(story.user("nobody").view("anything"))
    expect(page.locator("#panel")).to_contain_text("Nothing is remembered")
    expect(page.locator("#left-out")).to_be_hidden()


def test_search_covers_what_is_not_drawn_and_marks_the_match(story, page, visit):
    user = story.user("sailor")
    said = {"content": f"{'Well, well. ' * 30}I don't sail.", "name": "Jun", "at": "2020-01-01"}
    [old] = user.add(said).messages
    user.add(["I live in Seoul.", "My sister is Mina."], session="s")
    visit(user.view(limit=3))
    page.fill("#search", "DON’T")
    expect(page.locator("#panel .row mark")).to_have_text(["don't"])
    expect(page.locator("#panel .row mark")).to_be_in_viewport()
    expect(page.locator("#panel .row small")).to_have_text("Jun · Jan 1, 2020")
    page.press("#search", "Enter")
    expect(page.locator("code").first).to_have_text(f"graphmem view --around {old.id} --user=sailor")


def test_a_fact_says_how_to_correct_it(story, page, visit):
    [fact] = story.user("alice").facts.list("Mina")
    visit(story.user("alice").view())
    page.click("#panel .row:has-text('Aurora')")
    commands = [
        f"graphmem {each} {fact.id} --user=alice" for each in ("facts end", "facts retract", "forget")
    ]
    expect(page.locator("code")).to_have_text(commands)


def test_close_back_and_reload_keep_the_place(story, page, visit):
    visit(story.user("alice").view())
    page.keyboard.press("Tab")
    expect(page.locator("#date")).to_be_focused()
    page.fill("#date", "2025-03-01")
    page.fill("#search", "Seoul")
    page.locator("#panel .row").last.click()
    chosen = page.inner_text("#chosen")
    page.reload()
    page.wait_for_selector("[data-ready]")
    expect(page.locator("#chosen")).to_have_text(chosen)
    page.get_by_label("Close").click()
    expect(page.locator("#panel .row").last).to_be_focused()
    assert (page.input_value("#date"), page.input_value("#search")) == ("2025-03-01", "Seoul")
    for _ in range(4):
        page.go_back()
    expect(page.locator("#date")).to_have_value("2026-01-01")
    expect(page.locator("#search")).to_have_value("")
    expect(rows(page, ".closed")).to_have_text(["user lives in Seoul"])


def test_a_weak_hit_is_lit_faintly(story, page, visit):
    hits = story.user("alice").recall("Aurora Books", kinds="message")
    visit(story.user("alice").view(hits))
    best, worst = page.evaluate("ids => ids.map(id => nodes.get(id).look.lit)", [hits[0].id, hits[-1].id])
    assert best == 1 and 0 < worst < 0.3


def test_a_phone_has_room_for_the_graph_its_labels_and_the_panel(story, page, visit):
    page.set_viewport_size(PHONE)
    visit(story.user("alice").view("sister", limit=8))
    graph, note, panel = (page.locator(each).bounding_box() for each in ("#graph", "#left-out", "#panel"))
    assert note["y"] >= graph["y"] + graph["height"] - 1 and min(graph["height"], panel["height"]) > 350
    assert page.evaluate("network.getScale() > LEGIBLE_SCALE")
    assert accessibility_faults(page) == []


def test_plain_messages_stand_aside_in_order(story, page, visit):
    user, turns = story.user("talker"), [f"well, well {n}" for n in range(12)]
    user.add(["I live in Seoul.", *turns], session="s")
    visit(user.view())
    spots = [place(page, turn) for turn in turns]
    assert spots == sorted(spots, key=lambda spot: (spot["y"], spot["x"]))
    assert min(spot["x"] for spot in spots) > max(place(page, name)["x"] for name in ("Seoul", "talker"))
    page.click("#graph canvas", position=spots[5])
    expect(page.locator("#panel .lead")).to_have_text(turns[5])


def test_stored_text_stays_text_in_a_notebooks_frame(story, page, tmp_path):
    user = story.user(HOSTILE)
    user.add(HOSTILE, session=HOSTILE, metadata={"a": HOSTILE})
    user.facts.add("<img src=x>", "says", HOSTILE, valid_from="0001-01-02", valid_to="9999-01-01")
    notebook = tmp_path / "notebook.html"
    notebook.write_text(f"<meta charset=utf-8>{user.view(HOSTILE)._repr_html_()}", "utf-8")
    page.goto(notebook.as_uri())
    frame = page.frame_locator("iframe")
    expect(frame.locator("body:has([data-ready]) h1 bdi")).to_have_text(HOSTILE, timeout=60_000)
    expect(frame.locator(".lead")).to_have_text(HOSTILE)
    frame.locator(".row:has-text('message')").click()
    expect(frame.locator("dt:text-is('session') + dd")).to_have_text(HOSTILE)
    assert frame.locator("img").count() == 0 and page.locator("body > *").count() == 1
