"""On the real models. Each is asked of a user who also has 180 turns of small talk on household jobs."""

from datetime import timedelta
from itertools import product

import pytest
from langchain_core.messages import AIMessage, HumanMessage

from graphmem import GraphMemory, InvalidInput
from graphmem.api.agent_tools import AskWhy, SearchMemory, ToolScope
from graphmem.demo.story import STORIES
from graphmem.langgraph import recall_node
from tests.support import texts, utc

JOBS = (
    "descale the kettle|clean the oven|fold fitted sheets|unblock the sink|wash the windows|dust the blinds|"
)
JOBS += "defrost the freezer|mop the hall|bleed a radiator|iron shirts|clear the gutters|sort the recycling|"
JOBS += "scrub the grout|polish the taps|air the duvet"
TALK = [
    ("What is the quickest way to {}?", "To {}, get your things ready first and work from the top down."),
    ("How often should I {}?", "Most people {} about once a month."),
    ("Just had to {} again.", "Well done. It is never fun to {}."),
    ("Do I need gloves to {}?", "Gloves help when you {}, but are not essential."),
    ("Does it take long to {}?", "Allow twenty minutes to {}."),
    ("Is Sunday a good day to {}?", "Any quiet morning will do to {}."),
]
START = utc("2025-01-01")


def chat(*turns):
    return [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(turns)]


@pytest.fixture(scope="module")
def real(_spare_server):
    _spare_server.local.attach()
    _spare_server.wipe()
    with GraphMemory(path=_spare_server.path) as memory:
        memory.user("ada").add(
            turn | {"session": job, "at": START + timedelta(minutes=number)}
            for number, (job, pair) in enumerate(product(JOBS.split("|"), TALK))
            for turn in chat(*(each.format(job) for each in pair))
        )
        yield memory


@pytest.fixture
def ada(real):
    """What a test adds is forgotten afterwards."""
    user = real.user("ada")
    yield user
    added = "MATCH (n:Message|Decision|Question) WHERE NOT coalesce(n.session, 0) IN $jobs "
    added += "AND n.owner = 'user:ada' RETURN n.uid AS id"
    for row in real.cypher(added, {"jobs": JOBS.split("|")}):
        user.forget(row["id"])


@pytest.mark.parametrize(
    "request_",
    ["What is the capital of Mongolia?", "Write a haiku about Saturn", "What is 17 times 23?", "Hi!"],
)
def test_an_unrelated_request_recalls_nothing(ada, request_):
    context = ada.context(request_)
    assert (context.hits, context.text) == ([], "")
    assert len(ada.recall(request_)) == 10
    assert ada.context(request_, budget=500, min_relevance=0).tokens > 250


def test_relevance_compares_across_questions(ada):
    known, unknown = (
        ada.recall(text)[0] for text in ("How often to defrost the freezer?", "Who wrote Emma?")
    )
    assert 0 <= unknown.relevance < 0.2 and 0.7 < known.relevance <= 1
    assert ada.recall("Who wrote Emma?", min_relevance=0.3) == []
    assert "Nothing was found" in SearchMemory(query="Who wrote Emma?").run(ToolScope(ada))
    with pytest.raises(InvalidInput, match="min_relevance"):
        ada.context("Hello", min_relevance=2)


def test_an_instruction_is_kept_until_it_is_dropped(ada):
    ada.add("From now on, always answer in bullet points", at=START)
    assert "always answer in bullet points" in ada.context("How do I repot a cactus?").text
    ada.add("You can drop the bullet points")
    assert "bullet" not in ada.context("How do I repot a cactus?").text
    assert texts(ada.statements.history("instruction")) == ["From now on, always answer in bullet points"]


def test_every_instruction_on_the_topic_is_shown_where_there_is_room(ada):
    rules = [
        "When I ask for a recipe, always list the allergens.",
        "Always give the calories when I ask about cooking dinner.",
        "Whenever I ask about dinner ideas, suggest a wine to go with it.",
        "When I ask how to cook something, always say which pans I need.",
    ]
    ada.add(rules)
    text = ada.context("Give me a recipe to cook for dinner.").text
    assert [rule for rule in rules if f"\n- {rule}" not in text] == []


def test_a_topical_instruction_comes_with_its_topic(ada):
    ada.add("When I ask for code, give it in Go", at=START)
    for request in ("Write a function that reverses a string", "How do I parse a CSV file?"):
        assert "give it in Go" in ada.context(request).text
    for request in ("Give me a recipe for pancakes", "How do I make lentil soup?"):
        assert "give it in Go" not in ada.context(request).text


def test_a_preference_that_the_request_does_not_name(ada):
    ada.add("Crowds make me anxious.", at=START)
    assert "Crowds make me anxious." in ada.context("Plan my Saturday in Lisbon", budget=500).text
    assert ada.context("What is the capital of Mongolia?").hits == []


def test_repeats_come_once_and_crowd_nothing_out(ada):
    again, knee = "Plan my workout for today", "My knee hurts when I squat, so keep that out of any workout"
    ada.add({"content": again, "session": f"day {n}", "at": START + timedelta(n)} for n in range(60))
    ada.add(knee, at=START + timedelta(20))
    found = texts(ada.recall(again))
    assert (found.count(again), found.count(knee)) == (1, 1)
    text = ada.context("Plan a workout for me").text
    assert (text.count(again), text.count(knee)) == (1, 1)


@pytest.mark.parametrize("ending", [[], ["That worked, thanks!", "Glad to hear it."]])
def test_a_problem_brings_the_turn_that_solved_it(ada, ending):
    long_reply = "There are several things that can cause this, and each is worth ruling out in turn. " * 25
    ada.add(
        chat(
            "Uploads to my server fail with a 413 error.",
            "Try clearing the browser's cache.",
            "Still failing.",
            f"{long_reply}Finally, set client_max_body_size to 50m.",
            *ending,
        ),
        session="fault",
        at=START,
    )
    for question, budget in product(
        ("The upload error is back, how did we fix it?", "It's back, how did we fix it?"), (400, 2000)
    ):
        assert "client_max_body_size" in ada.context(question, budget=budget).text, (question, budget)
    found = texts(ada.recall("How did we fix the upload error?"))
    assert "client_max_body_size" in " ".join(found[:2])


def test_a_list_or_an_answer_that_is_asked_for_comes_whole(ada):
    steps = "freeze main|bump the version|write notes|run the tests|build the wheel|sign it|tag|announce"
    more = ", and note in the team's log who did it and when it was finished"
    checklist = "\n".join(f"{n}. {step}{more}" for n, step in enumerate(steps.split("|"), 1))
    ada.add(f"Our release checklist:\n{checklist}", at=START)
    text = ada.context("What are the steps of our release checklist?").text
    assert all(step in text for step in steps.split("|"))
    recipe = f"Lemon pasta: boil linguine. {'Stir gently and taste as you go. ' * 20}Finish with pecorino."
    ada.add(chat("Give me a quick pasta dinner.", recipe), session="dinner", at=START)
    assert recipe in ada.context("What was that pasta recipe again?").text


def test_before_is_not_always_a_question_about_the_past(ada):
    for dose, at in ((5, "2025-01-01"), (10, "2025-06-01")):
        ada.add(f"The dose that I take before bed is {dose} mg now", session=at, at=at)
    assert "10 mg" in ada.recall("What dose do I take before bed?")[0].text


def test_a_follow_up_is_read_with_the_turns_before_it(real, ada):
    ada.add(["On Mondays the pool opens at six.", "The pool opens at nine on Tuesdays."], at=START)
    first, follow_up = "When does the pool open on Monday?", "and the day after?"
    assert "nine" not in ada.context(follow_up).text
    assert "nine" in ada.context(follow_up, previous_turns=[first]).text
    state = {"messages": [HumanMessage(first), AIMessage("At six."), HumanMessage(follow_up)]}
    assert "nine" in recall_node(real).invoke(state, {"configurable": {"user_id": "ada"}})["memory"]
    ada.add(chat(first, "At six."), session="now")
    assert "nine" in ada.context(follow_up, current_session="now").text
    assert ada.context("What is the capital of Mongolia?", previous_turns=[first]).hits == []


def test_examples_and_superseded_decisions_stay_out_of_ordinary_chat(ada):
    ada.examples.add("Which films did Greta Gerwig direct?", "MATCH (m:Movie) RETURN m", good=True)
    old = ada.decisions.record("Keep the orders in MySQL", at=START)
    ada.decisions.record("Keep the orders in Postgres", chosen_because="It has JSON indexes", supersedes=old)
    assert "MATCH" not in ada.context("Recommend some films for tonight").text
    assert "MATCH" in ada.context("Which films did Greta Gerwig direct?").text
    text = ada.context("Where do we keep the orders?").text
    assert "Postgres" in text and "MySQL" not in text
    assert "Postgres" in ada.decisions.why("Why that database for the orders?")[0].text
    for question in ("Why not MongoDB?", "Why did we paint the shed green?"):
        assert "No decision" in AskWhy(question=question).run(ToolScope(ada))


def test_an_encoder_that_cannot_read_the_text_says_so_once(real, _spare_server):
    with GraphMemory(path=_spare_server.path) as memory, pytest.warns(UserWarning, match="reembed") as warned:
        for text in ("I live in Ghent, or 겐트.", "오이는 극혐", "매운 거 잘 못 먹어요"):
            memory.user("bo").add(text)
    assert len(warned) == 1
    assert [each.text for each in real.user("bo").statements.list("preference")] == [
        "오이는 극혐",
        "매운 거 잘 못 먹어요",
    ]


@pytest.mark.parametrize(
    "said", ["thanks!!", "ok, thank you so much", "hey :)", "Bye!", "고마워~", "ㅋㅋㅋㅋ"]
)
def test_thanks_and_greetings_recall_nothing(ada, said):
    ada.add(chat("From now on, always answer in bullet points.", "Will do.", said, said), session="polite")
    context = ada.context(said, previous_turns=["How often should I defrost the freezer?"])
    assert context.hits == [] and "bullet points" in context.text
    assert ada.context(said, min_relevance=0).hits


@pytest.mark.parametrize("asked", ["thanks, and how often do I defrost the freezer?", "freezer"])
def test_a_request_after_thanks_and_a_lone_keyword_are_looked_up(ada, asked):
    assert "freezer" in ada.context(asked).text


def test_a_follow_up_reaches_back_past_thanks(ada):
    before = ["How often should I defrost the freezer?", "thanks!"]
    assert "freezer" in ada.context("and how long does it take?", previous_turns=before).hits[0].text


def test_a_solution_does_not_follow_an_earlier_subject_of_its_session(ada):
    turns = chat(
        "Write a limerick about a walrus",
        "A walrus who lived on a floe...",
        "The dishwasher shows E24 and stays full of water",
        "Empty the filter.",
        "Still not draining.",
        "Take off the pump cover and free the impeller.",
        "That worked, thanks!",
    )
    ada.add(turns, session="mixed")
    assert "impeller" not in ada.context("What was that walrus limerick?").text
    assert "impeller" in ada.context("The dishwasher shows E24 again").text


def test_an_excerpt_of_pasted_text_is_marked_and_the_users_own_words_come_first(ada):
    filler = " ".join(f"Item {n} on the agenda was put off until the spring meeting." for n in range(20))
    ada.add(f"Help me answer this email:\n\n{filler} I work at a tannery. {filler}", session="pasted")
    ada.add("These days I work shifts in the port's control tower", session="own")
    context = ada.context("Where do I work?")
    assert "control tower" in context.hits[0].text
    found = SearchMemory(query="tannery").run(ToolScope(ada))
    for text in (ada.context("Who works at a tannery?").text, found):
        [line] = [each for each in text.splitlines() if "I work at a tannery" in each]
        assert "may hold pasted or made-up text" in line
    assert "pasted" not in next(each for each in context.text.splitlines() if "control tower" in each)


def test_among_a_handful_of_memories_coming_second_is_no_sign_of_relevance(real):
    user = real.user("newcomer")
    user.add(["The boiler leaks at night.", "Quinces ripen in October.", "I play tennis on Sundays."])
    assert texts(user.context("boiler leaks").hits) == ["The boiler leaks at night."]
    assert texts(user.context("quinces").hits) == ["Quinces ripen in October."]


def test_a_preference_added_by_hand_answers_a_question_that_asks_for_no_advice(real):
    user = real.user("by-hand")
    user.statements.add("I cannot eat marzipan.", kind="preference")
    for asked in ("marzipan", "Did I say anything about marzipan?"):
        assert "Preferences:" in (text := user.context(asked).text) and text.count("marzipan") == 1


@pytest.mark.parametrize("asking", ["Show me", "Can you show me", "Hi, please show us"])
def test_the_verb_that_asks_is_no_keyword(ada, asking):
    ada.add("The dishwasher shows E24")
    assert "E24" not in ada.context(f"{asking} a sonnet about Saturn").text


@pytest.mark.parametrize(
    ("turns", "coming"),
    [
        (["We were supposed to fly to Rome in three weeks but the flight got cancelled"], []),
        (["The trip to Lisbon next month is off"], []),
        (["다음 주에 제주도 가려고 했는데 취소됐어"], []),
        (["I was planning to visit Kyoto on 9 April"], ["04-09"]),
        (
            ["I have a dentist appointment on 3 March", "My dentist appointment got moved to 10 March"],
            ["03-10"],
        ),
        (
            ["I have a job interview on 3 March", "It's been pushed from 3 March to 5 March, the interview"],
            ["03-05"],
        ),
        (["치과 예약 3월 3일에서 3월 5일로 미뤄졌어"], ["03-05"]),
        (
            ["I have a dentist appointment on 3 March", "My eye appointment got moved to 10 March"],
            ["03-03", "03-10"],
        ),
    ],
)
def test_a_plan_that_is_off_or_moved_is_not_coming_up_on_its_old_day(real, turns, coming):
    user = real.user(" ".join(turns))
    for number, turn in enumerate(turns):
        user.add(turn, at=START + timedelta(hours=number))
    ahead = user.statements.upcoming(as_of=START + timedelta(days=1))
    assert [f"{each.due:%m-%d}" for each in ahead] == coming


def test_a_turn_that_also_says_something_lasting_is_only_partly_past(real):
    user = real.user("partly")
    user.add("I've got a nasty cold. I work nights at the depot.", at=START)
    assert "[2025-01-01 user, partly past]" in user.context("Do I work nights at the depot?").text


def test_an_ending_closes_nothing_that_only_shares_a_word_with_it(real):
    user = real.user("sharing")
    kept = [
        "I prefer plant-based food and do not buy any animal products for the house.",
        "I volunteer at an animal shelter near the old station most Sunday mornings with my niece.",
    ]
    user.add(kept, at=START)
    user.add("We have called off the summer visit to the animal park because of the ticket prices.")
    assert set(kept) <= set(texts(user.statements.list()))


def test_advice_brings_what_the_user_is_like_and_little_of_their_chatter(real):
    story, user = STORIES["en"], real.user("hobbyist")
    user.add(story.chatter, session="chatter", at="2025-08-01")
    user.add(story.preference, session="march", at="2025-03-05")
    shown = texts(user.context(story.request).hits)
    assert shown[0] == story.preference
    assert len(shown) <= 5
    assert "Any good books about sourdough?" in texts(user.context("Recommend a sourdough book").hits)


def test_why_finds_a_decision_that_is_asked_for_in_other_words_or_by_a_word_deep_in_it(real):
    decisions = real.user("shop").decisions
    decisions.record("Require two reviewers for schema migrations", reasoning="One dropped a column")
    trial = decisions.record("Give new customers a free trial of fourteen days", reasoning="Few buy later")
    long = "The talks went on for a long while and touched on many things. " * 12
    deep = decisions.record("Renew the lease", reasoning=f"{long}Brightwater agreed.")
    assert decisions.why("Why does the evaluation period last two weeks?")[0].id == trial.id
    assert decisions.why("Why Brightwater?")[0].id == deep.id
    assert decisions.why("Why do cats purr?") == []
