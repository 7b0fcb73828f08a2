"""The page in real Chromium, offline."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from benchmarks.view import chromium, show
from graphmem import GraphMemory
from tests.support import Clock, WordBag

HOSTILE = "</script><!--<script>alert(1)</script><img src=x onerror=alert(2)> \"' &amp; {{ 7*7 }} 한글"
LIT = [236, 138, 0]


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="module")
def story(_main_server, spacy_extractor):
    _main_server.clear()
    with GraphMemory(
        path=_main_server.path, embedder=WordBag(), extractor=spacy_extractor, clock=Clock()
    ) as m:
        alice = m.user("alice")
        alice.add("I live in Seoul.", session="january", at="2025-01-10")
        alice.add("My sister is Mina.", session="february", at="2025-02-01")
        alice.add("I moved to Busan.", session="june", at="2025-06-02")
        alice.add("Mina works at Aurora Books.", session="july", at="2025-07-01")
        yield m


@pytest.fixture
def page(browser):
    """Fails the test on any script error, dialog or request."""
    trouble = []
    with browser.new_context(offline=True) as context:
        opened = context.new_page()
        opened.on("pageerror", lambda error: trouble.append(error))
        opened.on("console", lambda said: said.type == "error" and trouble.append(said.text))
        opened.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        opened.on("request", lambda asked: asked.url.startswith("file:") or trouble.append(asked.url))
        yield opened
    assert not trouble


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
    expect(rows(page)).to_have_text(["user lives in Seoul"])
    assert pixel(page, **place(page, "Busan"))[3] < 80
    page.press("#slider", "ArrowRight")
    page.press("#slider", "ArrowRight")
    expect(page.locator("#changes .closed")).to_contain_text("Seoul")
    expect(page.locator("#changes .opened")).to_contain_text("Busan")
    for day in ("2024-01-01", "2025-06-01", "2025-06-02"):
        page.fill("#date", day)
        true_then = {fact.text for fact in story.user("alice").facts.list(as_of=day)}
        assert set(rows(page, ".open").all_inner_texts()) == true_then
    page.click("#play")
    expect(page.locator("#date")).to_have_value("2026-01-01", timeout=30_000)
    expect(page.locator("#play")).to_have_attribute("aria-pressed", "false")


def test_search_click_legend_and_theme(story, page, visit):
    visit(story.user("alice").view())
    page.click("#graph canvas", position=place(page, "user lives in Seoul"))
    for text in ("closed", "2025-01-10", "2025-06-02"):
        expect(page.locator("#panel dl")).to_contain_text(text)
    expect(page.locator("h2:text('Ended by') + .row")).to_contain_text("I moved to Busan.")
    page.click("h2:text('Stated in') + .row")
    expect(page.locator("#panel dl")).to_contain_text("january")
    page.fill("#search", "BUSAN moved")
    expect(rows(page)).to_have_text(["I moved to Busan."])
    assert pixel(page, **place(page, "Seoul"))[3] < 150
    page.press("#search", "Enter")
    expect(page.locator("#panel .lead")).to_have_text("I moved to Busan.")
    page.keyboard.press("Escape")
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
    page.click("#fit")
    ends = page.evaluate(
        "ids => ids.map(id => network.canvasToDOM(network.getPosition(id)))", [s.id for s in far.path]
    )
    for a, b in pairwise(ends):
        along = [[a[axis] + (b[axis] - a[axis]) * part / 30 for axis in "xy"] for part in range(6, 25)]
        assert any(pixel(page, *spot) == pytest.approx([*LIT, 255], abs=12) for spot in along)


def test_it_says_what_it_left_out_and_what_is_empty(story, page, visit):
    view = story.user("alice").view(limit=4)
    visit(view)
    expect(page.locator("#left-out")).to_contain_text(f"{view.left_out['message']} messages")
    page.click("#panel .row:has-text('Busan')")
    expect(page.locator("#panel")).to_contain_text("I moved to Busan.")
    page.fill("#search", "Atlantis")
    expect(page.locator("#panel")).to_contain_text("Only what is drawn is searched")
    visit(story.user("nobody").view("anything"))
    expect(page.locator("#panel")).to_contain_text("Nothing is remembered")
    expect(page.locator("#left-out")).to_be_hidden()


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
    expect(frame.locator("body[data-ready] h1 bdi")).to_have_text(HOSTILE, timeout=60_000)
    expect(frame.locator(".lead")).to_have_text(HOSTILE)
    frame.locator(".row:has-text('message')").click()
    expect(frame.locator("dt:text-is('session') + dd")).to_have_text(HOSTILE)
    assert frame.locator("img").count() == 0 and page.locator("body > *").count() == 1
