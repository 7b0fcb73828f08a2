"""How well a way through the graph reads as the question."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from graphmem.recall.chains.affinity import Affinities
from graphmem.recall.chains.anchors import Anchor
from graphmem.text.terms import terms

TEXT, NUMBER = "", "#"
"""In place of the type of a plain value. A date is a number here."""
_STEP = 0.5
_UNNAMED_STEP = 0.1
_OUT_OF_ORDER = 0.2
_TYPE = 0.3
_ASKED_TYPE = 0.45
_MEETS = 1.0
_BINDS_LEFT = frozenset("of in by with for from at to on behind".split())
_ASKS = {
    "who": "person",
    "whom": "person",
    "누구": "person",
    "where": "place",
    "어디": "place",
    "when": NUMBER,
}
_FRAMING = frozenset("list show give get tell name find please".split())
_INDEFINITE = ("one", "body", "thing", "ever")
_TOGETHER = frozenset("alongside opposite together same else other also with".split())
"""These, and words like "co-star" and "teammate", make one word stand for a step out and a step back."""


class Hop(NamedTuple):
    predicate: str
    forward: bool
    to: str
    """The type of what it reaches."""
    meets: bool = False
    """That is another entity that the question names."""


class Fit:
    def __init__(
        self, words: Sequence[str], start: Anchor, anchors: Sequence[Anchor], affinity: Affinities
    ) -> None:
        self._affinity, self._start = affinity, start
        self._lower = lower = [word.lower() for word in words]
        named = {place for each in anchors for place in range(each.first, each.last + 1)}
        free = [
            place
            for place, word in enumerate(lower)
            if place not in named and terms(word) and word[0].isalpha() and word not in _TOGETHER
            if not (word in _FRAMING and place in (0, len(lower) - 1)) and not word.endswith(_INDEFINITE)
        ]
        left, right = [n for n in reversed(free) if n < start.first], [n for n in free if n > start.last]
        before = next((word for word in reversed(lower[: start.first]) if word != "the"), "")
        is_followed = lower[start.last + 1 : start.last + 2] in (["'s"], ["’s"])
        is_object = not is_followed and (before in _BINDS_LEFT or before.endswith(("ed", "ing", "ote")))
        # "The directors of X" binds before the verb that follows, and "X directed" before the noun in front.
        self.places = [*left, *right] if is_object else [*right[:1], *left, *right[1:]]
        self._starts_as_object = (is_object and before not in ("by", "of")) or start.last + 1 == len(lower)
        self._goes_back = any(word in _TOGETHER or word.startswith("co-") or "mate" in word for word in lower)
        self._asked = [_ASKS[word] for word in lower[:2] + lower[-1:] if word in _ASKS][:1]
        if not self._asked and free and free[0] <= 3:
            self._asked = [lower[free[0]]]

    def score(self, hops: Sequence[Hop], *, is_whole: bool = True) -> float:
        means = self._affinity.of_predicate
        likely = [
            [
                (rank, a)
                for rank, place in enumerate(self.places)
                if (a := means(self._lower[place], hop.predicate))
            ]
            for hop in hops
        ]
        nearest = [sorted(each, key=lambda pair: -pair[1])[:3] for each in likely]
        best = max(self._worth(hops, chosen) for chosen in product(*([*each, (-1, 0.0)] for each in nearest)))
        end = hops[-1].to
        asked = sum(
            1.0 if word == end else self._affinity.of_type(word, end) for word in self._asked * is_whole
        )
        return best + _ASKED_TYPE * asked + _MEETS * any(hop.meets for hop in hops) - _STEP * len(hops)

    def _worth(self, hops: Sequence[Hop], chosen: Sequence[tuple[int, float]]) -> float:
        total, used = 0.0, list[int]()
        for number, (hop, (rank, affinity)) in enumerate(zip(hops, chosen, strict=True)):
            is_back = number and hops[number - 1][:2] == (hop.predicate, not hop.forward)
            if rank >= 0 and self._goes_back and is_back and used[-1:] == [rank] and used.count(rank) == 1:
                total += max(affinity, _STEP) + _UNNAMED_STEP
            elif rank < 0 or any(self._are_one(rank, other) for other in used):
                total -= _UNNAMED_STEP
                continue
            else:
                total += affinity - _OUT_OF_ORDER * (rank < max(used, default=0))
            if not used and hop.to == self._start.entity.type:
                total -= _OUT_OF_ORDER * (hop.forward == self._starts_as_object)
            used.append(rank)
        others = [self._lower[place] for rank, place in enumerate(self.places) if rank not in used]
        types = {hop.to for hop in hops}
        return total + _TYPE * sum(
            max((self._affinity.of_type(w, each) for w in others), default=0) for each in types
        )

    def _are_one(self, rank: int, other: int) -> bool:
        """One word, or the two of a compound such as "birth years"."""
        first, second = sorted((self.places[rank], self.places[other]))
        words = self._lower[first], self._lower[second]
        is_a_clause = words[1].endswith("ed") or all(map(self._affinity.is_literal, words))
        return first == second or (second == first + 1 and not is_a_clause and words[0].isascii())
