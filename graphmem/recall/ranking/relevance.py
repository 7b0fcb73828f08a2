"""How likely a memory is to help. A score only orders one question's candidates; this holds across questions.

So it reads calibrated cosines and shares of the question's terms, which do not depend on what else was found.
"""

from collections.abc import Mapping, Sequence
from math import exp, log, sqrt
from typing import NamedTuple

from graphmem.recall.ranking.candidates import Candidate, Question, Ranked

Features = dict[str, float]


class Evidence(NamedTuple):
    closeness: float | None
    """None where there is no vector."""
    terms: float
    is_reply: bool = False
    in_chat: bool = False
    tells: bool = False
    """It is or holds a statement or a fact."""

    @property
    def strength(self) -> float:
        return (self.closeness or 0.0) + self.terms


class Rivals(NamedTuple):
    """The ranked memories, as one of them sees them."""

    ahead: int
    among: int
    best_score: float
    best_strength: float
    crowding: float
    """1 if there are as many messages as a search can return."""


def of_question(
    question: Question, found: Sequence[Evidence], topic: float | None = None
) -> tuple[str, Features]:
    """For whether memory holds anything on it: the model to ask, and its features.

    An assistant's long replies come near any question by chance, so they count only if one is asked for.
    `topic` is the closeness of the nearest statement, by the encoder that statements have.
    """
    wants_reply = question.intent["answer"] > 0.5
    telling = [each for each in found if wants_reply or not each.is_reply] or found
    best = max(telling, key=lambda each: each.strength, default=Evidence(None, 0.0))
    features = {
        "terms": best.terms,
        "advice": question.intent["advice"],
        "speaker": float(bool(question.speakers)),
        "any": max((each.strength for each in found), default=0.0),
        # A note or a document may well answer a general question.
        "general_in_chat": _needs_no_memory(question) * best.in_chat,
        "general": _needs_no_memory(question),
        # The more there is, the nearer something comes by chance.
        "size": log(1 + len(found)),
    }
    if near := [each.closeness for each in telling if each.closeness is not None]:
        closeness, has_second_opinion = best.closeness or 0.0, best.tells and topic is not None
        features |= {
            "closeness": closeness,
            "nearest": max(near),
            "has_second_opinion": float(has_second_opinion),
            "second_opinion": max(topic or 0.0, 0.0 if has_second_opinion else closeness),
        }
    return model_name("question", question, bool(near)), features


def of_memory(
    question: Question, each: Ranked, own: Evidence, rivals: Rivals, topic: float
) -> tuple[str, Features]:
    """For whether this is among what it holds. `topic` is the closeness of its nearest statement."""
    features = {
        "terms": own.terms,
        "score": max(each.score, 0.0) / rivals.best_score if rivals.best_score > 0 else 1.0,
        "weaker": rivals.best_strength - own.strength,
        "place": log(1 + rivals.ahead),
        "depth": rivals.ahead / rivals.among,
        "crowding": rivals.crowding,
        "tells": float(each.candidate.tells),
        "unasked_reply": own.is_reply * (1 - question.intent["answer"]),
        "through_an_entity": float(bool(each.via and each.via.entity)),
        # Advice draws on what the user is like, and hardly on what they once asked about a nearby topic.
        "chatter": question.intent["advice"] * (own.in_chat and not own.tells and not own.terms),
    }
    if own.closeness is not None:
        features |= {"closeness": own.closeness, "topic": max(topic, 0.0)}
    return model_name("memory", question, own.closeness is not None), features


def of_a_full_match(question: Question) -> float:
    """Where a record holds every term, whatever the embedder makes of it. "Hello" is no such match."""
    # To the classifier, a lone keyword looks like a greeting.
    general = question.intent["general"] * (1 if question.is_phatic else 1 - question.intent["phatic"])
    return 1 - max(general, question.intent["follow_up"]) ** 4


def _needs_no_memory(question: Question) -> float:
    """A follow-up that comes without the turns before it cannot be looked up either."""
    return question.intent["general"] + question.intent["follow_up"]


def model_name(model: str, question: Question, has_vector: bool = True) -> str:
    return model + " by keywords" * (not has_vector) + " in bigrams" * question.is_in_bigrams


def of_topic(
    question: Question, candidate: Candidate, own: Evidence, place: int, nearest: float, best: float
) -> Features:
    """`place` and `nearest` are among those of its lane, and `best` is the closeness of any other memory."""
    return {
        "closeness": own.closeness or 0.0,
        "terms": own.terms,
        "subject": sum(sqrt(share * question.subjects[name]) for name, share in candidate.subjects.items()),
        "place": log(1 + place),
        "best_closeness": best,
        "general": _needs_no_memory(question),
        "advice": question.intent["advice"],
        "recalls": question.intent["recalls"],
        "behind": nearest - (own.closeness or 0.0),
    }


def probability(weights: Mapping[str, float], features: Features) -> float:
    logit = weights["bias"] + sum(weights[name] * value for name, value in features.items())
    return 1 / (1 + exp(-max(logit, -30)))
