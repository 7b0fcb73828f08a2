"""Choosing the nodes to draw: the cheapest to reach first, until there are enough."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from graphmem.core.times import microseconds
from graphmem.db.database import Tx
from graphmem.extraction.records import USER
from graphmem.knowledge import entities
from graphmem.recall.scope import Scope
from graphmem.registry.discovery import registered
from graphmem.registry.kind import Drawn

_FROM_NOWHERE = 2
"""The price of a node that nothing drawn leads to."""
_MEANINGLESS_ALONE = 10_000
"""Its price for a kind that needs a neighbour, which then comes only if there is room for everything."""
_TOWARDS_A_FOCUS = 3
"""Added to those, and to what the user's own node leads to, when there is something else to look at."""
_STEPS_A_ROUND = 30


def drawn_kinds() -> dict[str, Drawn]:
    return {name: kind.drawn for name, kind in registered().items() if kind.drawn}


@dataclass(frozen=True)
class Selection:
    ids: list[str]
    totals: dict[str, int]
    """How many of each kind the owner has."""
    first: int | None
    """The earliest time among them, in milliseconds."""


def select(tx: Tx, scope: Scope, focus: Sequence[str], limit: int, *, only_connected: bool) -> Selection:
    """Ids in `focus` come first, in order. Those of an owner outside the scope are ignored."""
    owner, myself = scope.owner, entities.id_of(scope.owner, USER)
    common = {"kinds": list(drawn_kinds()), "moment": microseconds(scope.moment) // 1000, "most": limit}
    search = _Search(limit, free={myself})
    for found in tx.column(
        "view.by_id", uids=list(focus), owners=list(scope.owners), kinds=list(drawn_kinds())
    ):
        search.offer_at(0, found)
    by_kind = tx.run("view.by_kind", owner=owner.key, self=myself, **common)
    if not only_connected:
        detour = _TOWARDS_A_FOCUS if focus else 0
        search.offer_at(detour, {"id": myself, "ends": []})
        for row in by_kind:
            search.offer(detour + _entry_price(row["kind"]), row["nearest"])
    while costs := search.take(_STEPS_A_ROUND):
        # Everything is connected through the user.
        origins = [uid for uid in costs if uid != myself or not only_connected or uid in focus]
        for row in tx.run("view.neighbours", uids=origins, **common) if search.room else ():
            search.offer(costs[row["uid"]], row["nearest"])
    first = min((row["first"] for row in by_kind if row["first"] is not None), default=None)
    return Selection(list(search.chosen), {row["kind"]: row["total"] for row in by_kind}, first)


def _entry_price(kind: str) -> int:
    if kind == "decision":  # The owner's own, like their facts, which would otherwise take all the room.
        return 0
    return _FROM_NOWHERE if drawn_kinds()[kind].alone else _MEANINGLESS_ALONE


class _Search:
    def __init__(self, limit: int, free: set[str]) -> None:
        self.chosen: dict[str, None] = {}
        self.room = limit
        self._free, self._prices = free, drawn_kinds()
        self._offers: list[tuple[float, int, dict[str, Any]]] = []
        self._order = count()

    def offer_at(self, cost: float, candidate: dict[str, Any]) -> None:
        if candidate["id"] not in self.chosen:
            heapq.heappush(self._offers, (cost, next(self._order), candidate))

    def offer(self, cost_so_far: float, nearest_first: Iterable[dict[str, Any]]) -> None:
        for rank, candidate in enumerate(nearest_first):
            price = self._prices[candidate["kind"]]
            self.offer_at(cost_so_far + price.cost + rank * price.crowding, candidate)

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
