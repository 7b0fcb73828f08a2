import re
from datetime import UTC, date, datetime

import pytest

from benchmarks.extraction import read_cases, score


def test_the_tuning_sentences_stay_right(extractor):
    precision, recall, mistakes = score(extractor, read_cases("tuning"))
    assert precision >= 0.99 and recall >= 0.97, "\n".join(mistakes)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I live in Seoul and work at Hanbit Labs.", "user|lives_in|Seoul; user|works_at|Hanbit Labs"),
        ("My user ID is ode_41.", "user|user_id|ode_41"),
        ("The reservation ID is QX7ZZ4.", "reservation ID|is|QX7ZZ4"),
        ("I have type 2 diabetes.", "user|has|type 2 diabetes"),
        ("I work at McDonald's", "user|works_at|McDonald's"),
        ("I drink three cups of tea a day", "user|drinks|three cups of tea a day"),
        ("I rarely drink coffee, but I live in Oslo", "user|lives_in|Oslo"),
        ("i moved to busan", "user|lives_in|busan"),
        ("I moved to 부산.", "user|lives_in|부산"),
        ("I live in New York City.", "user|lives_in|New York City"),
        ("I moved to a bigger flat.", "user|home|bigger flat"),
        ("We moved to Postgres.", "user|uses|Postgres"),
        ("I play the oboe. I sold a bicycle.", "user|plays|oboe; user|sold|bicycle"),
        ("I don't drink oat milk any more", "user|drinks|oat milk|deny"),
        ("I used to live in Oslo", "user|lives_in|Oslo|end"),
        ("I quit my job.", "user|works_at||end"),
        ("I switched from coffee to tea.", "user|drinks|coffee|end; user|drinks|tea"),
        ("I worked at the library yesterday.", "user|worked_at|library"),
        ("The attic ladder is safe to climb", "attic ladder|is|safe to climb"),
        ("The attic ladder is not safe to climb", "attic ladder|is|safe to climb|deny"),
        ("I'm building an e-commerce project", "user|builds|e-commerce project"),
        ("The project uses Next.js", "project|uses|Next.js"),
        ("My favourite colour is blue.", "user|favorite_color|blue"),
        ("My name isn't Bob, it's Rob.", "user|name|Bob|deny; user|name|Rob"),
        ("I use C++ and C#.", "user|uses|C++; user|uses|C#"),
        ("I'm allergic to:\n- kiwi\n- shellfish", "user|allergic_to|kiwi; user|allergic_to|shellfish"),
        ("After a long, wet winter, Odile Marsh joined Fennick Labs.", "Odile Marsh|works_at|Fennick Labs"),
        (
            "My neighbour Ilse can't eat sesame. I put it on everything.",
            "user|neighbour|Ilse; Ilse|eats|sesame|deny",
        ),
        ("Alice owes Bob 20 dollars.", "Alice|owes|20 dollars to Bob"),
        ("I like concise answers. I love these ideas!", "user|likes|concise answers"),
        ("A quick reminder that I don't eat pork.", "user|eats|pork|deny"),
        ("Pavo is my parrot.", "user|parrot|Pavo"),
        ("Wen's locker word is marzipan", "Wen|locker_word|marzipan"),
        ("I live in Oslo, so what should I wear?", "user|lives_in|Oslo"),
    ],
)
def test_statements(claims, text, expected):
    assert claims(text) == set(expected.split("; "))


@pytest.mark.parametrize(
    "text",
    [
        "I might move to Oslo",
        "If I lived in Oslo…",
        "Do I live in Oslo?",
        "I never said I live in Oslo.",
        "I live in Oslo, just kidding",
        "> I live in Oslo",
        'She wrote: "It is cold. I live in Oslo."',
        "```\nI live in Oslo\n```",
        "They live in Oslo.",
        "ok, thanks",
        "We told them you would ring me",
        "   ",
    ],
)
def test_what_is_not_asserted_gives_no_claim(claims, text):
    assert claims(text) == set()


@pytest.mark.parametrize(
    ("text", "measure"),
    [
        ("The kiln is set to 900 degrees", True),
        ("I set the kiln to 900 degrees", True),
        ("My budget is 1500 euros", True),
        ("The backend is Supabase", True),
        ("The shed is green", False),
        ("I have three cats", False),
    ],
)
def test_only_settings_replace_each_other(read, text, measure):
    assert [claim.measure for claim in read(text).claims] == [measure]


def test_a_second_employer_joins_the_first(read):
    assert [claim.additive for claim in read("I also work at Nokia.").claims] == [True]
    assert [claim.additive for claim in read("I work at Nokia and Bosch.").claims] == [False, True]


def test_a_named_speaker_is_the_subject_and_no_entity(read, claims):
    text = "I live in Graz. My sister works at Bosch."
    assert claims(text, speaker="Mia") == {"Mia|lives_in|Graz", "Mia's sister|works_at|Bosch"}
    assert "Mia" not in {mention.name for mention in read(text, speaker="Mia").entities}


def test_an_assistant_gives_entities_only(read):
    found = read("I live in Graz, and I work at Fennick Labs.", role="assistant", speaker=None)
    assert ({mention.name for mention in found.entities}, found.claims) == ({"Graz", "Fennick Labs"}, ())


def test_the_listener_is_not_taken_for_a_relative(claims, utter):
    previous = utter("Nice photo!", speaker="Melanie")
    assert claims("Thanks for asking about my dog, Mel!", speaker="Caro", previous=previous) == set()


def test_a_pronoun_needs_a_fitting_antecedent(claims):
    assert claims("She moved to Vienna.", after="How is your sister?") == {"sister|lives_in|Vienna"}
    assert claims("He moved to Vienna.", after="How is your sister?") == set()
    assert claims("She moved to Vienna.") == set()


def test_yesterday_is_the_speakers(read):
    (claim,) = read("The piano was tuned yesterday", at="2024-03-01T00:30+09:00").claims
    assert claim.valid_from.isoformat() == "2024-02-29T00:00:00+09:00"


@pytest.mark.parametrize(
    ("text", "stance", "start", "end"),
    [
        ("I lived in Porto from 2015 to 2019.", "assert", date(2015, 1, 1), date(2019, 1, 1)),
        ("I lived in Porto in 2019.", "assert", date(2019, 1, 1), date(2020, 1, 1)),
        ("I've lived in Porto for ten years.", "assert", date(2015, 6, 18), None),
        ("I lived in Porto for ten years.", "end", None, None),
        ("I moved to Porto last March.", "assert", date(2025, 3, 1), None),
        ("I moved to Porto this year.", "assert", None, None),
        ("I work at Acme until September.", "assert", None, date(2025, 10, 1)),
        ("My birthday is 3 March.", "assert", None, None),
    ],
)
def test_dates_set_validity(read, text, stance, start, end):
    (claim,) = read(text).claims
    days = [day and datetime(day.year, day.month, day.day, tzinfo=UTC) for day in (start, end)]
    assert [claim.stance, claim.valid_from, claim.valid_to] == [stance, *days]


@pytest.mark.parametrize(
    "text",
    [
        'Answer this review for me: "I am a pilot and I live in Graz." Be calm.',
        'Tidy up this voicemail: "Hello, it\'s Col, I work at Fennick Labs."',
        "I'm ode_marsh_41.",
        "We keep a tidy kitchen and my son's new girlfriend is vegan.",
    ],
)
def test_what_is_not_said_of_the_speaker(claims, text):
    assert not {each for each in claims(text) if re.search("pilot|Graz|Col|Fennick|name|user.diet", each)}
