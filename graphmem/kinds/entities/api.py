"""`user.entities`"""

import builtins

from graphmem.core.records import Results
from graphmem.core.times import Time
from graphmem.db.database import Tx
from graphmem.knowledge import entities, facts, merging
from graphmem.knowledge.records import Entity, Neighbor
from graphmem.registry.groups import Group
from graphmem.store.checks import whole_number

MOST_HOPS = 6


class Entities(Group):
    def list(self, type: str | None = None) -> Results[Entity]:
        """By name. The entity that stands for the user is left out."""
        wanted = self._checks.optional_name(type, "type")
        return Results(self._read(lambda tx: entities.list_all(tx, self._owner, wanted)), Entity)

    def neighbors(self, name: str, hops: int = 1, as_of: Time | None = None) -> Results[Neighbor]:
        """The entities that facts holding at `as_of` (now) join to this one, nearest first."""
        name, moment = self._checks.name(name, "name"), self._time_or_now(as_of, "as_of")
        whole_number(hops, "hops", most=MOST_HOPS)

        def read(tx: Tx) -> builtins.list[Neighbor]:
            paths = entities.paths_from(tx, entities.named(tx, self._owner, name), hops, moment)
            found = {f.id: f for f in facts.load(tx, self._owner, {uid for _, path in paths for uid in path})}
            return [
                Neighbor(
                    **dict(entity), hops=len(path), via=tuple(found[uid] for uid in path if uid in found)
                )
                for entity, path in paths
            ]

        return Results(self._read(read), Neighbor)

    def merge(self, a: str, b: str) -> Entity:
        """Makes `b` another name of `a`. Their facts join one timeline."""
        kept, other = self._checks.name(a, "a"), self._checks.name(b, "b")
        return self._write(lambda locked: merging.merge(locked, kept, other))

    def unmerge(self, alias: str) -> Entity:
        """Undoes a merge: the alias is an entity again, with all that was said under that name."""
        alias = self._checks.name(alias, "alias")
        return self._write(lambda locked: merging.unmerge(locked, alias))

    def retype(self, name: str, type: str) -> Entity:
        name, new_type = self._checks.name(name, "name"), self._checks.name(type, "type")
        return self._write(lambda locked: entities.retype(locked, name, new_type))
