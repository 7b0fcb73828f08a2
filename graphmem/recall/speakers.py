"""Speakers whom a query names. A name begins all that its bearer said, and would drown the other words."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import regex

from graphmem.core.caches import cache_of_words
from graphmem.core.owners import Owner
from graphmem.inference.embedding import ENGLISH_ONLY, Vector
from graphmem.recall.ranking.candidates import Candidate, Question
from graphmem.store.backend import Backend
from graphmem.text.cues import language_of
from graphmem.text.terms import terms

_WORD = regex.compile(r"\w+")
_WORD_OR_POSSESSIVE = regex.compile(r"(\w+)(?:['’]s\b)?\s*")


def with_speakers(question: Question, candidates: Iterable[Candidate]) -> Question:
    """The question with the speakers whom it names among these. Their names are no longer its terms."""
    words = set(_WORD.findall(question.text))
    speakers = {each.speaker for each in candidates if each.speaker and each.role in ("user", "assistant")}
    named = frozenset(name for name in speakers if not words.isdisjoint(name.casefold().split()))
    if named == question.speakers:
        return question
    their_terms = set(terms(" ".join(named)))
    return replace(question, speakers=named, terms=tuple(t for t in question.terms if t not in their_terms))


class QueryVector:
    """The query's vector without those names. The model starts at once, on a guess of who they are."""

    def __init__(self, backend: Backend, owner: Owner, query: str) -> None:
        self._embedder, self._query = backend.embedder(), query
        self._guessed_speakers = _met_before(owner.uid)
        self._text = _without(query, tuple(self._guessed_speakers))
        self._vector = backend.query_threads.submit(self._embedder.query, self._text)
        self.topic_embedder = by_topic = backend.topic_embedder()
        self._topic = (
            None if by_topic is self._embedder else backend.query_threads.submit(by_topic.query, query)
        )
        language = language_of(query)
        # With none, relevance goes by keywords alone.
        self.calibrations = {
            channel: backend.calibration(model, language)
            for channel, model in (("vector", self._embedder), ("topic", by_topic))
            if language == "en" or model.name not in ENGLISH_ONLY
        }

    def topic(self, vector: Vector) -> Vector:
        """`vector` is the result, which serves for this too where one embedder does."""
        return self._topic.result() if self._topic else vector

    def result(self, speakers: Collection[str]) -> Vector:
        text = _without(self._query, speakers)
        if text == self._text:
            return self._vector.result()
        wrong = [
            name for name in tuple(self._guessed_speakers) if _without(self._query, [name]) != self._query
        ]
        self._guessed_speakers.difference_update(wrong)
        self._guessed_speakers.update(speakers)
        return self._embedder.query(text)


@cache_of_words(10_000)
def _met_before(_owner: str) -> set[str]:
    return set()


def _without(query: str, speakers: Collection[str]) -> str:
    if not speakers:
        return query
    words = {word for name in speakers for word in name.casefold().split()}
    rest: str = _WORD_OR_POSSESSIVE.sub(lambda word: "" if word[1].casefold() in words else word[0], query)
    return rest if rest != query and terms(rest) else query
