"""Choosing the nodes to draw: the cheapest to reach first, until there are enough."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

from graphmem.graph.database import Tx
from graphmem.model.extraction import USER
from graphmem.model.times import microseconds
from graphmem.recall.scope import Scope
from graphmem.store import entities


class Price(NamedTuple):
    step: float
    """Of going to a node of this kind."""
    crowding: float
    """Added for each node of that kind that is nearer in time, so that no kind takes all the room."""


PRICES = {
    "fact": Price(1, 0.04),
    "entity": Price(1, 0.3),
    "message": Price(1.2, 0.5),
    "decision": Price(1, 0.2),
    **dict.fromkeys(("constraint", "alternative", "outcome"), Price(0.5, 0.3)),
    **dict.fromkeys(("project", "task", "event", "friendship", "document"), Price(1.5, 0.3)),
    **dict.fromkeys(("tool_call", "block", "summary", "example"), Price(2.5, 0.6)),
}
"""By the kinds that are drawn."""
_FROM_NOWHERE = 2
"""The price of a node that nothing drawn leads to."""
_MEANINGLESS_ALONE = dict.fromkeys(("entity", "constraint", "alternative", "outcome"), 10_000)
"""Its price for these kinds, which then come only if there is room for everything."""
_TOWARDS_A_FOCUS = 3
"""Added to those, and to what the user's own node leads to, when there is something else to look at."""
_STEPS_A_ROUND = 30


@dataclass(frozen=True)
class Selection:
    ids: list[str]
    totals: dict[str, int]
    """How many of each kind the owner has."""


def select(tx: Tx, scope: Scope, focus: Sequence[str], limit: int, *, only_connected: bool) -> Selection:
    """Ids in `focus` come first, in order. Those of an owner outside the scope are ignored."""
    owner, myself = scope.owner, entities.id_of(scope.owner, USER)
    common = {"kinds": list(PRICES), "moment": microseconds(scope.moment) // 1000, "most": limit}
    search = _Search(limit, free={myself})
    for found in tx.column("view.by_id", uids=list(focus), owners=list(scope.owners), kinds=list(PRICES)):
        search.offer_at(0, found)
    by_kind = tx.run("view.by_kind", owner=owner.key, self=myself, **common)
    if not only_connected:
        detour = _TOWARDS_A_FOCUS if focus else 0
        search.offer_at(detour, {"id": myself, "ends": []})
        for kind, _, nearest in by_kind:
            search.offer(detour + _MEANINGLESS_ALONE.get(kind, _FROM_NOWHERE), nearest)
    while costs := search.take(_STEPS_A_ROUND):
        # Everything is connected through the user.
        origins = [uid for uid in costs if uid != myself or not only_connected or uid in focus]
        for origin, nearest in tx.run("view.neighbours", uids=origins, **common) if search.room else ():
            search.offer(costs[origin], nearest)
    return Selection(list(search.chosen), {kind: total for kind, total, _ in by_kind})


class _Search:
    def __init__(self, limit: int, free: set[str]) -> None:
        self.chosen: dict[str, None] = {}
        self.room = limit
        self._free = free
        self._offers: list[tuple[float, int, dict[str, Any]]] = []
        self._order = count()

    def offer_at(self, cost: float, candidate: dict[str, Any]) -> None:
        if candidate["id"] not in self.chosen:
            heapq.heappush(self._offers, (cost, next(self._order), candidate))

    def offer(self, cost_so_far: float, nearest_first: Iterable[dict[str, Any]]) -> None:
        for rank, candidate in enumerate(nearest_first):
            price = PRICES[candidate["kind"]]
            self.offer_at(cost_so_far + price.step + rank * price.crowding, candidate)

    def take(self, most: int) -> dict[str, float]:
        """Chooses the cheapest offers, and returns their costs. A fact comes only with both its ends.

        It stops a step beyond the first, where that one's neighbours may be cheaper than what is on offer.
        """
        taken: dict[str, float] = {}
        while self._offers and self.room and len(taken) < most:
            if taken and self._offers[0][0] > min(taken.values()) + 1:
                break
            cost, _, candidate = heapq.heappop(self._offers)
            new = dict.fromkeys(
                uid for uid in (candidate["id"], *candidate["ends"]) if uid not in self.chosen
            )
            if (needed := len(new.keys() - self._free)) <= self.room:
                self.room -= needed
                self.chosen |= new
                taken |= dict.fromkeys(new, cost)
        return taken
