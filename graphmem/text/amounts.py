"""Numbers as people and spreadsheets write them."""

from decimal import Decimal

import regex

_AMOUNT = regex.compile(
    r"(?P<minus>[-−(])? ?(?:\p{Lu}{0,3}\p{Sc}|\p{Lu}{3})? ?(?:(?P<minus>[-−])|\+)?"
    r"(?P<digits>\d[\d.,'’ ]*|[.,]\d+)(?P<exponent>[eE][-+]?\d{1,3})? ?"
    r"(?P<scale>(?i:k|m|million|bn|billion)\b|[만억])? ?(?:\p{Sc}|\p{Lu}{3}|euros?|dollars?|pounds?|원)?\)?"
)
_SCALES = {"k": 3, "m": 6, "million": 6, "bn": 9, "billion": 9, "만": 4, "억": 8}
_GROUPED = r"(?:\d*|\d{{1,3}}(?:(?:[{group}'’ ]\d{{2,3}})*[{group}'’ ]\d{{3}}))(?:[{point}]\d*)?"


def amount_in(text: str, point: str | None = None) -> Decimal:
    """`point` is the decimal mark. With none it is ".", unless only "," makes sense, as in "1.200,5"."""
    found = _AMOUNT.fullmatch(regex.sub(r"\s", " ", text))
    for mark in (point or ".,") if found else "":
        assert found
        digits, group = found["digits"].strip(), "," if mark == "." else "."
        if regex.fullmatch(_GROUPED.format(group=group, point=mark), digits):
            plain = regex.sub(rf"[{group}'’ ]", "", digits).replace(mark, ".")
            number = Decimal(f"{'-' * bool(found['minus'])}{plain}{found['exponent'] or ''}")
            return number * 10 ** _SCALES[found["scale"].lower()] if found["scale"] else number
    raise ValueError("it is no number")
