"""`graphmem entities`"""

from typing import TYPE_CHECKING, Any

import click

from graphmem.cli.describe import fact_line
from graphmem.cli.options import DefaultGroup, owner_command
from graphmem.cli.output import Shown, lines

if TYPE_CHECKING:
    from graphmem import Entity
    from graphmem.api.owned import OwnedMemory

entities = DefaultGroup("entities", help="The people, places and things in a memory. Alone, it lists them.")
_relations = click.option("--relation", "relations", multiple=True, help="Follow only this one. Repeatable.")
_direction = click.option("--direction", default="both", show_default=True, help="out, in or both.")


def _entity_line(entity: "Entity") -> str:
    return f"{entity.name} ({' '.join(filter(None, [entity.type, entity.key]))})" + (
        f", also {', '.join(entity.aliases)}" if entity.aliases else ""
    )


@owner_command(entities, "list")
@click.option("--type")
def list_entities(owner: "OwnedMemory", type: str | None) -> Shown:
    """Every entity, by name."""
    found = owner.entities.list(type)
    return lines(found, [_entity_line(entity) for entity in found], if_none="No entities.")


@owner_command(entities)
@click.argument("name")
@click.option("--hops", type=int, default=1, show_default=True)
@click.option("--as-of")
@click.option("--type", help="List only those of this type.")
@_relations
@_direction
def neighbors(owner: "OwnedMemory", **options: Any) -> Shown:
    """The entities that facts join to NAME."""
    found = owner.entities.neighbors(**options)
    described = [f"{_entity_line(each)}: {'; '.join(fact.text for fact in each.via)}" for each in found]
    return lines(found, described, if_none="No neighbours.")


@owner_command(entities)
@click.argument("a")
@click.argument("b")
def merge(owner: "OwnedMemory", a: str, b: str) -> Shown:
    """Make B another name of A."""
    entity = owner.entities.merge(a, b)
    return Shown(entity, _entity_line(entity))


@owner_command(entities)
@click.argument("alias")
def unmerge(owner: "OwnedMemory", alias: str) -> Shown:
    """Make ALIAS an entity of its own again."""
    entity = owner.entities.unmerge(alias)
    return Shown(entity, _entity_line(entity))


@owner_command(entities)
@click.argument("name")
@click.argument("type")
def retype(owner: "OwnedMemory", name: str, type: str) -> Shown:
    """Correct an entity's type."""
    entity = owner.entities.retype(name, type)
    return Shown(entity, _entity_line(entity))


@owner_command(entities)
@click.argument("a")
@click.argument("b")
@click.option("--as-of")
@_relations
@_direction
def path(owner: "OwnedMemory", **options: Any) -> Shown:
    """The facts on a shortest way from A to B."""
    found = owner.entities.path(**options)
    return lines(found, [fact_line(fact) for fact in found], if_none="Nothing joins them.")


@owner_command(entities)
def duplicates(owner: "OwnedMemory") -> Shown:
    """The pairs that are likely one entity."""
    found = owner.entities.duplicates()
    described = [f"{_entity_line(each.kept)} and {_entity_line(each.other)}: {each.reason}" for each in found]
    return lines(found, described, if_none="No likely duplicates.")


COMMANDS = [entities]
