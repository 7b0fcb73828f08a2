"""What a phrase counts or measures: "two cats" and "three cats" are values of one thing."""

import regex

from graphmem.text.terms import terms

NUMBER = regex.compile(
    r"\d[\d.,]*|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen|twenty)\b"
    r"|(?<!\S)(?:[한두세네]|하나|둘|셋|넷|다섯|여섯|일곱|여덟|아홉|열)(?= ?[마명개대권채잔]|$)",
    regex.IGNORECASE,
)
# A year or a model tells which one it is. A bare sum of money may be for anything.
_NO_COUNT = regex.compile(
    r"\p{Lu}\w*[ -]?\d|\b(?:19|20)\d\d\b|\d-\w|\dth\b|\bold\b"
    r"|^\W?[\d.,]+ ?(?:k|euros?|dollars?|pounds?|won|만? ?원)?$"
)
RATE = r" (?:(?:an?|each|every) (?:hour|shift|morning|night|day|week|month|year)|per \w+)\b"


def counted(phrase: str) -> str | None:
    numbers = NUMBER.findall(phrase)
    if len(numbers) != 1 or _NO_COUNT.search(phrase) or not (NUMBER.match(phrase) or not phrase.isascii()):
        return None
    return subject_of(phrase) or None


def subject_of(phrase: str) -> str:
    """The phrase without its number, so that "cat" is the same thing too."""
    return " ".join(terms(regex.sub(rf"(?<=\s)(?:마리|명|개|대)$|{RATE}$", "", NUMBER.sub(" ", phrase))))


def versioned(phrase: str) -> str | None:
    """For "Postgres 15", what it is a version of."""
    return (
        subject_of(phrase)
        if regex.fullmatch(r"\p{Lu}[\w.+#]*(?: \p{Lu}\w*)? v?\d+(?:\.\d+)*", phrase)
        else None
    )
