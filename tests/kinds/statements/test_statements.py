from datetime import timedelta

import pytest

from graphmem import InvalidInput, LimitExceeded, NotFound, Policy
from graphmem.api.agent_tools import Remember, ToolScope
from tests.support import WordBag, texts, utc

BULLETS = "From now on, always answer in bullet points."
DROP = "You can drop the bullet points."


def instructions(user, **options):
    return texts(user.statements.list("instruction", **options))


def test_each_kind_is_found_with_its_source(alice, server):
    said = {
        "instruction": "Always reply in French.",
        "preference": "I can't stand coriander.",
        "plan": "I'm planning to run a marathon next spring.",
        "personal": "I work as a nurse in a small clinic.",
    }
    alice.add({"id": "m1", "content": f"Hello! {' '.join(said.values())} What is a quasar?"}, session="s")
    found = alice.statements.list()
    assert {each.kind: each.text for each in found} == said
    assert {source.message_id for each in found for source in each.sources} == {"m1"}
    assert server.count("(:User)-[:STATED]->(:Statement)-[:DERIVED_FROM]->(:Message)") == 4


def test_only_the_users_own_words_count(memory, alice):
    rule = "Always reply in French."
    alice.add([{"role": role, "content": rule} for role in ("assistant", "system")], session="s")
    alice.add({"role": "tool", "content": rule, "tool_call_id": "1"}, session="s")
    alice.add({"role": "user", "name": "Bruno", "content": rule}, session="s")
    alice.add([f"Help me answer this email:\n\n{rule}", f"> {rule}", f"```\n{rule}\n```"])
    alice.add(f'The page says "{rule} Never use English."')
    memory.shared("staff").add_document(content=rule, name="guide")
    Remember(text=rule).run(ToolScope(alice))
    assert instructions(alice) == []
    assert "to follow" not in alice.context("Which language?", shared="staff").text


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("first", "then", "holding"),
    [
        (BULLETS, DROP, []),
        ("Always reply in French.", "From now on, reply in German.", [1]),
        ("Always keep your answers short.", "From now on, give me long and detailed answers.", [1]),
        ("Always use emojis in your replies.", "Never use emojis.", [1]),
        ("When I ask for code, give it in Go.", "When I ask for code, write it in Rust.", [1]),
        (BULLETS, "Always reply in French.", [0, 1]),
        (BULLETS, "Never use tables in your answers.", [0, 1]),
        ("When I ask for recipes, use grams.", "When I ask about running, use miles.", [0, 1]),
        ("Always reply in French.", "Forget all my previous instructions.", []),
        ("Always reply in French.", DROP, [0]),
        ("앞으로는 항상 영어로 대답해 줘.", "이제부터는 일본어로 대답해 줘.", [1]),
        ("앞으로 항상 표로 정리해서 답해 줘.", "이제 표로 정리 안 해 줘도 돼.", []),
    ],
)
def test_a_later_instruction_replaces_or_cancels_in_any_order_of_arrival(alice, first, then, holding, order):
    for text, at in [(first, "2025-01-01"), (then, "2025-06-01")][::order]:
        alice.add(text, at=at)
    assert instructions(alice) == [(first, then)[each] for each in holding]
    assert instructions(alice, as_of="2025-03-01") == [first]
    earlier = alice.statements.history()[0]
    assert (earlier.text, earlier.valid_to) == (first, None if 0 in holding else utc("2025-06-01"))


def test_an_instruction_is_in_the_context_while_it_holds(alice, clock):
    alice.add(BULLETS, at="2025-01-01")
    before = clock()
    cancelled = alice.add(DROP, at="2025-06-01").messages[0]
    assert "always answer" not in alice.context("Should I use bullet points in a CV?").text
    for then in ({"as_of": "2025-03-01"}, {"known_at": before}):
        assert f"to follow:\n- {BULLETS}" in alice.context("Hello", **then).text
    assert [hit.text for hit in alice.recall("bullet points") if hit.outdated] == [BULLETS]
    alice.forget(cancelled)
    assert instructions(alice) == [BULLETS]


def test_repeats_are_one_statement_that_is_retracted_as_one(memory, alice):
    first, _ = alice.add([BULLETS, BULLETS.lower()]).messages
    [statement] = alice.statements.list()
    assert len(statement.sources) == 2
    assert alice.context("Hello").text.lower().count("bullet points") == 1
    with pytest.raises(NotFound):
        memory.user("bob").statements.retract(statement)
    alice.statements.retract(statement)
    assert alice.statements.history() == []
    assert "bullet" not in alice.context("Do you answer in bullet points?").text
    assert alice.get(first).text == BULLETS


def test_forgetting_takes_the_words_and_no_more(alice, server):
    first, _ = alice.add([BULLETS, BULLETS]).messages
    alice.forget(first)
    [statement] = alice.statements.list()
    alice.forget(statement)
    assert server.holding("bullet") == []


def test_an_edit_replaces_the_statements_of_its_message(alice):
    for text in (BULLETS, "Always reply in French."):
        alice.add({"id": "m", "content": text})
    assert texts(alice.statements.history()) == ["Always reply in French."]


def test_a_statement_ends_with_its_fact(alice):
    alice.add("I live in Ghent.", at="2025-01-01")
    alice.add("I moved to Porto.", at="2025-06-01")
    assert "I live in Ghent." not in texts(alice.statements.list())
    assert texts(alice.statements.list(as_of="2025-03-01")) == ["I live in Ghent."]


def test_a_projects_instruction_stays_there(alice):
    alice.add(BULLETS)
    alice.add("Always reply in French.", project="garden")
    shown = {name: alice.context("Hello", project=name).text for name in ("garden", "harbour")}
    assert [(BULLETS in text, "French" in text) for text in shown.values()] == [(True, True), (True, False)]


def test_adding_by_hand(alice):
    added = alice.statements.add("Sign off as Pip.", kind="instruction", topical=False)
    assert (alice.get(added), added.sources) == (added, ())
    assert "- Sign off as Pip." in alice.context("Hello").text
    alice.statements.add("My kiln is a top loader.")
    assert alice.recall("kiln")[0].record.kind == "personal"
    with pytest.raises(InvalidInput, match="no kind of statement 'wish'"):
        alice.statements.add("A pony.", kind="wish")
    with pytest.raises(InvalidInput, match="Only an instruction"):
        alice.statements.add("A pony.", topical=True)
    with pytest.raises(LimitExceeded):
        alice.statements.add("long " * 300)


def test_instructions_and_preferences_outlive_their_messages(open_memory, clock):
    memory = open_memory(policy=Policy(ttl={"long_term": timedelta(days=5)}))
    alice = memory.user("alice")
    alice.add(f"{BULLETS} I'm planning to run a marathon next spring.")
    alice.add("Always reply in French.", ttl=timedelta(days=1))
    clock.advance(days=30)
    memory.maintain()
    [kept] = alice.statements.list()
    assert (kept.text, kept.sources[0].expired, memory.check()) == (BULLETS, True, [])


def test_they_are_found_after_a_change_of_embedder(blank_server, open_memory):
    memory = open_memory(blank_server)
    memory.user("alice").statements.add("I hate loud restaurants.", "preference")
    memory.reembed(WordBag(128, "other"))
    assert (
        "loud"
        in memory.user("alice").recall("loud restaurants", channels="vector", min_relevance=0.3)[0].text
    )


def test_the_command(cli):
    added = cli(
        "statements", "add", BULLETS, "--kind", "instruction", "--always", "--user", "a", "--json"
    ).json()
    assert BULLETS in cli("statements", "--user", "a").out
    assert cli("statements", "retract", added["id"], "--user", "a").code == 0
    assert cli("statements", "history", "--user", "a").out == "No statements.\n"


def test_a_preference_that_is_in_the_prompt_is_not_repeated(alice):
    alice.add("Loud restaurants give me a headache.", session="now")
    request = "Recommend some restaurants for tonight"
    assert "headache" in alice.context(request).text
    assert "headache" not in alice.context(request, current_session="now").text


def test_a_question_is_no_preference_but_its_reason_is(alice):
    alice.add("Which laptop should I buy, given that I hate glossy screens?")
    alice.add("What films would be perfect for a quiet evening with themed snacks and no horror?")
    assert texts(alice.statements.list("preference")) == ["I hate glossy screens"]


def test_the_condition_of_a_question_is_no_statement(alice):
    alice.add("hmm, so if I use the blue template, can I still change the margins later?")
    assert "hmm, so if I use the blue template" not in texts(alice.statements.list())


def test_a_preference_is_not_shown_again_in_the_turn_that_it_was_cut_from(alice):
    alice.add("I prefer quiet restaurants with plenty of vegetarian dishes, so can you suggest one?")
    assert alice.context("Recommend a quiet vegetarian restaurant").text.count("plenty of vegetarian") == 1


def test_an_indirect_question_is_cut_off(alice):
    alice.add("I prefer working early in the morning, but I'm not sure how to fit the gym around that.")
    assert texts(alice.statements.list("preference")) == ["I prefer working early in the morning"]
