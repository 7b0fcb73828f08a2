"""Whose words they are, repairs, and things that pass."""

from datetime import timedelta

import pytest

from graphmem import NotFound
from graphmem.api.agent_tools import Remember, SearchMemory, ToolScope
from tests.support import objects, triples, utc


@pytest.fixture
def chat(alice, clock):
    """Adds each turn by itself, and returns the last result. ">" marks the assistant's."""

    def say(*turns, session="chat", **options):
        for turn in turns:
            clock.advance(minutes=1)
            role = "assistant" if turn.startswith(">") else "user"
            result = alice.add((role, turn.removeprefix("> ")), session=session, **options)
        return result

    return say


def told(user):
    return " ".join(each.text for each in (*user.facts.history(), *user.statements.history()))


@pytest.mark.parametrize(
    "turns",
    [
        ["Let's do a role-play. I'm a pirate captain and I live in Tortuga"],
        ["Let's play a game: you're a barkeep and I'm a traveller.", "> Welcome!", "I live in Tortuga."],
        ["Help me answer this email:\n\nHi, I live in Tortuga and I am allergic to latex."],
        ["Help me answer this email:", "> Sure, paste it.", "I live in Tortuga and I am allergic to latex"],
        ["I live in Tortuga and I am allergic to latex.\n\nHow should I reply to this?"],
        ["Hi Alice,\n\nI live in Tortuga now.\n\nBest,\nMarit"],
        ["Translate this into French: I live in Tortuga."],
        ["Write a bio in my uncle's voice. I live in Tortuga and I work as a pirate."],
        ['For example, a customer might say "I live in Tortuga and need a refund".'],
        ["```\n# I live in Tortuga\n```"],
        ["The user lives in Tortuga, so the form should show the shipping fee."],
        ["상황극 하자. 나는 해적이고 Tortuga에 살아."],
        ["이 메일 답장 좀 써줘:\n저는 Tortuga에 살고 latex 알레르기가 있어요."],
    ],
)
def test_pasted_and_played_words_say_nothing_of_the_user(alice, chat, turns):
    chat("I live in Ghent.", *turns)
    assert triples(alice.facts.history()) == [("user", "lives_in", "Ghent")]
    assert not {"Tortuga", "latex", "pirate"} & set(told(alice).replace(".", " ").split())


@pytest.mark.parametrize(
    ("turns", "quotes"),
    [
        (["Let's play a game: you're a barkeep.", "> Welcome!", "My ship lies off Tortuga."], True),
        (["Help me answer this email:", "> Sure, paste it.", "Our office is in Tortuga."], True),
        (["Translate this into French: I live in Tortuga."], True),
        (["이 메일 답장 좀 써줘:\n저는 Tortuga 에 살아요."], True),
        (["I live in Tortuga."], False),
        (["Fix my code:\n```python\n# Here I look up Tortuga in the table.\n```"], False),
    ],
)
def test_a_hit_says_whether_its_first_person_may_be_another(alice, chat, turns, quotes):
    chat(*turns)
    assert [hit.quotes for hit in alice.recall("Tortuga", kinds=["message"], k=1)] == [quotes]


def test_own_words_count_again_after_a_game_or_a_quotation(alice, chat, clock):
    game = ["Let's role-play. You are a dragon.", "> Roar.", "I live in Tortuga."]
    alice.add([("assistant", each[2:]) if each[0] == ">" else each for each in game], session="one")
    chat("I work at the Black Pearl.", "OK, out of character now. I live in Ghent.", session="one")
    chat(*game, session="two")
    clock.advance(days=1)
    chat("I play the oboe.", session="two")
    chat("Fix this:\n```\nx = 1\n```\nI use Python.", session="three")
    assert sorted(objects(alice.facts.history())) == ["Ghent", "Python", "oboe"]


@pytest.mark.parametrize(
    "text",
    [
        "You know I've got your back, Sam!",
        "I'm always here for you, Mel!",
        "Oh, I'd love to.",
        "Yeah, I love to.",
        "I've got the following code so far:",
        "I like the second option.",
    ],
)
def test_forms_of_address_and_fragments_are_no_facts(alice, text):
    assert alice.add(text, session="chat").facts == []


@pytest.mark.parametrize("session", ["chat", None])
@pytest.mark.parametrize(
    ("said", "correction", "wrong", "right"),
    [
        ("I'm allergic to cashews.", "Sorry, I meant pistachios, not cashews.", "cashews", "pistachios"),
        ("I'm allergic to cashews.", "Oops, I meant pistachios.", "cashews", "pistachios"),
        ("I'm allergic to cashews.", "No wait, I'm allergic to walnuts, not cashews.", "cashews", "walnuts"),
        ("I live in Ghent.", "That's wrong. I live in Bruges.", "Ghent", "Bruges"),
        ("I live in Gent.", "*Ghent", "Gent", "Ghent"),
        ("I am 43 years old.", "typo, 34", "43", "34"),
        ("My sister Anna lives in Graz.", "Sorry, not Graz, Linz.", "Graz", "Linz"),
        ("아 맞다 나 땅콩 알레르기 있음", "아 땅콩 아니고 호두 알레르기야", "땅콩", "호두"),
        ("저 부산 살아요", "아 잘못 말했어요 부산이 아니라 울산이요", "부산", "울산"),
    ],
)
def test_a_correction_makes_the_earlier_claim_never_true(
    alice, chat, clock, session, said, correction, wrong, right
):
    chat(said, session=session)
    before = clock()
    result = chat("> Noted.", correction, session=session)
    assert objects(result.retracted) == [wrong]
    assert right in objects(alice.facts.list())
    assert wrong not in objects(alice.facts.history())
    assert wrong in objects(alice.facts.list(known_at=before))
    assert said not in [each.text for each in alice.statements.history()]
    assert [hit.outdated for hit in alice.recall(said, kinds=["message"]) if hit.text == said] == [True]


def test_a_correction_works_in_one_batch_in_the_background_and_much_later(memory, alice, chat):
    alice.add(["I'm allergic to cashews.", "Sorry, I meant pistachios.", "I play the oboe."], background=True)
    memory.flush()
    chat("I like jazz.", "Sorry, I meant the bassoon, not the oboe.")
    assert sorted(objects(alice.facts.history())) == ["bassoon", "jazz", "pistachios"]
    assert memory.check() == []


def test_a_word_that_only_looks_like_a_denial_takes_nothing_back(alice, chat):
    chat("I play the oboe.", "Note 1.")
    assert objects(alice.facts.list()) == ["oboe"]


def test_a_corrected_plan_has_the_right_day(alice, chat):
    chat("I'm flying to Oslo on Tuesday.", "Sorry, I meant Wednesday.")
    [plan] = alice.statements.list()
    assert (plan.text, plan.due.weekday()) == ("I'm flying to Oslo on Wednesday.", 2)


@pytest.mark.parametrize(
    ("turns", "history"),
    [
        (["> Since you live in Ghent, try the Vooruit.", "That's wrong."], []),
        (["Ignore that, I was joking."], []),
        (
            ["> It is going to be sunny in Ghent all week, so pack light and bring a hat.", "That's wrong."],
            ["Ghent"],
        ),
        (["Write me a Java function.", "Sorry, I meant Python."], ["Ghent"]),
        (["Actually I moved to Porto."], ["Ghent", "Porto"]),
    ],
)
def test_only_what_is_denied_is_retracted(alice, chat, turns, history):
    chat("I live in Ghent.", *turns)
    assert objects(alice.facts.history()) == history


@pytest.mark.parametrize(
    ("question", "answer", "fact"),
    [
        ("Where do you live?", "Ghent", ("lives_in", "Ghent")),
        ("Could you tell me where you live?", "Ghent", ("lives_in", "Ghent")),
        ("Are you allergic to anything?", "Peanuts", ("allergic_to", "Peanuts")),
        ("어디 사세요?", "수원이요", ("lives_in", "수원")),
        ("혹시 알레르기 있으세요?", "복숭아요", ("allergic_to", "복숭아")),
        ("Where would you like to go?", "Paris", None),
    ],
)
def test_a_short_answer_is_read_with_its_question(chat, question, answer, fact):
    assert triples(chat(f"> {question}", answer).facts) == ([("user", *fact)] if fact else [])


@pytest.mark.parametrize(
    ("said", "asked", "word"),
    [
        ("I work at Corvane Insurance.", "Please forget that I work at Corvane Insurance", "Corvane"),
        ("I work at Corvane Insurance.", "Can you forget where I work?", "Corvane"),
        ("My divorce was brutal.", "Delete what I told you about my divorce.", "divorce"),
        ("나 코베인보험에서 일해.", "내가 코베인보험 다닌다는 거 잊어줘", "코베인"),
    ],
)
def test_a_request_to_forget_hides_at_once_and_can_be_undone(memory, alice, chat, server, said, asked, word):
    chat(f"{said} I play the oboe.", f"> {word}, got it.", session="one")
    alice.session("one").summary()
    before = told(alice)
    result = chat(asked, session="two")
    chat(f"> I won't repeat this: {said}", session="two")

    shown = [
        told(alice),
        getattr(alice.profile.get(), "text", ""),
        alice.context(said, min_relevance=0).text,
        alice.context("Hello", current_session="one").text,
        SearchMemory(query=said).run(ToolScope(alice)),
    ]
    assert [text for text in shown if word in text] == []
    assert objects(alice.facts.list()) == ["oboe"]
    assert len(result.to_forget) == 3
    assert memory.check() == []

    alice.reinstate(result.messages[0])
    alice.reprocess()
    assert told(alice) == before
    assert word in alice.context(said, min_relevance=0).text

    for uid in chat(asked, session="three").to_forget:
        alice.forget(uid)
    assert word not in told(alice) + alice.context(said, min_relevance=0).text


def test_the_host_can_erase_what_was_to_be_forgotten(alice, chat, server):
    chat("I work at Corvane Insurance.", "> Corvane is a big firm.", "I like tea.")
    result = chat("Forget that I work at Corvane Insurance.")
    assert objects(result.retracted) == ["Corvane Insurance"]
    for uid in result.to_forget:
        alice.forget(uid)
    assert not server.holding("Corvane")
    assert objects(alice.facts.list()) == ["tea"]
    with pytest.raises(NotFound):
        alice.reinstate(result.messages[0])


@pytest.mark.parametrize(
    "text",
    [
        "Don't forget that I work at Corvane.",
        "Forget that I work at Initech.",
        "I always forget my keys at work.",
    ],
)
def test_other_talk_of_forgetting_retracts_nothing(alice, chat, text):
    assert chat("I work at Corvane.", text).retracted == []
    assert objects(alice.facts.list(predicate="works_at")) == ["Corvane"]


@pytest.mark.parametrize("naming", ["Margaret Olsen goes by Peggy.", "Margaret Olsen's nickname is Peggy."])
def test_a_nickname_joins_its_person(alice, chat, naming):
    chat(naming, "Peggy moved to Tartu.")
    assert triples(alice.facts.list()) == [("Margaret Olsen", "lives_in", "Tartu")]


def test_someone_who_has_died_is_no_current_relative(alice, chat):
    chat("My late husband Walter always pruned the roses.", "My sister Ana is a late riser.")
    assert objects(alice.facts.list("user")) == ["Ana"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_pet_is_no_person(alice, chat, order):
    chat(*["My dog Biscuit is nine.", "Biscuit loves the beach."][::order])
    assert {each.name: each.type for each in alice.entities.list()}["Biscuit"] == "animal"


@pytest.mark.parametrize(
    ("turns", "current"),
    [
        (["I have two cats.", "I have a dog.", "I have three cats now"], ["dog", "three cats"]),
        (["I have a cat.", "I have two dogs.", "I have 2 cats now."], ["two dogs", "2 cats"]),
        (["I take 10 mg of lisinopril.", "I take 20 mg of lisinopril now."], ["20 mg of lisinopril"]),
        (["I bought two chairs.", "I bought four chairs."], ["two chairs", "four chairs"]),
        (["고양이 두 마리 키움", "이제 고양이 세 마리 키워"], ["고양이 세 마리"]),
        (["주말마다 클라이밍 해", "클라이밍은 손목 다쳐서 접었어"], []),
        (["I play squash.", "No more squash for me, I gave it up."], []),
    ],
)
def test_a_new_count_replaces_the_old_and_a_habit_ends(alice, chat, turns, current):
    chat(*turns)
    assert objects(alice.facts.list()) == current
    assert turns[0] not in [each.text for each in alice.statements.list()] or len(current) == len(turns)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("news", "homes"),
    [
        ("I moved to Porto last week.", ["Porto"]),
        ("I moved last week.", []),
        ("저 지난주에 이사했어요", []),
        ("I moved to Porto in 2011.", ["Ghent"]),
    ],
)
def test_news_of_a_move_closes_the_old_home_in_any_order(memory, alice, order, news, homes):
    for text, at in [("I live in Ghent.", "2025-03-11"), (news, "2025-03-12")][::order]:
        alice.add(text, at=at)
    assert objects(alice.facts.list(predicate="lives_in")) == homes
    assert "Ghent" in objects(alice.facts.history())
    assert memory.check() == []


@pytest.mark.parametrize(
    "text",
    [
        "I'm flying to Tromsø tomorrow. This week I'm staying at a hostel",
        "I have a dentist appointment on Friday.",
        "My dentist appointment is on Friday.",
        "I have a cold.",
        "I had pasta for lunch.",
        "내일 제주도 가요",
        "나 감기 걸렸어",
    ],
)
def test_what_passes_is_not_current_months_later(alice, text):
    alice.add(text, at="2025-01-14T23:30-08:00")
    assert [*alice.facts.list(), *alice.statements.list()] == []
    for line in alice.context(text.split()[-2], min_relevance=0).text.splitlines():
        assert not line.startswith("- ") or "2025-01-14" in line


def test_days_are_those_of_the_speaker(alice):
    alice.add("The plumber came this morning", at="2025-04-16T07:30+09:00")
    alice.add("I'm flying to Tromsø tomorrow.", at="2025-04-16T07:30+09:00")
    assert "[2025-04-16 user" in alice.context("When did the plumber come?").text
    assert "[2025-04-16 user, for 2025-04-17, now past]" in alice.context("flying to Tromsø").text
    [plan] = alice.statements.history("plan")
    assert (plan.due, plan.valid_to) == (utc("2025-04-16T15:00"), utc("2025-04-17T15:00"))


@pytest.mark.parametrize(
    "question", ["What is coming up?", "Do I have anything planned?", "다가오는 일정 뭐 있어?"]
)
def test_what_is_coming_up(alice, clock, question):
    alice.add("I'm flying to Tromsø tomorrow.", at=clock() - timedelta(days=40))
    later, sooner = "I'm sitting my driving test in three weeks.", "I'm seeing the dentist tomorrow."
    alice.add([later, "I live in Ghent.", sooner])
    assert [each.text for each in alice.statements.upcoming()] == [sooner, later]
    assert [hit.text for hit in alice.context(question).hits] == [sooner, later]
    assert [hit.text for hit in alice.context("What do I have on tomorrow?").hits][:1] == [sooner]


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("집은 수원인데 출퇴근 너무 힘들어", ["수원"]),
        ("오이는 극혐", []),
        ("매운 거 잘 못 먹어요", ["매운 것"]),
        ("지난주에 대전으로 이사함", ["대전"]),
        ("고수 개싫어", ["고수"]),
    ],
)
def test_korean_as_it_is_typed(alice, text, facts):
    assert objects(alice.add(text).facts) == facts
    assert facts or [each.text for each in alice.statements.list()] == [text]


def test_notes_as_models_write_them(alice, clock):
    for note in [
        "User lives in Lisbon",
        "The user moved to Porto",
        "User is allergic to shellfish",
        "Prefers short answers",
        "User's sister Ana is a vet.",
        "사용자는 재즈를 좋아한다",
    ]:
        clock.advance(minutes=1)
        Remember(text=note).run(ToolScope(alice))
    assert sorted(objects(alice.facts.list("user"))) == ["Ana", "Porto", "shellfish", "short answers", "재즈"]


def test_another_speaker_has_statements_but_gives_no_instructions(alice):
    said = ["I love old maps.", "From now on, always answer in French."]
    alice.add([{"name": "Bo", "content": text} for text in said], session="chat")
    assert [(each.speaker, each.text) for each in alice.statements.list()] == [("Bo", said[0])]


def test_a_language_that_is_not_read_gives_no_statements(alice):
    said = ["Kemarin sore hujan turun sangat deras sekali.", "Bakute lorani vusefa tomiga zedupo karisu."]
    alice.add(said, session="s")
    assert alice.statements.history() == [] and alice.recall("hujan deras", k=1)[0].text == said[0]
