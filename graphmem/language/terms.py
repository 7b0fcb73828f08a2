"""Keyword terms. Neo4j has no analyzer for both English and Korean, so text is tokenised here."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import regex
import Stemmer

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_TOKEN = regex.compile(
    rf"(?P<hangul>\p{{Hangul}}+)|(?P<unspaced>[{_UNSPACED}]+)"
    rf"|[[\p{{L}}\p{{N}}\p{{M}}]--[\p{{Hangul}}{_UNSPACED}]]+(?:\+\+|(?<=\b[cf])#)?",
    regex.VERSION1,
)
_CLITIC = regex.compile(r"(?<=\w)(?:['’](?:s|m|re|ve|ll|d)|n['’]t)\b")
_LATIN_ACCENT = regex.compile(r"(?<=\p{Latin})\p{Mn}+")
_LONGEST_TERM = 64

STOP_WORDS = frozenset(
    (
        "a about after again all also am an and any are as at be because been before being both but by ca "
        "can could did do does doing during each for from had has have having he her here hers him his "
        "how i if in into is it its just many me more most much my myself no nor not of off on once only "
        "or other our ours out over she should so some such than that the their theirs them then there "
        "these they this those through to too up us very was we were what when where which while who whom "
        "whose why will with wo would you your yours"
    ).split()
)
# The stemmer knows only regular endings, and questions use the infinitive: "When did I buy it?"
_IRREGULAR = dict(
    pair.split(":")
    for pair in (
        "ate:eat became:become began:begin bought:buy broke:break broken:break brought:bring built:build "
        "came:come caught:catch children:child chose:choose chosen:choose drank:drink drawn:draw "
        "drew:draw driven:drive drove:drive eaten:eat felt:feel flew:fly flown:fly forgot:forget "
        "found:find gave:give given:give gone:go got:get gotten:get grew:grow grown:grow heard:hear "
        "held:hold kept:keep knew:know known:know led:lead lost:lose made:make men:man met:meet paid:pay "
        "ran:run rode:ride said:say sang:sing saw:see seen:see sent:send slept:sleep sold:sell "
        "spent:spend spoke:speak swam:swim taken:take taught:teach thought:think told:tell took:take "
        "went:go women:woman won:win wore:wear written:write wrote:write favourite:favorite colour:color "
        "neighbour:neighbor"
    ).split()
)


def terms(text: str) -> list[str]:
    """Lower-case letters and digits only, so a term never means anything to Lucene's parser."""
    folded = _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold()
    found: list[str] = []
    for token in _TOKEN.finditer(_CLITIC.sub("", unicodedata.normalize("NFC", folded))):
        word = token[0]
        if token.lastgroup == "hangul":
            # Particles follow the noun, so a one-syllable noun is its word's first syllable.
            found += (word[0], *_bigrams(word))
        elif token.lastgroup == "unspaced":
            found += (*word, *_bigrams(word))
        elif word not in STOP_WORDS:
            found.append(_stem(word[:_LONGEST_TERM]))
    return found


def _bigrams(word: str) -> Iterator[str]:
    return (word[start : start + 2] for start in range(len(word) - 1))


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    # A stemmer cannot be shared between threads, and making one is cheap.
    stem: str = Stemmer.Stemmer("english", 0).stemWord(_IRREGULAR.get(word, word))
    return stem.replace("++", "plusplus").replace("#", "sharp")
