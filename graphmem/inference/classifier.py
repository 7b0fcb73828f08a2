"""Logistic regression over a text's cues and, for an encoder that it was fitted with, its vector.

`training/classifiers.py` fits the files in `fitted/`.
"""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

import numpy as np

from graphmem.core.caches import cache_of_words
from graphmem.inference.embedding import Vector
from graphmem.text.cues import cues, language_of

CUES_ALONE = "cues"
_LOWER_CASE_WORD = re.compile(r"\b[a-zß-ÿ]{2,}\b")
_ENOUGH_WORDS = 5
_LEAST_KNOWN = 0.2
Labels = dict[str, float]
"""The probability of each label."""


class Classifier:
    """Its `classes` exclude each other. Any of its `flags` may hold beside them."""

    def __init__(self, name: str) -> None:
        with (files(__package__) / "fitted" / f"{name}.npz").open("rb") as file, np.load(file) as stored:
            self._arrays = dict(stored)
        self._classes, self._flags = self._arrays["classes"].tolist(), self._arrays["flags"].tolist()
        self._rows = {cue: row for row, cue in enumerate(self._arrays["vocabulary"].tolist())}

    def terms(self, frame: str) -> frozenset[str]:
        """The keywords of its "instructing", "forgetting" or "phatic" examples, whatever they are about."""
        return frozenset(self._arrays[f"terms.{frame}"].tolist())

    def knows(self, encoder: str, text: str) -> bool:
        return f"{head_name(encoder, language_of(text))}.bias" in self._arrays

    def is_foreign(self, text: str) -> bool:
        """Its labels would then be guesses from its length alone."""
        words = _LOWER_CASE_WORD.findall(text)
        known = sum(word in self._rows for word in words)
        return len(words) >= _ENOUGH_WORDS and known < _LEAST_KNOWN * len(words) and language_of(text) == "en"

    def __call__(self, text: str, encoder: str = "", vector: Vector | None = None) -> Labels:
        head = head_name(encoder, language_of(text)) if vector and self.knows(encoder, text) else CUES_ALONE
        return self.by_cues(cues(text), head, vector)

    def by_cues(self, found: Iterable[str], head: str = CUES_ALONE, vector: Vector | None = None) -> Labels:
        rows = [self._rows[cue] for cue in found if cue in self._rows]
        weights = self._arrays[f"{head}.cues"][sorted(rows)].astype(np.float32)
        logits = self._arrays[f"{head}.bias"] + weights.sum(axis=0) * cue_value(len(rows))
        if head != CUES_ALONE:
            logits += np.asarray(vector, np.float32) @ self._arrays[f"{head}.vector"]
        odds, count = np.exp(logits.clip(-30, 30)), len(self._classes)
        shares = [*(odds[:count] / odds[:count].sum()), *(odds[count:] / (1 + odds[count:]))]
        return dict(zip([*self._classes, *self._flags], map(float, shares), strict=True))


def head_name(encoder: str, language: str) -> str:
    return f"{encoder.rpartition('/')[2]}.{language}"


def cue_value(count: int) -> float:
    """Each cue of a long text counts for less."""
    return float(max(count, 1) ** -0.5)


classifier = cache(Classifier)


@cache_of_words(2048)
def labels_of(sentence: str) -> Labels:
    """By its wording alone. Several readers ask about each sentence."""
    found = cues(sentence)
    labels = classifier("sentences").by_cues(found) | classifier("acts").by_cues(found)
    return (
        dict.fromkeys(labels, 0.0) | {"none": 1.0} if classifier("sentences").is_foreign(sentence) else labels
    )


@cache_of_words(2048)
def change_in(sentence: str) -> Labels:
    """Whether it "replaces" a value, "adds" one, leaves that "unsettled", or only "states" something."""
    return classifier("changes")(sentence)


@cache_of_words(8)
def _cues_of(sentence: str) -> frozenset[str]:
    """The next two read each sentence in turn."""
    return frozenset(cues(sentence))


@cache_of_words(2048)
def event_in(sentence: str) -> Labels:
    """Whether it "touches" on a parting, a death or a birth, and which. Several steps ask about each."""
    return classifier("events").by_cues(_cues_of(sentence))


@cache_of_words(2048)
def disposal_in(sentence: str) -> Labels:
    """Whether it "touches" on a thing that was sold, given away or stolen, and whether "X" is "gone"."""
    return classifier("disposals").by_cues(_cues_of(sentence))


def is_an_ending(sentence: str) -> bool:
    """A second test for one that seems so: "기타 수리했어요" sounds much like "기타 포기했어요"."""
    return classifier("endings")(sentence)["ends"] > 0.5
