"""When a plan, an appointment or a passing state is over. Days are those of the speaker's zone."""

from datetime import datetime, timedelta

import regex

from graphmem.text.dates import DateMention, find_dates

_UNDATED = timedelta(days=7)
_LONGEST_PREGNANCY = timedelta(weeks=42)
_PREGNANT = regex.compile(
    r"(?i)(?:['’](?:m|s|re)|\b(?:im|am|is|are)) (?:currently |now )?(?:\w+ (?:weeks|months) )?pregnant\b"
    r"|임신 ?(?:중이|\d+ ?(?:주|개월))"
)
_GIVEN_UP = regex.compile(
    r"\b(?:instead of|rather than|not|from(?!.* to ))\b.*|^.*(?: to|일에서|월에서|말고|대신) ", regex.I
)


def due_of(sentence: str, said_at: datetime) -> datetime | None:
    """The start of the first period that it looks forward to."""
    return min((date.moment for date in _ahead(sentence, said_at)), default=None)


def lapse_of(sentence: str, said_at: datetime, *, passes: bool) -> datetime | None:
    """What `passes` ends even if it names no date."""
    ends = [date.period.end for date in _ahead(sentence, said_at) if date.role not in ("since", "after")]
    stays = [said_at - date.period.start for date in find_dates(sentence, said_at) if date.role == "for"]
    if stays and (start := due_of(sentence, said_at)):
        ends.append(next_midnight(start + stays[0]))
    return max(ends, default=next_midnight(said_at + _UNDATED) if passes else None)


def end_of_pregnancy(sentence: str, said_at: datetime) -> datetime | None:
    """The latest that it can be, if the sentence tells of one. The birth may never be told."""
    return next_midnight(said_at + _LONGEST_PREGNANCY) if _PREGNANT.search(sentence) else None


def new_date_in(sentence: str, said_at: datetime) -> str:
    """Of a sentence that moves a plan, the words for its new date. It may name the old one too."""
    kept = _GIVEN_UP.sub("", sentence)
    dates = _ahead(kept, said_at)
    return kept[dates[-1].first : dates[-1].last] if dates else sentence


def next_midnight(moment: datetime) -> datetime:
    return moment.replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=1)


def _ahead(sentence: str, said_at: datetime) -> list[DateMention]:
    return [date for date in find_dates(sentence, said_at, ahead=True) if date.period.end > said_at]
