"""Putting the scores of both indexes, and of every kind, on one scale."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

from graphmem.recall.ranking.candidates import Match

SEEDS = 30
"""The fewest chunks that each index gives for each kind."""


@dataclass(frozen=True)
class Scale:
    """Standard deviations above the weakest seed."""

    floor: float = 0.0
    deviation: float = 1.0

    def __call__(self, score: float) -> float:
        return (score - self.floor) / self.deviation


def scale_of(matches: Sequence[Match], channel: str) -> Scale:
    """Messages set the scale when there are enough of them, so that other kinds do not shift it."""
    found = [match for match in matches if match.channel == channel]
    of_messages = [match for match in found if match.kind == "message"]
    reference = of_messages if len(of_messages) >= SEEDS else found
    scores = sorted((match.score for match in reference), reverse=True)[:SEEDS]
    if not scores:
        return Scale()
    if channel == "keywords":
        # What the index did not return matched no word at all.
        scores += [0.0] * (SEEDS - len(scores))
    mean = sum(scores) / len(scores)
    deviation = sqrt(sum((score - mean) ** 2 for score in scores) / len(scores))
    return Scale(scores[-1], max(deviation, 1e-4))
