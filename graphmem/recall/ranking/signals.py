"""What speaks for or against a candidate."""

from collections.abc import Mapping
from math import log

from graphmem.recall.ranking.candidates import Bridge, Candidate, Question

_TELLING_TRAITS = frozenset({"dated", "counts", "names", "personal"})
_DATE_IS_NOW = 0.25
_TYPICAL_TURN = 130
_OPENING_TURNS = 3
_ALREADY_ASKED_ABOUT = 0.2
_USUAL_WAYS_OUT = 20


def own_features(candidate: Candidate, question: Question, crowding: float) -> dict[str, float]:
    """`crowding`, from 0 to 1, is how many turns compete. Among a few, the words alone should decide."""
    features = {}
    if question.periods and (ends := [end for start, end in question.periods if start <= candidate.at < end]):
        # "Today" and "this week" are more often when an answer is needed than when it was given.
        features["date"] = 1.0 if min(ends) < question.moment else _DATE_IS_NOW
    if candidate.speaker in question.speakers:
        features["speaker"] = 1.0
    elif candidate.role == "assistant":
        wanted = question.intent["answer"]
        features |= {"assistant": (1 - wanted) * max(crowding, 0.5), "asks_for_reply": wanted * crowding}
    if candidate.in_chat:
        features |= {trait: crowding for trait in candidate.traits if trait in _TELLING_TRAITS}
        if candidate.role == "user" or candidate.speaker in question.speakers:
            features["length"] = crowding * min(log((candidate.length + 20) / _TYPICAL_TURN), 1.0)
            # The longer a turn, the more it tells before its question.
            asking = min(_TYPICAL_TURN / (candidate.length + 20), 1.0)
            features["asks"] = crowding * asking * ("ends_asking" in candidate.traits)
        features["opening"] = crowding * (candidate.turn < _OPENING_TURNS)
        features["tells_when"] = question.intent["when"] * features.get("dated", 0.0)
    return features


def through_an_entity(
    entity: Bridge,
    target: Candidate,
    question: Question,
    share_of_best: float,
    adds_terms: float,
    ways_out: int,
    weights: Mapping[str, float],
) -> float:
    """A rare entity of a very good match leads to what the question needs next."""
    rarity = 1 / (1 + log(max(entity.mentions, 2) / 2))
    if target.in_chat:
        strength = weights["entity_in_chat"] * rarity
    else:
        strength = (weights["entity"] + weights["entity_leads"] * bool(entity.leads)) * rarity
        strength += weights["entity_adds_terms"] * adds_terms
    novelty = _ALREADY_ASKED_ABOUT if entity.name.casefold() in question.text else 1.0
    # As in PageRank, what has many links passes less along each.
    dilution: float = (_USUAL_WAYS_OUT / max(ways_out, _USUAL_WAYS_OUT / 2)) ** 0.3
    return strength * novelty * dilution * share_of_best**2
