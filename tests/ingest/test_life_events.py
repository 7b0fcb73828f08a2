"""What ends a fact without repeating it."""

import pytest

from tests.support import triples, utc

BEFORE, AFTER, LATER = utc("2025-01-10"), utc("2025-06-18"), utc("2025-07-01")


def holding(user, first, then):
    user.add(first, at=BEFORE)
    before = {each.text for each in user.facts.list(as_of=LATER)}
    user.add(then, at=AFTER)
    return before, {each.text for each in user.facts.list(as_of=LATER)}


@pytest.mark.parametrize(
    ("first", "then", "ended"),
    [
        ("My girlfriend is Mia", "Mia and I broke up", {"user's girlfriend is Mia"}),
        ("My girlfriend is Mia", "my girlfriend dumped me", {"user's girlfriend is Mia"}),
        ("I'm dating Tom", "We split up last month", {"user dates Tom"}),
        ("My wife is Jo. I'm married.", "Jo and I got divorced", {"user's wife is Jo", "user is married"}),
        ("내 여자친구 이름은 민지야", "민지랑 헤어졌어", {"user's girlfriend is 민지"}),
        ("I have a dog called Max", "We had to put our dog down", {"user's dog is Max", "user has dog"}),
        ("My cat is called Tofu", "My cat Tofu died this morning", {"user's cat is Tofu"}),
        ("My dog is Rex. My cat is Tofu.", "Rex died. Tofu keeps looking for him.", {"user's dog is Rex"}),
        ("우리 강아지 이름은 초코야", "초코가 어제 무지개다리 건넜어", {"user's dog is 초코"}),
        ("My father Piet lives in Ghent", "Dad died in May", {"Piet lives in Ghent"}),
        ("My wife Sara is pregnant", "Sara had the baby!", {"Sara is pregnant"}),
        ("I'm vegetarian", "I've started eating meat again", {"user's diet is vegetarian"}),
        ("I'm learning Spanish", "I gave up on Spanish", {"user learns Spanish"}),
        ("I drive a 2012 Civic.", "Sold the Civic yesterday! Picked up a Leaf.", {"user drives 2012 Civic"}),
        ("I drive a Honda Civic.", "I sold my car.", {"user drives Honda Civic"}),
        ("My car is a Subaru Outback.", "We traded in the Outback.", {"user's car is Subaru Outback"}),
        ("I have a cello. I play the cello.", "I gave my cello away", {"user has cello"}),
        ("I have a Kindle. I have a Kindle case.", "I sold my Kindle.", {"user has Kindle"}),
        ("I use a MacBook Air.", "I sold my MacBook.", {"user uses MacBook Air"}),
        ("저는 아반떼를 몰아요.", "어제 아반떼를 팔았어요.", {"user drives 아반떼"}),
        ("I drive a Golf.", "My friend sold the Golf he had.", set()),
        ("I drive a Golf.", "I sold my golf clubs.", set()),
        ("I drive a Golf.", "I'm tempted to sell the Golf.", set()),
        ("I drive a Golf.", "I sold my car in 2015.", set()),
        ("I drive a Golf. I drive a Miata.", "I sold my car.", set()),
        ("I use Postgres.", "We got rid of the Postgres replica.", set()),
        ("I use an iPad.", "I don't have my iPad on me right now.", set()),
        ("저는 기타를 쳐요.", "기타 수리했어요", set()),
        ("My girlfriend is Mia", "My sister broke up with her boyfriend", set()),
        ("My girlfriend is Mia", "Sam and I broke up", set()),
        ("My girlfriend is Mia", "Mia and I split a pizza", set()),
        ("My wife is Jo", "I got divorced in 2012", set()),
        ("I have a dog called Max", "Max nearly died last week", set()),
        ("I have a dog called Max", "My phone died while I was walking Max", set()),
        ("I have a dog called Max", "My dog Bruno died", set()),
        ("My wife is Jo", "My first wife died of cancer", set()),
        ("My father Piet lives in Ghent", "Piet's best friend died", set()),
        ("My cat is called Tofu. My cat is called Miso.", "my cat died", set()),
        ("My wife Sara is pregnant", "My sister had her baby", set()),
        ("I'm vegetarian", "My kids eat meat so I cook it for them", set()),
    ],
)
def test_an_event_ends_the_facts_of_whom_it_befell(alice, first, then, ended):
    before, after = holding(alice, first, then)
    assert before and before - after == ended
    assert {each.text for each in alice.facts.list(as_of="2025-03-01")} >= before


def test_a_pregnancy_is_over_in_time_though_no_birth_is_told(alice):
    alice.add("I'm pregnant.", at=BEFORE)
    assert triples(alice.facts.list(as_of="2025-10-01")) == [("user", "is", "pregnant")]
    assert alice.facts.list(as_of="2025-11-10") == alice.statements.list(as_of="2025-11-10") == []


def test_an_appointment_that_was_moved_keeps_no_trace_of_its_old_day(alice, clock):
    alice.add("I have a dentist appointment tomorrow.")
    alice.add("The dentist appointment got pushed to next month.")
    assert alice.facts.history() == []
    assert [each.text for each in alice.statements.upcoming()] == [
        "The dentist appointment got pushed to next month."
    ]


def test_a_thing_that_was_stolen_is_said_so(alice):
    alice.add("My bike was stolen in Ghent.")
    assert [each.text for each in alice.facts.list()] == ["bike was stolen in Ghent"]


def test_a_former_partner_leaves_the_profile_and_forgetting_the_news_brings_them_back(alice):
    alice.add("My girlfriend is Mia", at=BEFORE)
    [news] = alice.add("Mia and I broke up", at=AFTER).messages
    assert "Mia" not in alice.context("What is 17 times 23?").text
    alice.forget(news.id)
    assert triples(alice.facts.list()) == [("user", "girlfriend", "Mia")]


@pytest.mark.parametrize(
    ("then", "dose"),
    [
        ("I'm on 40mg of citalopram now", 40),
        ("my doctor upped my citalopram to 40mg", 40),
        ("My sister is on 40mg of citalopram now", 20),
        ("Should I go up to 40mg of citalopram?", 20),
    ],
)
def test_a_new_dose_replaces_the_speakers_own(alice, then, dose):
    holding(alice, "I take 20mg of citalopram. I take 5mg of ramipril.", then)
    taken = {each.object for each in alice.facts.list(predicate="takes") if each.subject == "user"}
    assert taken == {f"{dose}mg of citalopram", "5mg of ramipril"}
