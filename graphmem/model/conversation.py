"""What a turn gains from the turns around it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from graphmem.model.candidates import Link
from graphmem.model.coverage import Coverage
from graphmem.model.scores import Ranked
from graphmem.model.signals import WEIGHTS

_NEAR = 2
_TURN_SIGNALS = {1: "turn_before", -1: "turn_after", 2: "turn_nearby", -2: "turn_nearby"}


def conversations(scored: Iterable[Ranked], *, spreads: bool) -> list[list[Ranked]]:
    """The turns of each session in order. Anything else is a conversation of its own."""
    groups: dict[object, list[Ranked]] = defaultdict(list)
    for each in scored:
        candidate = each.candidate
        groups[(candidate.owner, candidate.session) if spreads and candidate.in_chat else each].append(each)
    return [
        sorted(turns, key=lambda each: (each.candidate.at, each.candidate.turn)) if len(turns) > 1 else turns
        for turns in groups.values()
    ]


def spread(
    turns: list[Ranked], relevance: Mapping[str, float], coverage: Coverage, seeds: Collection[str]
) -> None:
    """Between people, a topic runs over several turns. With an assistant, each turn stands alone."""
    if turns[0].candidate.among_people:
        _weigh_topic(turns, relevance, coverage)
    else:
        for each in turns:
            each.add("terms", WEIGHTS["terms"] * coverage.share(coverage.held[each.candidate.id]))
    for place, origin in enumerate(turns):
        source = origin.candidate
        strength = relevance[source.id]
        for other in range(max(place - _NEAR, 0), min(place + _NEAR + 1, len(turns))):
            target = turns[other].candidate
            distance = abs(target.turn - source.turn)
            if not 0 < distance <= _NEAR or not (strength or source.id in seeds):
                continue
            offset = distance if other > place else -distance
            if source.among_people:
                name = "answers" if offset == 1 and "asks" in source.traits else _TURN_SIGNALS[offset]
            elif offset == -1 and source.role == "assistant" and target.role == "user":
                name = "reply"
            else:
                continue
            link = Link(source.id, "turn", target.id, offset)
            own_merit = relevance[target.id] if target.id in seeds else None
            turns[other].lift(name, WEIGHTS[name] * strength, link, own_merit)


def _weigh_topic(turns: list[Ranked], relevance: Mapping[str, float], coverage: Coverage) -> None:
    best = WEIGHTS["session"] * max(relevance[each.candidate.id] for each in turns)
    said_before = 0
    for place, each in enumerate(turns):
        own = lately = coverage.held[each.candidate.id]
        for earlier in turns[max(place - _NEAR, 0) : place]:
            if abs(each.candidate.turn - earlier.candidate.turn) <= _NEAR:
                lately |= coverage.held[earlier.candidate.id]
        if best:
            each.add("session", best)
        if lately:
            each.add("topic", WEIGHTS["topic"] * coverage.share(lately))
        if new := own & ~said_before:
            each.add("brings_up", WEIGHTS["brings_up"] * coverage.share(new))
        said_before |= own
