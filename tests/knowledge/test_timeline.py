from datetime import UTC, datetime, timedelta
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from graphmem.core.times import holds_at
from graphmem.knowledge.timeline import TimedClaim, timeline


def day(number):
    return None if number is None else datetime(2025, 1, 1, tzinfo=UTC) + timedelta(days=number)


def claim(value, said, *, start=None, until=None, thread="chat", **more):
    uid = f"{value}{said}{thread}{more}"
    return TimedClaim(
        uid, value, day(said), valid_from=day(start), valid_to=day(until), thread=thread, **more
    )


def spans(claims, single_valued=True):
    def number(moment):
        return moment and (moment - day(0)).days

    return [
        (f"not {each.value}" if each.negated else each.value, number(each.valid_from), number(each.valid_to))
        for each in timeline(claims, single_valued=single_valued)
    ]


def test_a_value_that_changes_back_has_three_intervals():
    assert spans([claim("a", 1), claim("b", 2), claim("a", 3)]) == [("a", 1, 2), ("b", 2, 3), ("a", 3, None)]


def test_a_repeat_supports_the_open_interval():
    [interval] = timeline([claim("a", 1), claim("a", 2)], single_valued=True)
    assert len(interval.supported_by) == 2


def test_many_valued_predicates_keep_every_value():
    assert spans([claim("a", 1), claim("b", 2)], False) == [("a", 1, None), ("b", 2, None)]


def test_also_adds_a_value_and_the_next_plain_one_closes_both():
    claims = [claim("a", 1), claim("b", 2, additive=True), claim("c", 3)]
    assert spans(claims) == [("a", 1, 3), ("b", 2, 3), ("c", 3, None)]


def test_a_measure_replaces_only_measures():
    claims = [claim("red", 1), claim("2 m", 2, measure=True), claim("3 m", 3, measure=True)]
    assert spans(claims, False) == [("red", 1, None), ("2 m", 2, 3), ("3 m", 3, None)]


def test_a_denial_closes_its_value_alone_and_an_assertion_closes_the_denial():
    claims = [claim("a", 1), claim("b", 2, stance="deny"), claim("a", 3, stance="deny"), claim("a", 4)]
    assert spans(claims) == [("a", 1, 3), ("not b", 2, None), ("not a", 3, 4), ("a", 4, None)]


def test_used_to_has_an_unknown_start_and_leaves_the_current_value():
    assert spans([claim("a", 5, stance="end")]) == [("a", None, 5)]
    assert spans([claim("b", 1), claim("a", 5, stance="end")]) == [("a", None, 1), ("b", 1, None)]


def test_an_ending_without_a_value_ends_all_but_what_the_same_turn_asserts():
    assert spans([claim("a", 1), claim("b", 2), claim("", 2, stance="end")], False) == [
        ("a", 1, 2),
        ("b", 2, None),
    ]


def test_a_bounded_claim_ends_by_itself():
    assert spans([claim("a", 9, start=1, until=3), claim("b", 9, start=3)]) == [("a", 1, 3), ("b", 3, None)]


def test_for_one_instant_the_later_said_wins_and_then_the_later_turn():
    assert spans([claim("a", 6, start=1), claim("b", 5, start=1)]) == [("b", 1, 1), ("a", 1, None)]
    assert spans([claim("a", 1, turn=2), claim("b", 1, turn=1)]) == [("b", 1, 1), ("a", 1, None)]


def test_an_undecided_instant_leaves_both_in_conflict_until_one_ends():
    tied = [claim("a", 1, thread="x"), claim("b", 1, thread="y", turn=3)]
    assert [(i.conflict, i.valid_to) for i in timeline(tied, single_valued=True)] == [(True, None)] * 2
    settled = timeline([*tied, claim("a", 2, stance="end")], single_valued=True)
    assert [i.conflict for i in settled if i.valid_to is None] == [False]


@st.composite
def histories(draw):
    claims = []
    for number in range(draw(st.integers(0, 9))):
        stance = draw(st.sampled_from(["assert", "assert", "deny", "end"]))
        start = draw(st.none() | st.integers(0, 5))
        until = draw(st.none() | st.integers((start or 0) + 1, 8)) if stance != "end" else None
        claims.append(
            TimedClaim(
                id=str(number),
                value=draw(st.sampled_from(["a", "b", "c", ""] if stance == "end" else "abc")),
                said_at=day(draw(st.integers(0, 5))),
                stance=stance,
                additive=draw(st.booleans()) and draw(st.booleans()),
                measure=draw(st.booleans()),
                valid_from=day(start),
                valid_to=day(until),
                thread=draw(st.sampled_from([None, "x", "y"])),
                turn=draw(st.integers(0, 2)),
            )
        )
    return claims


def described(intervals):
    return [
        (i.value, i.negated, i.valid_from, i.valid_to, i.conflict, i.supported_by, i.ended_by)
        for i in intervals
    ]


@settings(max_examples=300)
@given(histories(), st.booleans(), st.randoms(use_true_random=False))
def test_arrival_order_changes_nothing(claims, single_valued, random):
    shuffled = random.sample(claims, len(claims))
    expected = described(timeline(claims, single_valued=single_valued))
    assert described(timeline(shuffled, single_valued=single_valued)) == expected


@settings(max_examples=300)
@given(histories())
def test_no_statement_is_lost_and_rival_values_overlap_only_for_a_reason(claims):
    intervals = timeline(claims, single_valued=True)
    assert {c for c in claims if c.stance != "end"} <= {c for i in intervals for c in i.supported_by}
    assert all(i.valid_from <= i.valid_to for i in intervals if i.valid_from and i.valid_to)
    for moment in map(day, range(9)):
        holding = [i for i in intervals if i.valid_from and holds_at(i.valid_from, i.valid_to, moment)]
        for one, other in combinations([i for i in holding if not i.negated], 2):
            assert one.value != other.value
            assert other in one.rivals or any(claim.additive for claim in other.supported_by)
