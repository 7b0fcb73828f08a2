"""A thing that is sold, given away or stolen is no longer had, driven or used."""

from collections.abc import Iterator, Sequence

import regex

from graphmem.extraction.records import Claim, Extraction
from graphmem.inference.classifier import disposal_in
from graphmem.text.terms import STOP_WORDS

_POSSIBLE = 0.2
_SURE = 0.7
_CALLED = {"drives": ("car", "차", "자동차")}
_SORTS = frozenset({"car", "bike", "laptop", "computer", "phone", "camera"})
"""As in "my car is a Golf"."""
PREDICATES = _SORTS | {"has", "drives", "rides", "uses"}
_NEXT_WORD = regex.compile(r"(?:['’]s)? (\p{Latin}+)")
_AFTER_A_NAME = frozenset("got away back anymore last yesterday today recently".split())
_WORD = regex.compile(r"[\w+#-]+")


def may_dispose(sentence: str) -> bool:
    return disposal_in(sentence)["touches"] > _POSSIBLE


def disposed_of(sentence: str, found: Extraction, own: Sequence[Claim]) -> Iterator[Claim]:
    """Those of the speaker's `own` claims that it ends."""
    for masked, claims in _named_in(sentence, found, own) if may_dispose(sentence) else ():
        if disposal_in(masked)["gone"] > _SURE:
            yield from claims


def _named_in(sentence: str, found: Extraction, own: Sequence[Claim]) -> Iterator[tuple[str, list[Claim]]]:
    """The sentence with one thing as "X", and the claims on that thing."""
    things = [each for each in own if each.predicate in PREDICATES and _words(each.object)]
    places: dict[tuple[int, int], list[Claim]] = {}
    for thing in things:
        if (named := _naming(thing).search(sentence)) and not _goes_on(named, found):
            places.setdefault(named.span(), []).append(thing)
    for (start, end), alike in places.items():
        is_in_a_longer_name = any(first == start and last > end for first, last in places)
        if not is_in_a_longer_name and _are_one(alike):
            masked = f"{sentence[:start]}X{sentence[end:]}"
            yield masked, [each for each in things if any(_are_one([each, one]) for one in alike)]


def _naming(thing: Claim) -> regex.Pattern[str]:
    """A run of its words that reaches its noun. "A Golf" and "his Golf" are other ones."""
    called = _CALLED.get(thing.predicate, [thing.predicate] * (thing.predicate in _SORTS))
    words = "|".join(map(regex.escape, sorted({*_words(thing.object), *called}, key=len, reverse=True)))
    noun = "|".join(map(regex.escape, [_noun(thing), *called])) if _noun(thing) else words
    start = r"(?:\b(?:my|our|the) |(?:\b(?:내|제|우리|저희) )?\b(?=\p{Hangul}))"
    end = r"(?=[을를은는이가도]?(?![\w-]))"
    return regex.compile(rf"{start}(?P<name>(?:(?:{words}) )*(?:{noun})){end}", regex.IGNORECASE)


def _goes_on(named: regex.Match[str], found: Extraction) -> bool:
    """ "My Golf tyres" and "my Honda Jazz" are other things. Only a parse can tell in Korean."""
    if following := _NEXT_WORD.match(named.string, named.end()):
        return following[1].lower() not in STOP_WORDS | _AFTER_A_NAME
    return any(each.object.startswith(f"{named['name']} ") for each in found.claims)


def _are_one(things: Sequence[Claim]) -> bool:
    """A "Civic" is the "Honda Civic", but "my car" says nothing to someone who drives two."""
    names = [_words(each.object) for each in things]
    return len(set(map(_noun, things))) == 1 and all(name <= max(names, key=len) for name in names)


def _noun(thing: Claim) -> str:
    """A "Kindle case" is a case. A "MacBook Air" is all name, and any part of that will do."""
    last = _WORD.findall(thing.object)[-1]
    return "" if any(each.isupper() or each.isdigit() for each in last) else str(last)


def _words(name: str) -> set[str]:
    return set(_WORD.findall(name.lower()))
