"""The web console in real Chromium, against a real server."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import graphmem
from graphmem import Policy, WorkFailed
from graphmem.mcp import Keys
from tests.support import objects, texts
from tests.view.browsing import HOSTILE, PHONE, accessibility_faults, browser, new_page  # noqa: F401


@pytest.fixture
def enter(url, memory, new_page):  # noqa: F811
    """Opens a place with a new key of that user's, or with none an operator's."""

    def enter(user="alice", place="", *, key=None, **options):
        keys = Keys(memory)
        secret = (keys.create(user, **key or {}) if user else keys.create_operator()).secret
        page = new_page(url, **options)
        page.goto(f"{url}/#key={secret}")
        page.wait_for_selector("main[aria-busy=false]")
        return visit(page, place) if place else page

    return enter


@pytest.fixture
def story(alice):
    alice.add("I live in Seoul.", session="january", at="2025-01-10")
    alice.add("My sister is Mina.", session="february", at="2025-02-01")
    alice.add("I moved to Busan.", session="june", at="2025-06-02T15:00")
    alice.add("Mina works at Aurora Books.", session="july", at="2025-07-01")
    alice.statements.add("Keep your answers short.", "instruction", at="2025-03-05")
    choice = alice.decisions.record(
        "Rent", chosen_because="It is cheap", alternatives={"Buy": "no loan"}, at="2025-08-01"
    )
    alice.decisions.add_outcome(choice, "We are happy", success=True, at="2025-09-01")
    return alice


def visit(page, place):
    script = "to => new Promise(done => { addEventListener('place', done); location.hash = to })"
    page.evaluate(script, f"/{place}")
    page.wait_for_selector("main[aria-busy=false]")
    return page


def under(page, heading):
    return page.locator(f"section:has(> h2:text-is('{heading}'))")


def values(page, heading="Facts about you"):
    return under(page, heading).locator(".value, .sentence")


def press(page, name, said=None):
    page.get_by_role("button", name=name, exact=True).click()
    if said:
        expect(page.locator("#toast")).to_contain_text(said)
        page.wait_for_selector("main[aria-busy=false]")


def open_row(page, text):
    row = page.locator(f"details:has(summary :is(.value, .sentence):text-is('{text}'))").first
    if row.get_attribute("open") is None:
        row.locator("summary").click()
    return row


def test_a_person_sees_where_a_fact_came_from_and_corrects_it(story, enter):
    page = enter()
    assert "gm_" not in page.url
    expect(page.locator("h1")).to_have_text("What do you remember about me?")
    expect(values(page)).to_have_text(["Busan", "Mina"])
    row = open_row(page, "Busan")
    expect(row.locator("summary")).to_contain_text("“I moved to Busan.”since Jun 2, 2025")
    expect(row.locator(".timeline bdi")).to_have_text(["Busan", "Seoul"])
    press(page, "Correct")
    page.keyboard.type("Daegu")
    page.get_by_label("The old value was never true.").check()
    press(page, "Save", "Corrected.")
    assert objects(story.facts.history("user", "lives_in")) == ["Seoul", "Daegu"]
    expect(values(page)).to_have_text(["Daegu", "Mina"])
    press(page, "Undo", "Undone.")
    for button, said in (("Never true", "never true"), ("No longer true", "past")):
        open_row(page, "Busan")
        press(page, button, said)
        expect(values(page).filter(has_text="Busan")).to_have_count(0)
        press(page, "Undo", "Undone.")
        assert objects(story.facts.list("user", "lives_in")) == ["Busan"]
    open_row(page, "Busan")
    press(page, "Pin", "Pinned.")
    assert story.session("june").messages()[0].retention == "pinned"
    expect(page.get_by_role("button", name="Unpin")).to_be_focused()
    press(page, "Forget…")
    expect(page.locator("dialog li")).to_contain_text(["I moved to Busan.", "user lives in Busan"])
    page.keyboard.press("Escape")
    assert story.session("june").messages()
    press(page, "Forget…")
    press(page, "Forget", "Forgotten.")
    expect(values(page)).to_have_text(["Mina", "Seoul"])
    assert not story.session("june").messages()


def test_statements_the_profile_and_notes_are_edited_in_place(story, enter):
    page = enter()
    open_row(page, "Keep your answers short.")
    press(page, "Correct")
    page.keyboard.type("Answer in French.")
    press(page, "Save", "Corrected.")
    expect(values(page, "Instructions")).to_have_text(["Answer in French."])
    press(page, "Undo", "Undone.")
    assert texts(story.statements.list("instruction")) == ["Keep your answers short."]
    page.click("#open-profile")
    press(page, "Write it yourself")
    page.keyboard.type("A baker.")
    press(page, "Save", "Saved.")
    assert story.profile.get().text == "A baker."
    press(page, "Undo", "Undone.")
    assert story.profile.get().automatic
    page.fill("#note", "I work at Hanbit Labs.")
    press(page, "Remember", "user works at Hanbit Labs")
    open_row(page, "Hanbit Labs").get_by_text("Open the note").click()
    expect(page.locator(".turns .sentence")).to_have_text(["I work at Hanbit Labs."])


def test_one_date_governs_every_page_and_back_and_reload_keep_the_place(story, enter):
    page = enter()
    page.fill("#date", "2025-06-02")
    expect(page.locator(".then")).to_contain_text("Jun 2, 2025")
    expect(values(page, "People and things")).to_have_count(0)
    expect(values(page)).to_have_text(["Busan", "Mina"])
    page.press("#slider", "ArrowLeft")
    expect(page.locator("#date")).to_have_value("2025-06-01")
    expect(values(page)).to_have_text(["Mina", "Seoul"])
    open_row(page, "Seoul").get_by_text("Open the conversation").click()
    expect(page.locator("h1")).to_have_text("january")
    page.go_back()
    page.reload()
    expect(page.locator("details[open] .value")).to_have_text("Seoul")
    page.click("#to-conversations")
    expect(page.locator(".rows .sentence")).to_have_text(["february", "january"])
    page.click("#to-decisions")
    expect(page.locator("main")).to_contain_text("Nothing had been decided")
    press(page, "Today")
    expect(page.locator("article dd")).to_contain_text(["It is cheap", "Buy — no loan", "We are happy"])
    page.go_back()
    expect(page.locator("#date")).to_have_value("2025-06-01")
    expect(visit(page, "memory?date=2020-01-01").locator("main")).to_contain_text(
        "Nothing was known on Jan 1, 2020"
    )


def test_long_lists_come_a_page_at_a_time(alice, enter):
    for n in range(9):
        alice.facts.add("user", "likes", f"tea {n}", valid_from=f"2025-01-0{n + 1}")
    page, newest_first = enter(), [f"tea {n}" for n in reversed(range(9))]
    expect(values(page)).to_have_text(newest_first[:6])
    press(page, "Show more")
    expect(values(page)).to_have_text(newest_first)
    page.reload()
    expect(values(page)).to_have_text(newest_first)
    expect(page.get_by_role("button", name="Show more")).to_have_count(0)


def test_search_and_the_agents_view_explain_themselves_and_are_no_use(story, memory, enter):
    story.add({"content": "I don't sail on Tuesdays.", "name": "Jun"}, session="boats")
    page = enter()
    page.keyboard.press("/")
    page.keyboard.type("don’t sail\n")
    found = page.locator(".rows li:has(.quote:has-text('Jun ·'))").first
    expect(found.locator("mark")).to_have_text(["don't", "sail"])
    expect(visit(page, "search?q=auro").locator(".names a")).to_have_text(["Aurora Books"])
    page.click("#to-preview")
    page.fill("#ask", "Where does Mina work?")
    press(page, "Show")
    shown = page.locator("pre").text_content()
    expect(under(page, "Why each line is there")).to_contain_text(
        "Keep your answers short.Goes with every message"
    )
    page.locator("summary:has-text('Aurora Books')").first.click()
    expect(page.locator(".reasons li").first).to_be_visible()
    expect(under(page, "What just missed")).to_contain_text("Not relevant enough")
    assert memory.stats().recalled == 0
    assert shown == story.context("Where does Mina work?").text


def test_the_graph_finds_what_is_not_drawn_grows_and_corrects(story, enter):
    story.add("Tomas lives in Lisbon.", session="old", at="2001-01-01")
    story.add(chatter := [f"well, well {n:03}" for n in range(125)], session="chatter")
    page = enter(place="graph")
    page.wait_for_selector("[data-ready]")
    drawn = "async () => [...(await import('/view/memory.js')).nodes.values()].map(node => node.title)"
    missing = min(set(chatter) - set(page.evaluate(drawn)))
    page.fill("#search", missing)
    page.click(f"#panel .row:has-text('{missing}')")
    expect(page.locator("#panel")).to_contain_text("Next turn")
    page.reload()
    expect(page.locator("#chosen")).to_have_text(missing)
    expect(page.locator("#panel")).to_contain_text("Next turn")
    assert missing in page.evaluate(drawn)
    page.fill("#search", "Tomas")
    page.click("#panel .row:has-text('Lisbon'):has-text('since')")
    press(page, "Never true", "never true")
    assert story.facts.history("Tomas") == []


def test_a_person_imports_exports_and_erases(memory, alice, enter):
    page = enter(place="data")
    chat = json.dumps(
        [{"role": "user", "content": "I live in Lisbon."}, {"role": "assistant", "content": "Nice."}]
    )
    drop = """([name, text]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], name));
        document.querySelector(".drop").dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    page.evaluate(drop, ["broken.json", "{"])
    expect(page.locator(".imports .problem")).to_contain_text("broken.json")
    page.evaluate(drop, ["chat.json", chat])
    expect(page.locator(".imports")).to_contain_text("2 new")
    assert objects(alice.facts.list()) == ["Lisbon"]
    page.evaluate(drop, ["rules.md", "# Rules\n\nBe kind."])
    expect(page.locator(".imports")).to_contain_text("document · 1 section")
    with page.expect_download() as download:
        press(page, "Download")
    assert "I live in Lisbon." in download.value.path().read_text("utf-8")
    counts = alice.erase(dry_run=True)
    press(page, "Erase…")
    expect(page.locator("dialog")).to_contain_text("2 messages")
    expect(page.get_by_role("button", name="Erase everything")).to_be_disabled()
    page.keyboard.type("alice\n")
    with page.expect_download() as download:
        press(page, "Download the receipt")
    assert json.loads(download.value.path().read_text("utf-8"))["erased"] == counts
    press(page, "Close")
    expect(page.locator("h1")).to_have_text("Sign in")
    assert memory.users() == []


def test_an_operator_loads_the_demo_and_manages_prompts_and_keys(memory, enter, new_page, url):  # noqa: F811
    page = enter(None)
    press(page, "Load the demo story", "This is the demo story")
    expect(values(page)).to_contain_text(["Busan"])
    page.click("#to-prompts")
    page.click("text=shop_assistant")
    expect(page.locator("ins")).to_have_text("+You help shoppers. Always give the price.")
    page.click("#v1")
    press(page, "Revert to v1", "Version 1 is back")
    assert memory.prompts.get("shop_assistant").system_prompt == "You help shoppers."
    page.click("#to-queue")
    expect(page.locator("main")).to_contain_text("Nothing has failed.")
    page.click("#to-keys")
    page.get_by_label("Read only").check()
    press(page, "Make the key")
    secret = page.locator("dialog input").first.input_value()
    press(page, "Close", "The key was made.")

    reader = new_page(url)
    reader.goto(f"{url}/#/keys?user=bob")
    reader.get_by_label("Key").fill(secret)
    press(reader, "Sign in")
    expect(open_row(reader, "Busan")).to_contain_text("Where it came from")
    expect(reader.locator("#to-users, #note, .actions")).to_have_count(0)
    page.locator("tr:has-text('alice')").get_by_text("Revoke…").click()
    press(page, "Revoke", "revoked")
    reader.click("#to-decisions")
    expect(reader.locator(".door")).to_contain_text("was revoked")


def test_an_operator_sees_what_failed_and_runs_it_again(open_memory, alice, enter):
    class Failing:
        def extract(self, messages):
            raise RuntimeError("out of memory")

    page = enter(None)
    failing = open_memory(extractor=Failing(), policy=Policy(in_process_worker=False))
    failing.user("alice").add("I live in Seoul.", background=True)
    with pytest.raises(WorkFailed):
        failing.flush()
    expect(visit(page, "queue").locator("tbody tr")).to_contain_text(re.compile("alice.*out of memory"))
    press(page, "Run it all now", "The queue was run.")
    expect(page.locator("main")).to_contain_text("Nothing has failed.")
    assert objects(alice.facts.list()) == ["Seoul"]


def test_a_key_opens_its_shared_spaces(memory, enter):
    memory.shared("handbook", author="bob").facts.add("Acme", "based_in", "Lisbon")
    page = enter(key={"shared": ["handbook"]})
    expect(page.locator("main")).to_contain_text("Nothing is remembered here yet.")
    page.select_option("#space", "handbook")
    expect(open_row(page, "Lisbon")).to_contain_text("Where it came from")
    expect(page.locator("#note, .actions")).to_have_count(0)


def test_stored_text_is_never_markup(memory, enter):
    user = memory.user(name := "<img src=x> #?&한글")
    user.add(HOSTILE, session=HOSTILE)
    user.facts.add("user", "says", HOSTILE)
    user.decisions.record(HOSTILE, alternatives={HOSTILE: HOSTILE})
    page = enter(name)
    for place in (
        "memory?again=1",
        "conversations",
        "decisions",
        "search?q=alert",
        "preview?ask=alert script",
        "graph",
    ):
        expect(visit(page, place).locator("main")).to_contain_text(HOSTILE)
        assert page.locator("main :is(img, script)").count() == 0


@pytest.mark.parametrize("options", [{}, {"color_scheme": "dark", "locale": "ko-KR", "viewport": PHONE}])
def test_every_page_passes_axe_and_fits_the_screen(story, memory, enter, options):
    for text in ("Help.", "Help more."):
        memory.prompts.set("shop", system_prompt=text)
    home = story.facts.list("user", "lives_in")[0].id
    page = enter(None, **options)
    expect(page.locator("h1")).to_have_text(
        "나에 대해 무엇을 기억하나요?" if options else "What do you remember about me?"
    )
    places = {
        f"memory?open={home}&date=2025-12-01": ".actions",
        f"search?q=Busan&open={home}": ".reasons",
        "conversations?session=june": ".turns",
        "decisions?": "article",
        "preview?ask=Where do I live": "pre",
        f"graph?node={home}": "[data-ready] .actions",
        "data?": ".drop",
        "users?": ".tiles",
        "prompts?name=shop": "ins",
        "keys?": "table",
        "queue?": ".figures",
    }
    for place, last in places.items():
        visit(page, f"{place}&user=alice").wait_for_selector(last)
        assert accessibility_faults(page) == [], place


def test_every_phrase_has_its_korean():
    root = Path(graphmem.__file__).parent
    sources = {
        file: file.read_text("utf-8")
        for folder in ("view/page", "server/console")
        for file in (root / folder).glob("*.js")
    }
    korean = "".join(text for file, text in sources.items() if file.name == "korean.js")
    phrases = {phrase for text in sources.values() for phrase in re.findall(r'\bt\(("[^"]+")', text)}
    assert len(phrases) > 100
    assert {phrase for phrase in phrases if f"{phrase}:" not in korean} == set()
