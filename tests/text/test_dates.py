from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphmem.text.dates import find_dates, find_periods

NOW = datetime.fromisoformat("2025-06-18T00:30+09:00")  # A Wednesday, and still Tuesday in UTC.


@pytest.mark.parametrize(
    ("texts", "start", "end"),
    [
        ("yesterday|last night|어제|하루 전에", "2025-06-17", "2025-06-18"),
        ("the day before yesterday|two days ago|그저께", "2025-06-16", "2025-06-17"),
        ("last week|a week ago|지난주에", "2025-06-09", "2025-06-16"),
        ("last weekend|지난 주말", "2025-06-14", "2025-06-16"),
        ("last Wednesday|지난주 수요일", "2025-06-11", "2025-06-12"),
        ("last month|in May|지난달", "2025-05-01", "2025-06-01"),
        ("last June|in June last year|작년 6월에", "2024-06-01", "2024-07-01"),
        ("in May 2023|May, 2023|2023년 5월에", "2023-05-01", "2023-06-01"),
        ("8 May, 2023|May 8th 2023|2023-05-08|2023년 5월 8일", "2023-05-08", "2023-05-09"),
        ("25/12/2023|12/25/2023", "2023-12-25", "2023-12-26"),
        ("on 29 February", "2024-02-29", "2024-03-01"),
        ("last summer|the summer of 2024|작년 여름", "2024-06-01", "2024-09-01"),
        ("in 2019|2019년에", "2019-01-01", "2020-01-01"),
        ("from 2015 to 2019|between 2015 and 2019|2015년부터 2019년까지", "2015-01-01", "2020-01-01"),
        ("from March to May 2020", "2020-03-01", "2020-06-01"),
        ("since 2019|2019년부터", "2019-01-01", "2025-06-18T00:30"),
        ("in the past three weeks|최근 3주 동안", "2025-05-28", "2025-06-18T00:30"),
        ("before 2019", "1900-01-01", "2020-01-01"),
        ("next month|다음 달", "2025-07-01", "2025-08-01"),
    ],
)
def test_periods_are_in_the_speakers_zone(texts, start, end):
    period = tuple(datetime.fromisoformat(moment).replace(tzinfo=NOW.tzinfo) for moment in (start, end))
    for text in texts.split("|"):
        assert find_periods(f"So: {text}?", NOW) == [period], text


@pytest.mark.parametrize(
    "text",
    [
        "May I march on?",
        "It costs 2000 euros, up from 1999 euros",
        "on 31 February",
        "03/04/2023",
        "on Sundays",
        "for three years",
        "오늘날의 어제오늘",
    ],
)
def test_lookalikes_and_ambiguous_dates_name_no_period(text):
    assert find_periods(text, NOW) == []


def test_a_bare_month_can_lie_ahead():
    assert [find_dates("until March", NOW, ahead=ahead)[0].moment.year for ahead in (False, True)] == [
        2025,
        2026,
    ]


WORDS = """last next this in since from to - 0 29 31 999 2019
February May winter Friday years ago 13월 0년 전 부터 까지"""


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=8).map(" ".join))
def test_every_period_runs_forwards(text):
    assert all(start <= end for start, end in find_periods(text, NOW))
