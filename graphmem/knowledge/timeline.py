"""From the claims about one subject and predicate to the intervals in which each value held."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime

from graphmem.core.times import DISTANT_PAST
from graphmem.extraction.records import Stance
from graphmem.text.counts import subject_of

EVERY_VALUE = ""
# Within one turn, "I quit my job and joined X" must end the old job first.
_STANCE_ORDER = {"end": 0, "deny": 1, "assert": 2}


@dataclass(frozen=True)
class TimedClaim:
    id: str
    value: str
    said_at: datetime
    stance: Stance = "assert"
    additive: bool = False
    measure: bool = False
    valid_from: datetime | None = None
    valid_to: datetime | None = None
    thread: str | None = None
    """Turns are comparable only within a thread. A claim that the caller added has none."""
    turn: int = 0
    counts: str | None = None
    """What its value counts. A new count of that replaces the old."""
    object: str = ""
    is_news: bool = False
    """It dates a change shortly before it was said."""
    replaces: bool = False
    """It closes every other value, whatever the predicate."""
    tentative: bool = False

    @property
    def start(self) -> datetime:
        if self.valid_from:
            return self.valid_from
        return DISTANT_PAST if self.valid_to and self.valid_to <= self.said_at else self.said_at

    def ties_with(self, other: "TimedClaim") -> bool:
        ordered = self.thread is not None and self.thread == other.thread and self.turn != other.turn
        return self.start == other.start and self.said_at == other.said_at and not ordered


@dataclass(eq=False)
class Interval:
    value: str
    negated: bool
    valid_from: datetime | None
    supported_by: list[TimedClaim]
    exclusive: bool
    """Whether another value can replace it."""
    valid_to: datetime | None = None
    ended_by: list[TimedClaim] = field(default_factory=list)
    previous: list["Interval"] = field(default_factory=list)
    rivals: list["Interval"] = field(default_factory=list)

    @property
    def conflict(self) -> bool:
        return any(self.valid_to is not None or rival.valid_to is None for rival in self.rivals)

    @property
    def is_overtaken(self) -> bool:
        """A value that was stated later may have replaced it."""
        start = self.valid_from or DISTANT_PAST
        later = (rival for rival in self.rivals if (rival.valid_from or DISTANT_PAST) > start)
        return self.valid_to is None and any(rival.valid_to is None for rival in later)

    def close(self, moment: datetime, claim: TimedClaim) -> None:
        self.valid_to = moment
        self.ended_by.append(claim)


def timeline(claims: Iterable[TimedClaim], *, single_valued: bool) -> list[Interval]:
    """The intervals, oldest first. The order of `claims` does not matter."""
    ordered = sorted(_behind_the_news(list(claims), single_valued), key=_claim_order)
    intervals = list(_known_only_by_their_end(ordered, single_valued))
    holding = list(intervals)
    for moment, expires, claim in _events(ordered):
        if expires or claim.stance == "end":
            for interval in holding:
                if claim in interval.supported_by if expires else _is_ended(interval, claim):
                    interval.close(moment, claim)
        elif opened := _state(claim, holding, single_valued):
            intervals.append(opened)
            holding.append(opened)
        holding = [interval for interval in holding if interval.valid_to is None]
    return intervals


def _behind_the_news(claims: list[TimedClaim], single_valued: bool) -> Iterator[TimedClaim]:
    """ "I moved last week" also closes a home that was named yesterday: that had been out of date already."""
    news = [each for each in claims if each.is_news]
    for claim in claims:
        is_undated = claim.stance == "assert" and claim.thread and not (claim.valid_from or claim.valid_to)
        overtaken = [
            each.start
            for each in (news if is_undated else ())
            if each.start < claim.start
            and _is_said_before(claim, each)
            and _displaces(each, claim, single_valued)
        ]
        if not overtaken:
            yield claim
        elif any(each.start < min(overtaken) for each in claims):
            yield replace(claim, valid_from=min(overtaken))
        else:
            yield replace(claim, valid_from=DISTANT_PAST)


def _is_said_before(claim: TimedClaim, other: TimedClaim) -> bool:
    return claim.said_at < other.said_at or (
        claim.said_at == other.said_at and claim.thread == other.thread and claim.turn < other.turn
    )


def _displaces(news: TimedClaim, claim: TimedClaim, single_valued: bool) -> bool:
    if news.stance != "assert":
        return news.value in (EVERY_VALUE, claim.value)
    is_sure = not (news.additive or news.tentative)
    return (single_valued or news.measure or news.replaces) and is_sure and news.value != claim.value


def _claim_order(claim: TimedClaim) -> tuple[object, ...]:
    ended_by_caller = claim.stance == "end" and claim.thread is None
    stance = _STANCE_ORDER[claim.stance]
    return claim.start, claim.said_at, ended_by_caller, claim.thread or "", claim.turn, stance, claim.id


def _events(ordered: list[TimedClaim]) -> list[tuple[datetime, bool, TimedClaim]]:
    """Each claim's start and expiry. Intervals are half-open, so at one instant expiry comes first."""
    expiries = [(claim.valid_to, True, claim) for claim in ordered if claim.valid_to]
    return sorted(expiries + [(claim.start, False, claim) for claim in ordered], key=lambda event: event[0])


def _known_only_by_their_end(ordered: list[TimedClaim], single_valued: bool) -> Iterator[Interval]:
    """ "I used to live in Oslo" tells of a value that nothing else asserted."""
    asserted = {EVERY_VALUE}
    for claim in ordered:
        if claim.stance == "end" and claim.thread is not None and claim.value not in asserted:
            yield Interval(claim.value, False, None, [claim], single_valued or claim.measure)
        if claim.stance != "deny":
            asserted.add(claim.value)


def _is_ended(interval: Interval, claim: TimedClaim) -> bool:
    # Only the caller can end a denial: "I used to smoke" leaves "I don't smoke" standing.
    return claim.value in (EVERY_VALUE, interval.value) and (not interval.negated or claim.thread is None)


def _state(claim: TimedClaim, holding: list[Interval], single_valued: bool) -> Interval | None:
    """Applies an assertion or denial to what holds. Returns the interval that it opens, if it is news."""
    negated = claim.stance == "deny"
    known = next((i for i in holding if i.value == claim.value and i.negated == negated), None)
    start = None if claim.start == DISTANT_PAST else claim.start
    stated = known or Interval(claim.value, negated, start, [], exclusive=False)
    stated.supported_by.append(claim)
    stated.exclusive |= not negated and (single_valued or claim.measure or claim.replaces)
    for other in holding:
        if other is stated or start is None or not _contradicts(claim, other, single_valued):
            continue
        is_tie = any(claim.ties_with(rival) and rival.stance != "end" for rival in other.supported_by)
        if is_tie or (claim.tentative and other.value != claim.value):
            stated.rivals.append(other)
            other.rivals.append(stated)
        else:
            other.close(start, claim)
            if not known:
                stated.previous.append(other)
    return None if known else stated


def _contradicts(claim: TimedClaim, other: Interval, single_valued: bool) -> bool:
    if other.value == claim.value or (claim.replaces and claim.stance == "assert" and not other.negated):
        return True
    is_a_count = claim.counts and claim.stance == "assert" and not (claim.additive or other.negated)
    if is_a_count and claim.counts == subject_of(other.supported_by[0].object):
        return True
    replaces = claim.stance == "assert" and not claim.additive and (single_valued or claim.measure)
    return replaces and other.exclusive
