"""Walking from entity to entity, along the facts that hold at one time."""

from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Literal, NamedTuple

from graphmem.core.times import microseconds
from graphmem.db.database import Tx
from graphmem.db.values import fields
from graphmem.knowledge.records import Entity

Direction = Literal["out", "in", "both"]
Route = tuple[str, ...]
"""The ids of the facts on a shortest way."""
_LEAVES_BY = {"out": ["SUBJECT"], "in": ["OBJECT"], "both": ["SUBJECT", "OBJECT"]}
_OPPOSITE: dict[Direction, Direction] = {"out": "in", "in": "out", "both": "both"}


class Way(NamedTuple):
    as_of: datetime
    relations: Collection[str] = ()
    direction: Direction = "both"


def rings(tx: Tx, start: Entity, way: Way) -> Iterator[list[tuple[Entity, Route]]]:
    """What each further hop reaches for the first time."""
    routes: dict[str, Route] = {start.id: ()}
    frontier = [start.id]
    while frontier:
        ring = []
        for row in tx.run(
            "entities.adjacent",
            uids=frontier,
            as_of=microseconds(way.as_of),
            relations=list(way.relations),
            leaves_by=_LEAVES_BY[way.direction],
        ):
            if (uid := row["entity"]["uid"]) not in routes:
                routes[uid] = (*routes[row["origin"]], row["fact"])
                ring.append((Entity(**fields(row["entity"])), routes[uid]))
        yield ring
        frontier = [entity.id for entity, _ in ring]


def shortest_route(tx: Tx, start: Entity, end: Entity, way: Way, most_hops: int) -> Route:
    """From both ends, always the one that has reached less, so that a hub is seldom crossed."""
    walks = rings(tx, start, way), rings(tx, end, way._replace(direction=_OPPOSITE[way.direction]))
    reached: tuple[dict[str, Route], ...] = {start.id: ()}, {end.id: ()}
    for _ in range(most_hops if start.id != end.id else 0):
        side = int(len(reached[0]) > len(reached[1]))
        if not (ring := next(walks[side], [])):
            break
        reached[side].update((entity.id, route) for entity, route in ring)
        if met := [entity.id for entity, _ in ring if entity.id in reached[1 - side]]:
            return min((reached[0][uid] + reached[1][uid][::-1] for uid in met), key=len)
    return ()
