"""A beam search over the ways that lead from the entities of a question."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import log
from typing import Any, NamedTuple

import regex

from graphmem.db.database import Tx
from graphmem.inference.embedding import ENGLISH_ONLY, Embedder
from graphmem.knowledge import types
from graphmem.recall.chains.affinity import Affinities
from graphmem.recall.chains.anchors import Anchor, anchors_in, words_of
from graphmem.recall.chains.fit import NUMBER, TEXT, Fit, Hop
from graphmem.recall.seeds import Seeds

_LONGEST_QUESTION = 40
_LONGEST_IN_CHAT = 16
_NESTED = regex.compile(
    r"(?i)\w (?:that|who|whose|which) \w|\b(?:my|our) \w|'s \w+|\bof the\b|[는은한] \p{Hangul}+의"
)
_MOST_STEPS = 3
_BEAM = 8
_MOST_ROUTES = 60
_EACH_PREDICATE = 30
_LEAST_FIT = 0.1
_LEAST_FIT_IN_CHAT = 0.8
_A_CIRCLE = 0.25
_AS_GOOD = 0.1
_MANY_ROUTES = 0.04
"""Where the words do not decide, the commoner relation is the likelier."""


class Edge(NamedTuple):
    fact: str
    to: str | None
    searched: bool
    """Whether search can find the fact by itself."""


Route = tuple[Edge, ...]


@dataclass
class Way:
    """All routes that take the same hops from one anchor."""

    start: Anchor
    fit: Fit
    hops: tuple[Hop, ...] = ()
    routes: list[Route] = field(default_factory=lambda: [()])

    def score(self, *, is_whole: bool = True) -> float:
        is_a_circle = all(self.end_of(route) == self.start.entity.id for route in self.routes)
        prior = _MANY_ROUTES * log(len(self.routes)) / len(self.hops) - _A_CIRCLE * is_a_circle
        return self.fit.score(self.hops, is_whole=is_whole) + prior

    def end_of(self, route: Route) -> str | None:
        return route[-1].to if route else self.start.entity.id


class Found(NamedTuple):
    anchors: Sequence[Anchor] = ()
    routes: Sequence[tuple[Anchor, Route]] = ()
    fit: float = 0.0


def chains_for(tx: Tx, seeds: Seeds, embedder: Embedder | None, hops: int) -> Found:
    """Each further hop of a recall allows a longer chain."""
    scope, query = seeds.scope, seeds.question.query
    words = words_of(query[:1000])
    has_records = "entity" in seeds.filled_lanes
    is_structured = has_records or any(
        each.kind == "fact" and not each.sources for each in seeds.candidates.values()
    )
    is_narrowed = scope.filter or scope.session or scope.since or scope.until
    if (
        is_narrowed
        or not hops
        or not 0 < len(words) <= _LONGEST_QUESTION
        or not (is_structured or _is_nested(seeds, words))
    ):
        return Found()
    records = [each.id for each in seeds.candidates.values() if each.kind == "entity"]
    anchors = anchors_in(tx, scope, query, records)
    starts = [each for each in anchors if not each.is_the_user] or anchors
    if not starts or scope.known_at or "fact" not in scope.kinds:
        return Found(anchors)
    slots = [slot for some in types.load(tx).slots.values() for slot in some.values()] if has_records else []
    can_read = embedder and (query.isascii() or embedder.name not in ENGLISH_ONLY)
    free = [word.lower() for word in words]
    affinity = Affinities(embedder if can_read else None, free, {s.name: s.description or "" for s in slots})
    beam, ways = [Way(each, Fit(words, each, anchors, affinity)) for each in starts], list[Way]()
    search = _Search(tx, seeds, anchors)
    for _ in range(min(hops + 1, _MOST_STEPS)):
        longer = search.extended(beam)
        affinity.learn((way.hops[-1].predicate for way in longer), (way.hops[-1].to for way in longer))
        ways += longer
        open_ended = (way for way in longer if way.routes[0][-1].to and len(way.hops) <= len(way.fit.places))
        beam = sorted(open_ended, key=lambda way: -way.score(is_whole=False))[:_BEAM]
    scored = sorted(((way.score(), way) for way in ways), key=lambda each: -each[0])
    if not scored or scored[0][0] < (_LEAST_FIT if is_structured else _LEAST_FIT_IN_CHAT):
        return Found(anchors)
    best = [
        way
        for score, way in scored
        if score >= scored[0][0] - _AS_GOOD and len(way.hops) <= len(scored[0][1].hops)
    ]
    return Found(anchors, [(way.start, route) for way in best for route in way.routes], scored[0][0])


def _is_nested(seeds: Seeds, words: Sequence[str]) -> bool:
    """Most chat is not, and is spared the round trips."""
    facts = {match.chunk for match in seeds.matches if match[:2] == ("fact", "keywords")}
    return len(words) <= _LONGEST_IN_CHAT and len(facts) > 1 and bool(_NESTED.search(seeds.question.query))


class _Search:
    def __init__(self, tx: Tx, seeds: Seeds, anchors: Sequence[Anchor]) -> None:
        self._tx, self._scope, self._anchors = tx, seeds.scope, anchors
        moment = seeds.question.moment
        past = [period for period in seeds.question.periods if period[0] <= moment]
        self._periods = [(start, min(end, moment + 1)) for start, end in past[:1]] + [(moment, moment + 1)]
        self._edges: dict[str, list[dict[str, Any]]] = {}
        self._near: list[str] = [each.entity.id for each in anchors]

    def extended(self, beam: Sequence[Way]) -> list[Way]:
        is_first = not self._edges
        self._read([*self._near] if is_first else [way.end_of(route) for way in beam for route in way.routes])
        # The period that a question names may be a value, such as a closing date, and not the time to ask at.
        if is_first and len(self._periods) > 1 and not any(self._edges.values()):
            self._edges, self._periods = {}, self._periods[1:]
            self._read(self._near)
        if is_first and len(self._anchors) > 1:
            self._near += [edge["to"] for some in self._edges.values() for edge in some if edge["to"]]
        return [longer for way in beam for longer in self._longer(way)]

    def _read(self, ids: Sequence[str | None]) -> None:
        if not (new := list({uid for uid in ids if uid and uid not in self._edges})):
            return
        since, until = self._periods[0]
        self._edges |= {uid: [] for uid in new}
        asked = {"since": since, "until": until, "project": self._scope.project, "own": self._scope.owner.key}
        for row in self._tx.run("chains.edges", uids=new, near=self._near, most=_EACH_PREDICATE, **asked):
            self._edges[row["uid"]] += row["edges"]

    def _longer(self, way: Way) -> list[Way]:
        others = {each.entity.id for each in self._anchors if each[2:] != way.start[2:]}
        routes: dict[Hop, list[Route]] = defaultdict(list)
        for route in way.routes:
            passed = [way.start.entity.id, *(each.to for each in route)]
            for edge in self._edges.get(passed[-1] or "", ()) if passed[-1] not in passed[:-1] else ():
                if all(edge["fact"] != each.fact for each in route):
                    hop = Hop(
                        edge["predicate"],
                        edge["forward"],
                        edge["type"] or (NUMBER if edge["is_typed"] else TEXT),
                        edge["to"] in others,
                    )
                    routes[hop].append((*route, Edge(edge["fact"], edge["to"], edge["searched"])))
        return [
            Way(way.start, way.fit, (*way.hops, hop), some[:_MOST_ROUTES]) for hop, some in routes.items()
        ]
