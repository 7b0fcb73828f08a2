"""How likely a memory is to help. A score only orders one question's candidates; this holds across questions.

So it reads calibrated cosines and shares of the question's terms, which do not depend on what else was found.
"""

from collections.abc import Mapping, Sequence
from math import exp, log
from typing import NamedTuple

from graphmem.recall.ranking.candidates import Question

Features = dict[str, float]


class Evidence(NamedTuple):
    closeness: float | None
    """None where there is no vector."""
    terms: float


def of_question(question: Question, found: Sequence[Evidence]) -> tuple[str, Features]:
    """For whether memory holds anything on it: the model to ask, and its features."""
    near = [each for each in found if each.closeness is not None]
    features = {"terms": max((each.terms for each in found), default=0.0)}
    features |= {name: question.intent[name] for name in ("general", "advice")}
    if near:
        features["closeness"] = max(each.closeness or 0.0 for each in near)
        features["both"] = max((each.closeness or 0.0) + each.terms for each in near)
    return _name("question", question, bool(near)), features


def of_memory(question: Question, own: Evidence, behind: float) -> tuple[str, Features]:
    """For whether this is among what it holds. `behind` is how far its score is below the best."""
    features = {"terms": own.terms, "behind": log(1 + behind)}
    if own.closeness is not None:
        features["closeness"] = own.closeness
    return _name("memory", question, own.closeness is not None), features


def _name(model: str, question: Question, has_vector: bool) -> str:
    return model + " by keywords" * (not has_vector) + " in bigrams" * (question.in_bigrams > 0.5)


def of_topic(question: Question, closeness: float, terms: float, place: int, best: float) -> Features:
    """`place` is among the others of its lane, and `best` the closeness of the nearest other memory."""
    return {
        "closeness": closeness,
        "terms": terms,
        "place": log(1 + place),
        "best_closeness": best,
        "general": question.intent["general"],
        "advice": question.intent["advice"],
    }


def probability(weights: Mapping[str, float], features: Features) -> float:
    logit = weights["bias"] + sum(weights[name] * value for name, value in features.items())
    return 1 / (1 + exp(-max(logit, -30)))
