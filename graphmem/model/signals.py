"""What speaks for or against a candidate, and how much each of those things counts."""

from math import log

from graphmem.model.candidates import Candidate, Link, Question

WEIGHTS = {
    # How well its own words match, in standard deviations above the weakest seed.
    "vector": 1.0,
    "keywords": 0.8,
    "fact": 0.1,
    "reranked": 0.4,
    # Shares of another record's match, passed along the graph.
    "turn_before": 0.45,
    "answers": 1.0,
    "turn_after": 0.3,
    "turn_nearby": 0.5,
    "reply": 0.4,
    "session": 0.35,
    "entity": 1.0,
    # What the question asks for.
    "speaker": 2.5,
    "date": 3.5,
    "tells_when": 1.8,
    # What kind of turn tends to hold something worth remembering.
    "length": 1.2,
    "dated": 1.2,
    "opening": 1.2,
    "asks": -1.4,
    "assistant": -3.0,
    "not_speech": -3.0,
    "past_ttl": -1.5,
    "recency": 0.02,
}
_TURN_SIGNALS = {1: "turn_before", -1: "turn_after", 2: "turn_nearby", -2: "turn_nearby"}
_TYPICAL_TURN = 130
_OPENING_TURNS = 3
_THROUGH_AN_ENTITY = 8.5
_THROUGH_AN_ENTITY_IN_CHAT = 2.2
_ABOUT_THE_ENTITY = 2.3
_ALREADY_ASKED_ABOUT = 0.3
_RESTATES_IN_EACH = 0.35
_RESTATES_IN_BOTH = 0.5


def own_signals(candidate: Candidate, question: Question, crowding: float) -> dict[str, float]:
    """`crowding`, from 0 to 1, is how many turns compete. Among a few, the words alone should decide."""
    signals = {}
    if question.periods and any(start <= candidate.at < end for start, end in question.periods):
        signals["date"] = 1.0
    if candidate.overdue is not None:
        signals["past_ttl"] = 1 + min(candidate.overdue, 1.0)
    if candidate.role in ("system", "tool"):
        signals["not_speech"] = 1.0
    elif candidate.role == "assistant":
        signals["assistant"] = 0.0 if question.about_assistant else max(crowding, 0.5)
    if candidate.speaker:
        signals["speaker"] = float(not question.words.isdisjoint(candidate.speaker.casefold().split()))
        signals["length"] = crowding * min(log((candidate.length + 20) / _TYPICAL_TURN), 1.0)
    if candidate.in_chat:
        signals["opening"] = crowding * (candidate.turn < _OPENING_TURNS)
        signals["asks"] = crowding * (candidate.among_people and candidate.ends_asking)
        if candidate.dated:
            signals["dated"], signals["tells_when"] = crowding, crowding * question.asks_when
    return signals


def through_a_turn(link: Link, origin: Candidate) -> str:
    """Between people, turns share their topic. With an assistant, only its reply tells of the turn before."""
    if not origin.among_people:
        return "reply"
    return "answers" if link.detail == 1 and origin.asks else _TURN_SIGNALS[link.detail]


def through_an_entity(link: Link, target: Candidate, question: Question, share_of_best: float) -> float:
    """A rare entity of a very good match leads to what the question needs next."""
    _, name, mentions, leads = link.detail
    strength = (
        _THROUGH_AN_ENTITY_IN_CHAT if target.in_chat else _THROUGH_AN_ENTITY + _ABOUT_THE_ENTITY * bool(leads)
    )
    novelty = _ALREADY_ASKED_ABOUT if name.casefold() in question.text else 1.0
    return strength * novelty * share_of_best**2 / (1 + log(max(mentions, 2) / 2))


def restates(
    other: Candidate, parts: dict[str, float], best: Candidate, best_parts: dict[str, float]
) -> bool:
    """Whether a turn matches the question nearly as the best one does, in each index and in both together."""
    mine, theirs = (
        [each.get(channel, 0.0) for channel in ("vector", "keywords")] for each in (parts, best_parts)
    )
    alike = other.speaker == best.speaker and parts.get("date") == best_parts.get("date")
    in_each = all(0 < own >= _RESTATES_IN_EACH * top for own, top in zip(mine, theirs, strict=True))
    return alike and in_each and sum(mine) >= _RESTATES_IN_BOTH * sum(theirs)
