"""What a turn gains from the turns around it."""

from collections.abc import Collection, Mapping

from graphmem.recall.ranking.candidates import Link, Ranked
from graphmem.recall.ranking.coverage import Coverage
from graphmem.recall.ranking.signals import WEIGHTS

_NEAR = 2


def spread(
    turns: list[Ranked], relevance: Mapping[str, float], coverage: Coverage, seeds: Collection[str]
) -> None:
    """`turns` are of one session. Between people a topic runs on, but an assistant's turns stand alone."""
    turns.sort(key=lambda each: (each.candidate.at, each.candidate.turn))
    among_people = turns[0].candidate.among_people

    def pass_on(origin: Ranked, target: Ranked, part: str) -> None:
        source, uid = origin.candidate.id, target.candidate.id
        if source in seeds and target.lift(
            part, WEIGHTS[part] * relevance[source], relevance[uid] if uid in seeds else None
        ):
            target.via = Link(source, "turn", uid)

    session = WEIGHTS["session"] * max(relevance[each.candidate.id] for each in turns) if among_people else 0
    said_before = 0
    for place, each in enumerate(turns):
        turn = each.candidate
        own = lately = coverage.held[turn.id]
        for other in turns[place - _NEAR if place > _NEAR else 0 : place]:
            earlier = other.candidate
            distance = abs(turn.turn - earlier.turn)
            if among_people and distance <= _NEAR:
                lately |= coverage.held[earlier.id]
                forward = "answers" if "asks" in earlier.traits else "turn_before"
                pass_on(other, each, forward if distance == 1 else "turn_nearby")
                pass_on(each, other, "turn_after" if distance == 1 else "turn_nearby")
            elif distance == 1 and turn.role == "assistant" and earlier.role == "user":
                pass_on(each, other, "reply")
        if session:
            each.add("session", session)
        if among_people and lately:
            each.add("topic", WEIGHTS["topic"] * coverage.share(lately))
            if new := own & ~said_before:
                each.add("brings_up", WEIGHTS["brings_up"] * coverage.share(new))
                said_before |= own
