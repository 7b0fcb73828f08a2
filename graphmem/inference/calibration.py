"""Putting any embedder's cosines on one scale. For e5, 0.8 is unrelated; for others it is a paraphrase."""

import tomllib
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from graphmem.inference.embedding import Embedder

_LEAST_DEVIATIONS = 4
"""An embedder that hardly tells the pairs apart must not have its noise magnified."""


class Calibration(NamedTuple):
    unrelated: float
    spread: float

    def closeness(self, cosine: float) -> float:
        """About 0 for an unrelated text, and 1 for one that answers."""
        return (cosine - self.unrelated) / self.spread


def calibrate(embedder: Embedder, language: str) -> Calibration:
    pairs = tomllib.loads((files(__package__) / "calibration.toml").read_text("utf-8"))[language]
    answers = np.array(embedder.documents(list(pairs.values())))
    cosines = np.array([embedder.query(question) for question in pairs]) @ answers.T
    unrelated = cosines[~np.eye(len(pairs), dtype=bool)]
    gap = cosines.diagonal().mean() - unrelated.mean()
    return Calibration(float(unrelated.mean()), float(max(gap, _LEAST_DEVIATIONS * unrelated.std(), 0.01)))
