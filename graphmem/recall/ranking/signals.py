"""What speaks for or against a candidate, and how much each of those things counts."""

from math import log

from graphmem.recall.ranking.candidates import Bridge, Candidate, Question

WEIGHTS = {
    # How well its own words match, in standard deviations above the weakest seed.
    "vector": 1.0,
    "keywords": 0.5,
    "fact": 0.1,
    "reranked": 1.5,
    # Shares of the question's terms.
    "topic": 5.0,
    "terms": 2.5,
    "brings_up": 1.5,
    "opens_with": 4.0,
    # Shares of another record's match, passed along the graph.
    "turn_before": 0.1,
    "answers": 0.6,
    "turn_after": 0.25,
    "turn_nearby": 0.2,
    "reply": 0.6,
    "session": 0.5,
    # What an entity passes on from the best match.
    "entity": 7.0,
    "entity_in_chat": 4.0,
    "entity_leads": 4.0,
    "entity_adds_terms": 12.0,
    # What the question asks for.
    "speaker": 4.0,
    "date": 7.0,
    "date_is_now": 2.0,
    "tells_when": 2.5,
    # What kind of turn tends to hold something worth remembering.
    "length": 0.8,
    "dated": 0.6,
    "counts": 1.2,
    "names": 1.2,
    "personal": 0.5,
    "opening": 1.0,
    "asks": -1.0,
    "assistant": -6.0,
    "not_speech": -5.0,
    "past_ttl": -2.5,
    "recency": 0.03,
}
_TELLING_TRAITS = frozenset({"dated", "counts", "names", "personal"})
_TYPICAL_TURN = 130
_OPENING_TURNS = 3
_ALREADY_ASKED_ABOUT = 0.2
_USUAL_WAYS_OUT = 20


def own_parts(candidate: Candidate, question: Question, crowding: float) -> dict[str, float]:
    """`crowding`, from 0 to 1, is how many turns compete. Among a few, the words alone should decide."""
    parts = {}
    if question.periods and (ends := [end for start, end in question.periods if start <= candidate.at < end]):
        # "Today" and "this week" are more often when an answer is needed than when it was given.
        parts["date"] = WEIGHTS["date" if min(ends) < question.moment else "date_is_now"]
    if candidate.overdue is not None:
        parts["past_ttl"] = WEIGHTS["past_ttl"] * (1 + min(candidate.overdue, 1.0))
    if candidate.role in ("system", "tool"):
        parts["not_speech"] = WEIGHTS["not_speech"]
    elif candidate.role == "assistant" and not question.about_assistant:
        parts["assistant"] = WEIGHTS["assistant"] * max(crowding, 0.5)
    if candidate.speaker:
        if candidate.speaker in question.speakers:
            parts["speaker"] = WEIGHTS["speaker"]
        parts["length"] = (
            WEIGHTS["length"] * crowding * min(log((candidate.length + 20) / _TYPICAL_TURN), 1.0)
        )
    if candidate.in_chat:
        for trait in candidate.traits:
            if trait in _TELLING_TRAITS:
                parts[trait] = WEIGHTS[trait] * crowding
        if candidate.turn < _OPENING_TURNS:
            parts["opening"] = WEIGHTS["opening"] * crowding
        if candidate.among_people and "ends_asking" in candidate.traits:
            parts["asks"] = WEIGHTS["asks"] * crowding
        if question.asks_when and "dated" in parts:
            parts["tells_when"] = WEIGHTS["tells_when"] * crowding
    return parts


def through_an_entity(
    entity: Bridge,
    target: Candidate,
    question: Question,
    share_of_best: float,
    adds_terms: float,
    ways_out: int,
) -> float:
    """A rare entity of a very good match leads to what the question needs next."""
    rarity = 1 / (1 + log(max(entity.mentions, 2) / 2))
    if target.in_chat:
        strength = WEIGHTS["entity_in_chat"] * rarity
    else:
        strength = (WEIGHTS["entity"] + WEIGHTS["entity_leads"] * bool(entity.leads)) * rarity
        strength += WEIGHTS["entity_adds_terms"] * adds_terms
    novelty = _ALREADY_ASKED_ABOUT if entity.name.casefold() in question.text else 1.0
    # As in PageRank, what has many links passes less along each.
    dilution: float = (_USUAL_WAYS_OUT / max(ways_out, _USUAL_WAYS_OUT / 2)) ** 0.3
    return strength * novelty * dilution * share_of_best**2
