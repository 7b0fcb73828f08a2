"""Times as exports and spreadsheets write them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from dateutil import parser

from graphmem.core.errors import InvalidInput
from graphmem.core.times import instant, system_clock
from graphmem.importers.options import DATE_ORDERS

_NO_TIME = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "\\n"})
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:e\+?\d\d?)?", re.IGNORECASE)
_COMPACT_DATE = re.compile(r"(?:19|20)\d{6}(?:\d{6})?")
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])\.?")
_SPREADSHEET_DAYS = (20_000, 80_000)
_EPOCH_SECONDS = (1e8, 1e10)
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\([^)]*\)|\[[^\]]*\]|\S요일|^'", ""),
        (r"(\d{4}) ?[년年.] ?(\d\d?) ?[월月.] ?(\d\d?) ?[일日.]?", r"\1-\2-\3 "),
        (r"(\d+)시(?: ?(\d+)분)?", lambda time: f"{time[1]}:{time[2] or '00'}"),
        (r"오전 ?([\d:]+)", r"\1 AM"),
        (r"오후 ?([\d:]+)", r"\1 PM"),
        # dateutil reads GMT+9 as POSIX does: nine hours behind.
        (r"(?:GMT|UTC) ?(?=[+-]\d)", ""),
    )
]
_BRACKETED_ZONE = re.compile(
    r"[(\[](?:(?:UTC|GMT)? ?(?P<offset>[+-]\d\d?(?::?\d\d)?)"
    r"|(?P<name>UTC|(?!SAT)[A-Z]{2,3}T|[A-Z][a-z]+/[\w/]+))[)\]]"
)
# CST, IST and BST each name several zones.
_ZONE_HOURS = {"UTC": 0, "GMT": 0, "Z": 0, "KST": 9, "JST": 9, "CET": 1, "CEST": 2}
_ZONE_HOURS |= {"EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}


class Timestamps:
    """Reads one source's times, and learns from them in which order it writes day and month."""

    def __init__(self, order: str | None, zone: str | None) -> None:
        if order not in (None, *DATE_ORDERS):
            raise InvalidInput(f"There is no date order {order!r:.40}. Use {', '.join(DATE_ORDERS)}.")
        try:
            self._zone: tzinfo = ZoneInfo(zone) if zone else UTC
        except (KeyError, ValueError, OSError):
            raise InvalidInput(f"There is no time zone {zone!r:.60}. Name one such as Asia/Seoul.") from None
        self._order = order
        self._possible = set(DATE_ORDERS)
        self._first_ambiguous: str | None = None

    def read(self, value: object, where: str, header: str | None = None) -> datetime | None:
        """A zone in brackets counts, after the time or else in its column's `header`."""
        text = "" if value is None else " ".join(str(value).split())
        if text.lower() in _NO_TIME:
            return None
        try:
            moment = self._number(text) if _NUMBER.fullmatch(text) else self._written(text[:200], where)
            return instant(
                moment if moment.tzinfo else moment.replace(tzinfo=self._zone_in(f"{text} {header}")),
                "The time",
            )
        except (ValueError, OverflowError):
            raise InvalidInput(
                f"{text!r:.60} is not a readable time. Write it as 2025-06-02T09:30+09:00."
            ) from None

    def _zone_in(self, text: str) -> tzinfo:
        found = _BRACKETED_ZONE.search(text)
        if found and found["offset"]:
            return parser.parse(f"00:00 {found['offset']}").tzinfo or UTC
        if found and found["name"] in _ZONE_HOURS:
            return timezone(timedelta(hours=_ZONE_HOURS[found["name"]]))
        if found and "/" in found["name"]:
            with suppress(KeyError, ValueError, OSError):
                return ZoneInfo(found["name"])
        if found and self._zone is UTC:
            raise InvalidInput(
                f"The zone {found[0]} is unknown or ambiguous. Name it with --timezone (timezone=)."
            )
        return self._zone

    def settle(self) -> bool:
        """To be called once all is read. True if some dates were guesses, and must be read again."""
        if self._first_ambiguous is None:
            return False
        if len(self._possible) != 1:
            raise InvalidInput(
                f"{self._first_ambiguous}, so nothing was imported. "
                "Give the order of day, month and year with --date-order (date_order=): dmy, mdy or ymd."
            )
        self._order, self._first_ambiguous = self._possible.pop(), None
        return True

    def _number(self, text: str) -> datetime:
        if _COMPACT_DATE.fullmatch(text):
            return parser.parse(text)
        number = float(text.replace(",", "."))
        if _SPREADSHEET_DAYS[0] < number < _SPREADSHEET_DAYS[1]:
            return datetime.fromisoformat("1899-12-30") + timedelta(seconds=round(number * 86_400))
        for per_second in (1, 1e3, 1e6, 1e9):
            if _EPOCH_SECONDS[0] < number / per_second < _EPOCH_SECONDS[1]:
                return datetime.fromtimestamp(number / per_second, UTC).astimezone(self._zone)
        raise ValueError(text)

    def _written(self, text: str, where: str) -> datetime:
        with suppress(ValueError):
            return datetime.fromisoformat(text)
        for pattern, replacement in _RESPELLINGS:
            text = pattern.sub(replacement, text)
        text = _YEAR_LAST.sub(lambda found: self._day(found, where).isoformat(), text, count=1)
        # A part that the text lacks would come from the default, so two defaults expose it.
        one, other = (
            parser.parse(text, default=datetime.fromisoformat(default), tzinfos=_offset)
            for default in ("2000-01-01", "2004-03-03")
        )
        if one != other:
            raise ValueError(text)
        return one

    def _day(self, found: re.Match[str], where: str) -> date:
        orders = DATE_ORDERS if len(found[4]) == 2 else ("dmy", "mdy")
        days = {}
        for order in [self._order] if self._order in orders else orders:
            parts = dict(zip(str(order), map(int, found.group(1, 3, 4)), strict=True))
            year = parts["y"] if parts["y"] > 99 else parser.parserinfo().convertyear(parts["y"])
            with suppress(ValueError):
                days[str(order)] = date(year, parts["m"], parts["d"])
        if len(days) > 1 and "ymd" in days and not 2000 <= days["ymd"].year <= system_clock().year:
            del days["ymd"]
        if not days:
            raise ValueError(found[0])
        self._possible &= days.keys()
        if len(readings := sorted(set(days.values()))) > 1 and not self._first_ambiguous:
            self._first_ambiguous = (
                f"{where}: the date {found[0]} is ambiguous ({' or '.join(map(str, readings))})"
            )
        return readings[0]


def _offset(name: str | None, seconds: int | None) -> int | None:
    if seconds is not None or name is None:
        return seconds
    if name not in _ZONE_HOURS:
        raise ValueError(name)
    return _ZONE_HOURS[name] * 3600
