"""The features of a sentence's wording that the learned classifiers read."""

import unicodedata
from itertools import pairwise

import regex

_TOKEN = regex.compile(r"\p{Hangul}+|\p{L}+|\p{N}+|[?!:,]")
_HANGUL = regex.compile(r"\p{Hangul}")
_NOT_LATIN = regex.compile(r"[^\P{L}\p{Latin}]")
_LONGEST_READ = 600


def language_of(text: str) -> str:
    """A Hangul syllable says about as much as three letters."""
    start = text[:_LONGEST_READ]
    return "ko" if 4 * len(_HANGUL.findall(start)) > sum(map(str.isalpha, start)) else "en"


def is_mostly_not_latin(text: str) -> bool:
    start = text[:_LONGEST_READ]
    return 2 * len(_NOT_LATIN.findall(start)) > sum(map(str.isalpha, start)) > 3


def cues(text: str) -> set[str]:
    """Words, pairs of words, how the text opens and ends, and its length. Korean grammar is in endings."""
    plain = regex.sub(r"['’]", "", unicodedata.normalize("NFKC", text[:_LONGEST_READ]).casefold())
    words = ["0" if word.isdigit() else word for word in _TOKEN.findall(plain)]
    marked = ["^", *words, "$"]
    found = {*words, *map(" ".join, pairwise(marked)), " ".join(marked[:3]), f"#{len(words).bit_length()}"}
    for word in words:
        if _HANGUL.match(word):
            found |= {f"{word[0]}-", f"-{word[-1]}", f"-{word[-2:]}", *map("~".join, pairwise(word))}
        elif len(word) > 5:
            found.add(f"{word[:5]}-")
    if last := next((word for word in reversed(words) if _HANGUL.match(word)), None):
        found |= {f"{last[-1]}$", f"{last[-2:]}$"}
    return found
