"""What a turn gains from the turns around it."""

from bisect import bisect
from collections.abc import Collection, Mapping
from math import log

from graphmem.recall.ranking.candidates import Candidate, Link, Ranked
from graphmem.recall.ranking.coverage import Coverage

_NEAR = 2


def spread(
    turns: list[Ranked],
    match: Mapping[str, float],
    coverage: Coverage,
    seeds: Collection[str],
    weights: Mapping[str, float],
) -> None:
    """`turns` are of one session. What two of them pass to each other depends on their roles alone."""
    turns.sort(key=lambda each: (each.candidate.at, each.candidate.turn))

    def pass_on(origin: Ranked, target: Ranked, part: str) -> None:
        source, uid = origin.candidate.id, target.candidate.id
        if source in seeds and target.lift(
            part, weights[part] * match[source], match[uid] if uid in seeds else None
        ):
            target.via = Link(source, "turn", uid)

    session = weights["session_match"] * max(match[each.candidate.id] for each in turns)
    said_before = 0
    # A session's many turns on one topic must leave room for other sessions.
    matching = sorted(match[each.candidate.id] for each in turns if each.candidate.role == "user")
    for each in turns:
        if each.candidate.role == "user" and (
            ahead := len(matching) - bisect(matching, match[each.candidate.id])
        ):
            each.add("crowded_session", -weights["crowded_session"] * log(1 + ahead))
    for place, each in enumerate(turns):
        turn = each.candidate
        own = lately = coverage.held[turn.id]
        for other in turns[place - _NEAR if place > _NEAR else 0 : place]:
            earlier = other.candidate
            if (distance := abs(turn.turn - earlier.turn)) <= _NEAR:
                # An assistant's long turn holds most words of its topic, whatever is said next.
                lately |= coverage.held[earlier.id] * (earlier.role != "assistant")
                forward, back = _relation(earlier, turn) if distance == 1 else ("turn_nearby",) * 2
                pass_on(other, each, forward)
                pass_on(each, other, back)
        if session:
            each.add("session_match", session)
        if lately:
            each.add("terms", weights["terms"] * coverage.share(lately))
        if new := own & ~said_before:
            each.add("brings_up", weights["brings_up"] * coverage.share(new))
            said_before |= own


def _relation(earlier: Candidate, later: Candidate) -> tuple[str, str]:
    """The parts that the later of two adjacent turns gets, and the earlier."""
    if later.role == "assistant":
        return "request", "reply"
    if earlier.role == "assistant":
        return "answers" if "ends_asking" in earlier.traits else "reply_before", "turn_after"
    return "answers" if "asks" in earlier.traits else "turn_before", "turn_after"
