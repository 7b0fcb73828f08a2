"""Dates in English and Korean text, read relative to when and where it was said."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Literal, NamedTuple

from dateutil.relativedelta import relativedelta

Role = Literal["in", "since", "until", "before", "after", "between", "for"]


class Period(NamedTuple):
    """A half-open interval."""

    start: datetime
    end: datetime


@dataclass(frozen=True, slots=True)
class DateMention:
    """`text[first:last]`, with its preposition, names `period`."""

    first: int
    last: int
    period: Period
    moment: datetime
    """The best single instant: the period's start, but "two years ago" keeps the day of the year."""
    role: Role = "in"
    closing: datetime | None = None
    """The moment of the second date in "from 2015 to 2019"."""


def find_periods(text: str, now: datetime) -> list[Period]:
    """The stretches of time that `text` speaks of. "Since May" runs up to `now`, "before May" from 1900."""
    periods = []
    for date in find_dates(text, now):
        start, end = date.period
        long_ago = datetime(1900, 1, 1, tzinfo=start.tzinfo)
        if date.role in ("since", "after"):
            periods.append(Period(start, max(end, _aware(now))))
        elif date.role in ("until", "before"):
            periods.append(Period(min(long_ago, start), end))
        elif date.role != "for":
            periods.append(date.period)
    return periods


def find_dates(text: str, now: datetime, *, ahead: bool = False) -> list[DateMention]:
    """The dates in `text`, in order. "March" and "Friday" are the last such, or the next if `ahead`."""
    dates: list[DateMention] = []
    taken = 0
    for date, needs_cue in sorted(
        _candidates(text, _Calendar(_aware(now), ahead)), key=lambda found: (found[0].first, -found[0].last)
    ):
        if date.first < taken:
            continue
        taken = date.last
        if dates and (both := _range(text, dates[-1], date)):
            dates[-1] = both
        elif (cued := _with_cue(text, date)) or not needs_cue:
            dates.append(cued or date)
    return dates


def _aware(now: datetime) -> datetime:
    return now if now.tzinfo else now.replace(tzinfo=UTC)


_STEPS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "year": relativedelta(years=1),
}


class _Reading(NamedTuple):
    period: Period
    moment: datetime | None = None
    role: Role = "in"
    needs_cue: bool = False
    """A bare "May" or "2019" is a date only beside a word such as "in"."""


class _Calendar:
    """Periods around one speaker's present. Weeks start on Monday, and seasons are northern."""

    def __init__(self, now: datetime, ahead: bool) -> None:
        self.now = now
        self.today = now.replace(hour=0, minute=0, second=0, microsecond=0)
        self.ahead = ahead

    def shifted(self, unit: str, count: int) -> _Reading:
        """The day, week, weekend, month or year that lies `count` from the present one."""
        if unit == "weekend":
            saturday = self.shifted("week", count).period.start + timedelta(days=5)
            return _Reading(Period(saturday, saturday + timedelta(days=2)))
        start = self.today + _STEPS[unit] * count
        if unit == "week":
            start -= timedelta(days=start.weekday())
        elif unit != "day":
            start = start.replace(day=1, month=1 if unit == "year" else start.month)
        return _Reading(Period(start, start + _STEPS[unit]))

    def away(self, unit: str, count: int) -> _Reading:
        return _Reading(self.shifted(unit, count).period, self.today + _STEPS[unit] * count)

    def soon(self, unit: str, count: int) -> _Reading:
        if not self.ahead:
            raise ValueError("it may say how long something took")
        return self.away(unit, count)

    def coming(self, unit: str, count: int) -> _Reading:
        if not self.ahead:
            raise ValueError("it may follow some day in the past")
        return _Reading(Period(self.today, self.today + _STEPS[unit] * count + _STEPS["day"]))

    def latest(self, unit: str, count: int, role: Role = "in") -> _Reading:
        return _Reading(Period(self.today - _STEPS[unit] * count, self.now), role=role)

    def dated(self, year: int, month: int = 0, day: int = 0, months: int = 1) -> _Reading:
        start = self.today.replace(year=year, month=month or 1, day=day or 1)
        length = _STEPS["day"] if day else _STEPS["month"] * months if month else _STEPS["year"]
        return _Reading(Period(start, start + length))

    def yearly(
        self, year: int | None, side: int | None, month: int, day: int = 0, months: int = 1
    ) -> _Reading:
        if year:
            return self.dated(year, month, day, months)
        if side == 0 and months == 1:
            return self.dated(self.now.year, month, day)
        years = range(self.now.year - 2, self.now.year + 2)
        if (month, day) == (2, 29):
            years = range(self.now.year // 4 * 4 - 4, self.now.year + 5, 4)
        return self._pick([self.dated(year, month, day, months) for year in years], side)

    def weekday(self, index: int, side: int | None) -> _Reading:
        offset = index - self.today.weekday()
        if side == 0:
            return self.shifted("day", offset)
        return self._pick([self.shifted("day", offset + shift) for shift in (-7, 0, 7)], side)

    def _pick(self, options: list[_Reading], side: int | None) -> _Reading:
        if side == 0:
            return min(
                options, key=lambda o: abs(o.period.start + (o.period.end - o.period.start) / 2 - self.now)
            )
        if side is None and self.ahead:
            return next(option for option in options if option.period.end > self.now)
        if side is None:
            return [option for option in options if option.period.start <= self.now][-1]
        if side < 0:
            return [option for option in options if option.period.end <= self.now][-1]
        return next(option for option in options if option.period.start > self.now)


def _numbered(words: str, start: int = 0) -> dict[str, int]:
    return {word: n for n, group in enumerate(words.split(), start) for word in group.split("|")}


_MONTHS = _numbered(
    "january|jan february|feb march|mar april|apr may june|jun july|jul august|aug september|sept|sep "
    "october|oct november|nov december|dec",
    1,
)
_WEEKDAYS = _numbered(
    "monday|월 tuesday|tues|화 wednesday|수 thursday|thurs|목 friday|fri|금 saturday|토 sunday|일"
)
_SEASONS = {
    name: 3 * n for name, n in _numbered("spring|봄 summer|여름 autumn|fall|가을 winter|겨울", 1).items()
}
_COUNTS = _numbered(
    "a|an|one|한|일 two|couple|두|이 three|few|세|석|삼|몇 four|several|네|넉|사 five|다섯|오 "
    "six|여섯|육 seven|일곱 eight|여덟 nine|아홉 ten|열|십 eleven twelve thirteen fourteen fifteen",
    1,
) | {"twenty": 20, "thirty": 30}
_SIDES = _numbered(
    "지지난|재작년 last|past|지난|저번|작년|지난해 this|이번|올|올해|금년 next|coming|다음|담|내년 내후년", -2
)
_DAYS = _numbered(
    "그저께|그제|엊그제 yesterday|어제|어젯밤|어저께 today|tonight|오늘 tomorrow|tmrw|내일|낼 모레|내일모레",
    -2,
) | {"day before yesterday": -2, "last night": -1, "day after tomorrow": 2}
_DAY_COUNTS = {"하루": 1, "이틀": 2, "사흘": 3, "며칠": 3, "나흘": 4, "열흘": 10, "보름": 15}
_UNITS = {
    "일": "day",
    "주": "week",
    "주일": "week",
    "주말": "weekend",
    "달": "month",
    "개월": "month",
    "년": "year",
}

_Match = re.Match[str]


def _count(word: str | None) -> int:
    return 1 if not word else int(word) if word.isdigit() else _COUNTS[word.lower()]


def _unit(word: str) -> str:
    return _UNITS.get(word, word.lower())


def _part(match: _Match, name: str) -> str:
    return (match.groupdict().get(name) or "").lower()


def _calendar_date(match: _Match, calendar: _Calendar) -> _Reading:
    """Any mix of year, season, month and day."""
    written, month, day = _part(match, "year"), _part(match, "month"), int(_part(match, "day") or 0)
    year = int(written) if written else None
    if relative := _part(match, "years"):
        year = calendar.now.year + _SIDES[relative]
    side = _SIDES.get(_part(match, "side"))
    if season := _part(match, "season"):
        reading = calendar.yearly(year, side, _SEASONS[season], months=3)
    elif month:
        reading = calendar.yearly(year, side, _MONTHS.get(month) or int(month), day)
    else:
        reading = calendar.dated(year or calendar.now.year)
    return reading._replace(needs_cue=match[0].isascii() and match[0].isalnum())


def _slashed_date(match: _Match, calendar: _Calendar) -> _Reading:
    month, day = sorted((int(match[1]), int(match[2])))
    if month != day <= 12:
        raise ValueError("either number could be the month")
    return calendar.dated(int(match[3]), month, day)


def _weekday(match: _Match, calendar: _Calendar) -> _Reading:
    index = _WEEKDAYS[_part(match, "weekday")]
    if weeks := _part(match, "weeks"):
        return calendar.shifted("day", 7 * _SIDES[weeks] + index - calendar.today.weekday())
    return calendar.weekday(index, _SIDES.get(_part(match, "side")))


_Rule = tuple[re.Pattern[str], Callable[[_Match, _Calendar], _Reading]]


def _any(words: dict[str, int], *, english: bool) -> str:
    return "|".join(sorted((word for word in words if word.isascii() == english), key=len, reverse=True))


@cache
def _english_rules() -> list[_Rule]:
    month = rf"(?P<month>{_any(_MONTHS, english=True)})\b"
    year = r"(?P<year>(?:1[5-9]|20)\d\d)(?![.,]?\d)"
    of_year = rf"(?:\.?,? (?:of )?(?:{year}|(?P<years>last|this|next) year))?"
    day = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b(?![:.]\d)"
    side = r"(?:(?:this )?(?P<side>last|past|this|next|coming) )?"
    count = rf"(?:a )?(\d{{1,3}}|{_any(_COUNTS, english=True)})(?: of)?"
    unit = r"(day|week|month|year)s?"
    about = r"(?:(?:about|around|almost|nearly|over|roughly|exactly|more than) )?"
    amounts = (
        r"(?! ?(?:%|euro|dollar|pound|won|yen|word|degree|step|calorie|mile|met[er]|feet|k[gm]\b|[km]b\b))"
    )
    rules: list[tuple[str, Callable[[_Match, _Calendar], _Reading]]] = [
        (rf"{year}[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)", _calendar_date),
        (r"(?P<year>20\d\d)\. ?(?P<month>\d\d?)\. ?(?P<day>\d\d?)", _calendar_date),
        (r"(\d\d?)[/.](\d\d?)[/.](\d{4})", _slashed_date),
        (rf"{side}{month}(?:\.? (?:the )?{day})?{of_year}", _calendar_date),
        (rf"{day} (?:of )?{month}{of_year}", _calendar_date),
        (rf"{side}(?P<season>{_any(_SEASONS, english=True)}){of_year}", _calendar_date),
        (year + amounts, _calendar_date),
        (rf"(?:the )?({_any(_DAYS, english=True)})", lambda m, c: c.shifted("day", _DAYS[m[1].lower()])),
        (r"this (?:morning|afternoon|evening)", lambda _, c: c.shifted("day", 0)),
        (
            r"(?:this )?(last|past|this|next) (weekend|week|month|year)",
            lambda m, c: c.shifted(_unit(m[2]), _SIDES[m[1].lower()]),
        ),
        (rf"the (?:last|past) (?:{count} )?{unit}(?! of)", lambda m, c: c.latest(_unit(m[2]), _count(m[1]))),
        (rf"{about}{count} {unit} (?:ago|back)", lambda m, c: c.away(_unit(m[2]), -_count(m[1]))),
        (rf"(?<=\bin ){count} {unit}(?! ago)(?:'? time)?", lambda m, c: c.soon(_unit(m[2]), _count(m[1]))),
        (rf"the (?:next|coming) (?:{count} )?{unit}", lambda m, c: c.coming(_unit(m[2]), _count(m[1]))),
        (rf"{count} {unit} from now", lambda m, c: c.away(_unit(m[2]), _count(m[1]))),
        (
            rf"for {about}(?:the (?:last|past) )?{count} {unit}",
            lambda m, c: c.latest(_unit(m[2]), _count(m[1]), "for"),
        ),
        (
            rf"{side}(?P<weekday>{_any(_WEEKDAYS, english=True)})(?: (?P<weeks>last|this|next) week)?",
            _weekday,
        ),
    ]
    flags = re.IGNORECASE | re.ASCII
    return [(re.compile(rf"\b(?<![$€£#])(?:{rule})\b", flags), read) for rule, read in rules]


@cache
def _korean_rules() -> list[_Rule]:
    sides = "지지난|지난|저번|이번|다음|담"
    within = rf"(?:(?P<month>\d\d?)월(?: ?(?P<day>\d\d?)일)?|(?P<season>{_any(_SEASONS, english=False)}))"
    count = rf"(\d{{1,3}}|{_any(_COUNTS, english=False)}) ?(주일|개월|일|주|달|년)"
    ago = r"(?:쯤| 정도)? ?(전|후|뒤)"
    rules: list[tuple[str, Callable[[_Match, _Calendar], _Reading]]] = [
        (
            rf"(?:(?P<year>\d{{4}})년도?|(?P<years>재작년|작년|지난해|올해|금년|내후년|내년))(?: ?{within})?",
            _calendar_date,
        ),
        (r"(?:(?P<side>지난|이번|올) ?)?(?P<month>\d\d?)월(?: ?(?P<day>\d\d?)일)?", _calendar_date),
        (rf"(?P<side>지난|이번|올) ?(?P<season>{_any(_SEASONS, english=False)})", _calendar_date),
        (rf"({_any(_DAYS, english=False)})", lambda m, c: c.shifted("day", _DAYS[m[1]])),
        (rf"({sides}) ?(주말|주|달)", lambda m, c: c.shifted(_unit(m[2]), _SIDES[m[1]])),
        (rf"(?:(?P<weeks>{sides}) ?주 ?|(?P<side>{sides}) ?)?(?P<weekday>[월화수목금토일])요일", _weekday),
        (count + ago, lambda m, c: c.away(_unit(m[2]), _count(m[1]) * (-1 if m[3] == "전" else 1))),
        (
            rf"({'|'.join(_DAY_COUNTS)}){ago}",
            lambda m, c: c.away("day", _DAY_COUNTS[m[1]] * (-1 if m[2] == "전" else 1)),
        ),
        (rf"(?:지난|최근) ?{count}(?: ?동안|간)?", lambda m, c: c.latest(_unit(m[2]), _count(m[1]))),
        (
            rf"{count}(?:째|간| ?동안| 넘게| ?(?:됐|되었|넘었)\w*)",
            lambda m, c: c.latest(_unit(m[2]), _count(m[1]), "for"),
        ),
    ]
    word_end = r"(?=\W|$|[에은는이가을를도의만엔쯤초말밤]|으?로|인데|부터|까지|였|예요|입니|야|아침|저녁)"
    return [(re.compile(rf"(?<!\w)(?:{rule}){word_end}"), read) for rule, read in rules]


_HANGUL = re.compile("[가-힣]")
# Most text holds no date, and one pass to see that is far cheaper than a pass for each rule.
_ENGLISH_HINT = re.compile(
    r"\d|day|tues|thurs|fri|night|morrow|tmrw|week|month|year|this |spring|summer|autumn|fall|winter"
    r"|\b(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)"
)
_CUE = re.compile(
    r"\b(?:back |ever |up )?"
    r"(in|on|during|of|around|by|since|starting|as of|from|between|until|till|before|after)"
    r" (?:the )?(?:(?:early|late|mid|(?:start|beginning|end) of)[ -])?$",
    re.IGNORECASE | re.ASCII,
)
_KOREAN_CUE = re.compile(r"(?: ?[초말](?=에|부터|까지| ))? ?(부터|까지|이후|이전)")
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("since", "starting", "as of", "from", "부터"), "since"),
    **dict.fromkeys(("until", "till", "까지"), "until"),
    **dict.fromkeys(("before", "이전"), "before"),
    **dict.fromkeys(("after", "이후"), "after"),
}


def _candidates(text: str, calendar: _Calendar) -> Iterator[tuple[DateMention, bool]]:
    english = _english_rules() if _ENGLISH_HINT.search(text.lower()) else []
    korean = _korean_rules() if _HANGUL.search(text) else []
    for pattern, read in english + korean:
        for match in pattern.finditer(text):
            try:
                period, moment, role, needs_cue = read(match, calendar)
            except (ValueError, OverflowError):  # It only looked like a date, as "31 February" does.
                continue
            yield DateMention(match.start(), match.end(), period, moment or period.start, role), needs_cue


def _with_cue(text: str, date: DateMention) -> DateMention | None:
    if cue := _KOREAN_CUE.match(text, date.last):
        return replace(date, last=cue.end(), role=_ROLES[cue[1]])
    if cue := _CUE.search(text, max(0, date.first - 32), date.first):
        return replace(date, first=cue.start(), role=_ROLES.get(cue[1].lower(), date.role))
    return None


def _range(text: str, opening: DateMention, closing: DateMention) -> DateMention | None:
    link = text[opening.last : closing.first].strip().lower()
    cued = _with_cue(text, closing) or closing
    if not (
        link in ("to", "until", "till", "through", "-", "–", "~")
        or (link == "and" and text[opening.first :][:7].lower() == "between")
        or (not link and opening.role == "since" and cued.role == "until")
    ):
        return None
    start, end = opening.period.start, closing.period.end
    if start >= end and not re.search(r"\d{4}", text[opening.first : opening.last]):
        # In "from March to May 2020" the first date takes its year from the second.
        start += relativedelta(year=closing.period.start.year)
        start -= relativedelta(years=int(start >= end))
    if start >= end:
        return None
    return DateMention(opening.first, cued.last, Period(start, end), start, "between", closing.moment)
