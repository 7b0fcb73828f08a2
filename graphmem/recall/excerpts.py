"""The part of a long text that a context shows."""

from collections.abc import Callable, Collection

import regex

from graphmem.text.chunking import is_prose, sentences
from graphmem.text.terms import terms
from graphmem.text.tokens import clip, count_tokens

_ITEM = regex.compile(r"(?:^[ \t]*[-*•]|(?<!\S)\d{1,2}[.)]) \S", regex.MULTILINE)
_CLAUSE_BREAK = regex.compile(r"(?<=;) |(?<=,) (?=(?:and|but|so|can|could|how|what|I)\b)")


def is_a_list(text: str) -> bool:
    return len(_ITEM.findall(text)) >= 3


def matching(passage: str, wanted: Collection[str], room: int, is_known: Callable[[str], bool]) -> str:
    """All of a short passage. Of a long one, the sentences or clauses that best match the query."""
    whole = sentences(passage)
    new = [each for each in whole if not is_known(each)]
    if len(new) == len(whole) and count_tokens(passage) <= room:
        return passage
    parts = [
        part if sentence in new else ""
        for sentence in whole
        for part in (_CLAUSE_BREAK.split(sentence) if count_tokens(sentence) > room else [sentence])
    ]
    shared = {place: set(terms(part)).intersection(wanted) for place, part in enumerate(parts) if part}
    if not any(shared.values()) and len(new) < len(whole):
        return ""
    prose = {place: found for place, found in shared.items() if found and is_prose(parts[place])}
    useful = prose or {place: found for place, found in shared.items() if found} or shared
    chosen: dict[int, str] = {}
    for place in sorted(useful, key=lambda place: -len(useful[place])):
        cost = count_tokens(parts[place])
        if not chosen or cost <= room:
            chosen[place] = clip(parts[place], room)
            room -= cost
    return " ".join(
        chosen[place] if place - 1 in chosen or not place else f"… {chosen[place]}"
        for place in sorted(chosen)
    )


def both_ends(text: str, room: int) -> str:
    """A long answer opens with the cause, and ends with what to do."""
    first, *rest = sentences(text)
    opening, ending = clip(first, room // 3), list[str]()
    room -= count_tokens(opening) + 1
    while rest and (room := room - count_tokens(rest[-1])) >= 0:
        ending.insert(0, rest.pop())
    return " ".join([opening, *["…"] * bool(rest), *ending])
