"""The part of a long text that a context shows."""

from collections.abc import Callable, Collection

import regex

from graphmem.text.chunking import sentences
from graphmem.text.terms import terms
from graphmem.text.tokens import clip, count_tokens

_ITEM = regex.compile(r"(?:^[ \t]*[-*•]|(?<!\S)\d{1,2}[.)]) \S", regex.MULTILINE)


def is_a_list(text: str) -> bool:
    return len(_ITEM.findall(text)) >= 3


def matching(passage: str, wanted: Collection[str], room: int, is_known: Callable[[str], bool]) -> str:
    """All of a short passage. Of a long one, the sentences that share most words with the query."""
    parts = sentences(passage)
    new = [place for place, part in enumerate(parts) if not is_known(part)]
    if len(new) == len(parts) and count_tokens(passage) <= room:
        return passage
    overlap = {place: len(set(terms(parts[place])).intersection(wanted)) for place in new}
    if len(new) < len(parts) and not any(overlap.values()):
        return ""
    chosen: dict[int, str] = {}
    for place in sorted(new, key=lambda place: -overlap[place]):
        cost = count_tokens(parts[place])
        if not chosen or (cost <= room and (overlap[place] or not any(overlap.values()))):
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
