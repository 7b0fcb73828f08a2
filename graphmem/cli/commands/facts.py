"""`graphmem facts`, `profile` and `entities`."""

from typing import TYPE_CHECKING, Any

import click

from graphmem.cli.describe import fact_line
from graphmem.cli.options import DefaultGroup, user_command
from graphmem.cli.output import Shown, day, lines

if TYPE_CHECKING:
    from graphmem import Entity, Fact, ProfileVersion, UserMemory

facts = DefaultGroup("facts", help="List and correct facts. Alone, it lists the current ones.")
profile = DefaultGroup("profile", help="The user's versioned profile. Alone, it prints the current one.")
entities = DefaultGroup("entities", help="The people, places and things in a memory. Alone, it lists them.")


def _facts(found: "list[Fact]") -> Shown:
    return lines(found, [fact_line(fact) for fact in found], if_none="No facts.")


@user_command(facts, "list")
@click.option("--subject", help='The user is "user".')
@click.option("--predicate")
@click.option("--project")
@click.option("--as-of", help="What was true at this time.  [default: now]")
@click.option("--known-at", help="By what had been learned at this time.  [default: now]")
def list_facts(user: "UserMemory", **options: Any) -> Shown:
    """The facts that hold."""
    return _facts(user.facts.list(**options))


@user_command(facts)
@click.option("--subject")
@click.option("--predicate")
@click.option("--project")
def history(user: "UserMemory", **options: Any) -> Shown:
    """Closed facts too, oldest first."""
    return _facts(user.facts.history(**options))


@user_command(facts)
@click.argument("subject")
@click.argument("predicate")
@click.argument("object")
@click.option("--negated", is_flag=True)
@click.option("--valid-from")
@click.option("--valid-to")
@click.option("--project")
def add(user: "UserMemory", **options: Any) -> Shown:
    """State a fact."""
    fact = user.facts.add(**options)
    return Shown(fact, fact_line(fact))


@user_command(facts)
@click.argument("id")
@click.option("--at", help="[default: now]")
def end(user: "UserMemory", id: str, at: str | None) -> Shown:
    """A fact stopped being true."""
    fact = user.facts.end(id, at)
    return Shown(fact, fact_line(fact))


@user_command(facts)
@click.argument("id")
def retract(user: "UserMemory", id: str) -> Shown:
    """A fact was never true."""
    user.facts.retract(id)
    return Shown({"retracted": id}, "Retracted.")


@user_command(facts)
def rulings(user: "UserMemory") -> Shown:
    """What the LLM tier did about each claim."""
    found = user.facts.rulings()
    shown = [f"{each.action}: {each.text}  [{each.model}, from {each.source.id}]" for each in found]
    return lines(found, shown, if_none="No model has ruled on anything.")


def _version(version: "ProfileVersion | None") -> Shown:
    return Shown(version, version.text if version else "No profile yet.")


@user_command(profile, "get")
@click.option("--as-of")
def get_profile(user: "UserMemory", as_of: str | None) -> Shown:
    """The profile, now or at a time."""
    return _version(user.profile.get(as_of))


@user_command(profile, "set")
@click.argument("text")
@click.option("--at", help="[default: now]")
def set_profile(user: "UserMemory", text: str, at: str | None) -> Shown:
    """Write a version yourself."""
    return _version(user.profile.set(text, at))


@user_command(profile, "history")
def profile_history(user: "UserMemory") -> Shown:
    """Every version, oldest first."""
    versions = user.profile.history()
    described = [f"[{day(v.valid_from)} → {day(v.valid_to, 'now')}]\n{v.text}" for v in versions]
    return lines(versions, described, if_none="No profile yet.")


@user_command(profile)
def refresh(user: "UserMemory") -> Shown:
    """Write the profile from the facts again."""
    return _version(user.profile.refresh())


def _entity_line(entity: "Entity") -> str:
    return f"{entity.name} ({entity.type})" + (
        f", also {', '.join(entity.aliases)}" if entity.aliases else ""
    )


@user_command(entities, "list")
@click.option("--type")
def list_entities(user: "UserMemory", type: str | None) -> Shown:
    """Every entity, by name."""
    found = user.entities.list(type)
    return lines(found, [_entity_line(entity) for entity in found], if_none="No entities.")


@user_command(entities)
@click.argument("name")
@click.option("--hops", type=int, default=1, show_default=True)
@click.option("--as-of")
def neighbors(user: "UserMemory", **options: Any) -> Shown:
    """The entities that facts join to NAME."""
    found = user.entities.neighbors(**options)
    described = [f"{_entity_line(each)}: {'; '.join(fact.text for fact in each.via)}" for each in found]
    return lines(found, described, if_none="No neighbours.")


@user_command(entities)
@click.argument("a")
@click.argument("b")
def merge(user: "UserMemory", a: str, b: str) -> Shown:
    """Make B another name of A."""
    entity = user.entities.merge(a, b)
    return Shown(entity, _entity_line(entity))


@user_command(entities)
@click.argument("alias")
def unmerge(user: "UserMemory", alias: str) -> Shown:
    """Make ALIAS an entity of its own again."""
    entity = user.entities.unmerge(alias)
    return Shown(entity, _entity_line(entity))


@user_command(entities)
@click.argument("name")
@click.argument("type")
def retype(user: "UserMemory", name: str, type: str) -> Shown:
    """Correct an entity's type."""
    entity = user.entities.retype(name, type)
    return Shown(entity, _entity_line(entity))


COMMANDS = [facts, profile, entities]
