"""`user.entities`"""

import builtins
from collections.abc import Iterable
from itertools import chain, islice
from typing import Any, get_args

from graphmem.core.errors import InvalidInput
from graphmem.core.records import Results
from graphmem.core.times import Time
from graphmem.db.database import Tx
from graphmem.kinds.entities.duplicates import duplicates
from graphmem.kinds.typed import search_text
from graphmem.knowledge import entities, facts, merging, types, walking
from graphmem.knowledge.declarations import name_of
from graphmem.knowledge.records import Duplicate, Entity, Neighbor
from graphmem.knowledge.results import FactList
from graphmem.knowledge.walking import Direction, Way
from graphmem.registry.groups import Group
from graphmem.store.checks import page, several, whole_number
from graphmem.store.owners import Locked
from graphmem.text.predicates import normalise_predicate

MOST_HOPS = 6


class Entities(Group):
    """An entity is given by its name, an alias or its key, or as the object that a call returned."""

    def list(self, type: Any = None, *, limit: int | None = None, offset: int = 0) -> Results[Entity]:
        """By name. The entity that stands for the user is left out."""
        wanted = self._type(type)
        return Results(self._read(lambda tx: entities.list_all(tx, self._owner, wanted)), Entity)[
            page(limit, offset)
        ]

    def neighbors(
        self,
        name: str | Entity,
        hops: int = 1,
        as_of: Time | None = None,
        *,
        relations: Any = None,
        direction: Direction = "both",
        type: Any = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> Results[Neighbor]:
        """The entities that facts holding at `as_of` (now) join to this one, nearest first.

        The walk follows only `relations`, and with "out" only from subject to object. It passes through any
        entity, and returns those of `type`.
        """
        start, way, wanted = (
            self._checks.id(name, "name"),
            self._way(as_of, relations, direction),
            self._type(type),
        )
        whole_number(hops, "hops", most=MOST_HOPS)

        def read(tx: Tx) -> builtins.list[Neighbor]:
            rings = islice(walking.rings(tx, entities.named(tx, self._owner, start), way), hops)
            paths = [(entity, path) for entity, path in chain(*rings) if wanted in (None, entity.type)]
            found = {f.id: f for f in facts.load(tx, self._owner, {uid for _, path in paths for uid in path})}
            return [
                Neighbor(
                    **dict(entity), hops=len(path), via=tuple(found[uid] for uid in path if uid in found)
                )
                for entity, path in paths
            ]

        return Results(self._read(read), Neighbor)[page(limit, offset)]

    def path(
        self,
        a: str | Entity,
        b: str | Entity,
        *,
        as_of: Time | None = None,
        relations: Any = None,
        direction: Direction = "both",
        hops: int = MOST_HOPS,
    ) -> FactList:
        """The facts on a shortest way from `a` to `b` at `as_of` (now). Empty if `hops` do not reach."""
        ends, way = (self._checks.id(a, "a"), self._checks.id(b, "b")), self._way(as_of, relations, direction)
        whole_number(hops, "hops", most=MOST_HOPS)

        def read(tx: Tx) -> FactList:
            start, end = (entities.named(tx, self._owner, name) for name in ends)
            return FactList(facts.load(tx, self._owner, walking.shortest_route(tx, start, end, way, hops)))

        return self._read(read)

    def duplicates(self, *, limit: int | None = None, offset: int = 0) -> Results[Duplicate]:
        """The pairs that are likely one entity, the surest first. What `unmerge` parted is not suggested."""

        def read(tx: Tx) -> builtins.list[Duplicate]:
            parted = tx.column("entities.parted", owner=self._owner.key)
            return duplicates(entities.list_all(tx, self._owner, None), types.load(tx).entities, parted)

        return Results(self._read(read), Duplicate)[page(limit, offset)]

    def merge(self, a: str | Entity, b: str | Entity) -> Entity:
        """Makes `b` another name of `a`, unless only `b` is a record. Their facts join one timeline."""
        kept, other = self._checks.id(a, "a"), self._checks.id(b, "b")
        return self._write(lambda locked: merging.merge(locked, kept, other))

    def unmerge(self, alias: str) -> Entity:
        """Undoes a merge: the alias is an entity again, with all that was said under that name."""
        alias = self._checks.name(alias, "alias")

        def write(locked: Locked) -> Entity:
            entity = merging.unmerge(locked, alias)
            search_text.refresh(locked, [entity.id])
            return entity

        return self._write(write)

    def retype(self, name: str | Entity, type: Any) -> Entity:
        named, new_type = self._checks.id(name, "name"), self._checks.name(self._type(type), "type")
        return self._write(lambda locked: entities.retype(locked, named, new_type))

    def _type(self, given: Any) -> str | None:
        if given is None:
            return None
        return self._read(types.load).spelled(
            self._checks.name(given, "type") if isinstance(given, str) else name_of(given)
        )

    def _way(self, as_of: Time | None, relations: Iterable[Any] | None, direction: Direction) -> Way:
        if direction not in get_args(Direction):
            raise InvalidInput(
                f"There is no direction {direction!r:.40}. Use {', '.join(get_args(Direction))}."
            )
        named = [
            normalise_predicate(self._checks.name(each, "A relation"))
            if isinstance(each, str)
            else name_of(each)
            for each in several(relations)
        ]
        return Way(self._time_or_now(as_of, "as_of"), named, direction)
