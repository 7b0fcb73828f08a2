"""Keyword terms. Neo4j has no analyzer for both English and Korean, so text is tokenised here."""

import unicodedata
from collections.abc import Iterator

import regex
import Stemmer

from graphmem.core.caches import cache_of_words
from graphmem.text.inflection import irregular

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_TOKEN = regex.compile(
    rf"(?P<hangul>\p{{Hangul}}+)|(?P<unspaced>[{_UNSPACED}]+)"
    rf"|[[\p{{L}}\p{{N}}\p{{M}}]--[\p{{Hangul}}{_UNSPACED}]]+(?:\+\+|(?<=\b[cf])#)?",
    regex.VERSION1,
)
_CLITIC = regex.compile(r"(?<=\w)(?:['’](?:s|m|re|ve|ll|d)|n['’]t)\b")
_LATIN_ACCENT = regex.compile(r"(?<=\p{Latin})\p{Mn}+")
# Letters whose mark Unicode does not split off, and the Greek and Russian ones that people leave it off.
_PLAIN = dict(zip("øłđðħŧıάέήίόύώϊϋΐΰё", "olddhtiαεηιουωιυιυе", strict=True)) | {
    "æ": "ae",
    "œ": "oe",
    "þ": "th",
}
_MARKED = regex.compile(f"[{''.join(_PLAIN)}]")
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
_AMERICAN = {"favourite": "favorite", "colour": "color", "neighbour": "neighbor"}


def search_terms(query: str) -> list[str]:
    """An irregular form also as it is written, since that is how some stores have indexed it."""
    return indexed_terms(query) + terms(query, lemmas=False)


def indexed_terms(text: str) -> list[str]:
    """A word such as "Søren" both as it is written, which is all that some stores hold, and as "Soren"."""
    found = terms(text)
    if text.isascii():
        return found
    plain, changes = _MARKED.subn(lambda letter: _PLAIN[letter[0]], _folded(text))
    return found + sorted(set(terms(plain)).difference(found)) if changes else found


def terms(text: str, *, lemmas: bool = True) -> list[str]:
    """Lower-case letters and digits only, so a term never means anything to Lucene's parser."""
    found: list[str] = []
    for token in _TOKEN.finditer(_CLITIC.sub("", _folded(text))):
        word = token[0]
        if token.lastgroup == "hangul":
            # Particles follow the noun, so a one-syllable noun is its word's first syllable.
            found += (word[0], *_bigrams(word))
        elif token.lastgroup == "unspaced":
            found += (*word, *_bigrams(word))
        elif word not in STOP_WORDS:
            found.append(_stem(word[:_LONGEST_TERM], lemmas))
    return found


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold())


def _bigrams(word: str) -> Iterator[str]:
    return (word[start : start + 2] for start in range(len(word) - 1))


@cache_of_words(50_000)
def _stem(word: str, lemmas: bool) -> str:
    # The stemmer knows only regular endings, and questions use the infinitive: "When did I buy it?"
    word = _AMERICAN.get(word) or (irregular().lemma_of.get(word, word) if lemmas else word)
    # A stemmer cannot be shared between threads, and making one is cheap.
    stem: str = Stemmer.Stemmer("english", 0).stemWord(word)
    return stem.replace("++", "plusplus").replace("#", "sharp")
