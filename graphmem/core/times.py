"""Reading the times that callers give."""

from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta, timezone

from dateutil.parser import isoparse

from graphmem.core.errors import InvalidInput

Time = datetime | date | str
Clock = Callable[[], datetime]

DISTANT_PAST = datetime(1, 1, 2, tzinfo=UTC)
DISTANT_FUTURE = datetime(9999, 12, 30, tzinfo=UTC)
_WIDEST_OFFSET = timedelta(hours=18)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def system_clock() -> datetime:
    return datetime.now(UTC)


def instant(value: Time, what: str) -> datetime:
    """An aware datetime with a fixed offset, which Neo4j keeps. No zone means UTC."""
    try:
        moment = isoparse(value.strip()) if isinstance(value, str) else value
        if not isinstance(moment, datetime):
            moment = datetime.combine(moment, time())
        offset = moment.utcoffset() or timedelta()
        moment = datetime.combine(moment.date(), moment.time(), timezone(offset))
        in_utc = moment.astimezone(UTC)
    except (ValueError, TypeError, OverflowError):
        raise InvalidInput(
            f"{what} is not a readable time: {value!r:.60}. "
            "Pass a datetime, a date or an ISO string such as 2025-06-02T09:30+09:00."
        ) from None
    return in_utc if offset % timedelta(minutes=1) or abs(offset) > _WIDEST_OFFSET else moment


def optional_instant(value: Time | None, what: str) -> datetime | None:
    return None if value is None else instant(value, what)


def holds_at(valid_from: datetime | None, valid_to: datetime | None, moment: datetime) -> bool:
    """Intervals are half-open, and a missing bound is no bound."""
    return (valid_from is None or valid_from <= moment) and (valid_to is None or moment < valid_to)


def microseconds(moment: datetime) -> int:
    """Since 1970. The search indexes filter on these."""
    return (moment - _EPOCH) // timedelta(microseconds=1)


def day(moment: datetime) -> str:
    return moment.date().isoformat()
