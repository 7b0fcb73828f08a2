"""How surely a word of a question means a predicate or a type."""

from collections.abc import Iterable, Mapping

import numpy as np

from graphmem.core.caches import cache_of_words
from graphmem.inference.embedding import Embedder
from graphmem.text.terms import terms

_UNRELATED, _SYNONYM = 0.3, 0.6
"""Cosines of single words."""
_ANY_WORD, _BY_MEANING = 0.35, 0.45
"""A word that names nothing in the graph still stands for some step."""
_IN_A_DESCRIPTION = 0.85
_NAMES_A_TYPE = 1.3
"""As near as "film" is to "movie". Such a word stands for no step."""
_STEM = 4


class Affinities:
    """A word counts only for what it fits best, so each round's labels are learned before it is asked."""

    def __init__(self, embedder: Embedder | None, words: Iterable[str], described: Mapping[str, str]) -> None:
        self._embedder, self._described = embedder, described
        self._words = list(dict.fromkeys([*words, "person", "place"]))
        self._vectors = np.array(embedder.documents(self._words) if embedder else [], np.float32)
        self._nearness: dict[str, dict[str, float]] = {}
        self._predicates: dict[str, dict[str, float]] = {}
        self._types: dict[str, dict[str, float]] = {}

    def learn(self, predicates: Iterable[str], types: Iterable[str]) -> None:
        self._types |= {label: self._near(label) for label in types if label.isidentifier()}
        for label in set(predicates) - self._nearness.keys():
            self._nearness[label] = self._near(label)
        self._predicates = {label: {} for label in self._nearness}
        for word in self._words:
            own = {label: self._strength(word, label) for label in self._nearness}
            best = max(own.values(), default=0.0)
            is_a_type = max((each[word] for each in self._types.values()), default=0.0) >= _NAMES_A_TYPE
            for label, strength in own.items():
                if strength == 1 or not (is_a_type or strength < best >= _IN_A_DESCRIPTION):
                    self._predicates[label][word] = strength

    def of_predicate(self, word: str, label: str) -> float:
        return self._predicates[label].get(word, 0.0)

    def of_type(self, word: str, label: str) -> float:
        return min(self._types.get(label, {}).get(word, 0.0), 1) ** 2

    def is_literal(self, word: str) -> bool:
        return any(each.get(word, 0.0) >= _IN_A_DESCRIPTION for each in self._predicates.values())

    def _near(self, label: str) -> dict[str, float]:
        name = label.replace("_", " ")
        cosines = (
            self._vectors @ _vector(self._embedder, name) if self._embedder else np.zeros(len(self._words))
        )
        near = ((cosines - _UNRELATED) / (_SYNONYM - _UNRELATED)).clip(0, _NAMES_A_TYPE)
        return {
            word: _NAMES_A_TYPE if _stands_in(word, name) else float(own)
            for word, own in zip(self._words, near, strict=True)
        }

    def _strength(self, word: str, label: str) -> float:
        if _stands_in(word, label.replace("_", " ")):
            return 1.0
        if _stands_in(word, self._described.get(label, "")):
            return _IN_A_DESCRIPTION
        return _ANY_WORD + _BY_MEANING * min(self._nearness[label][word], 1)


@cache_of_words(2048)
def _vector(embedder: Embedder, label: str) -> np.ndarray:
    return np.array(embedder.documents([label])[0], np.float32)


@cache_of_words(10_000)
def _stands_in(word: str, text: str) -> bool:
    """ "Director" meets "directed". A Korean syllable alone means too little."""
    return any(
        (a == b and len(a) > 1) or (min(len(a), len(b)) >= _STEM and (a.startswith(b) or b.startswith(a)))
        for a in terms(word)
        for b in terms(text)
    )
