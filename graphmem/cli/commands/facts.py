"""`graphmem facts`"""

from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING, Any

import click

from graphmem.cli.describe import fact_line
from graphmem.cli.options import JSON, DefaultGroup, owner_command
from graphmem.cli.output import Shown, lines

if TYPE_CHECKING:
    from graphmem import Fact
    from graphmem.api.owned import OwnedMemory

facts = DefaultGroup("facts", help="List and correct facts. Alone, it lists the current ones.")
_NARROWING = (
    click.option("--subject", help='The user is "user".'),
    click.option("--predicate"),
    click.option("--object"),
    click.option("--type", help="The subject's."),
    click.option("--value", type=JSON, help="""A range, such as '{"$gte": 10}'."""),
    click.option("--since", help="Only those that began at or after this time."),
    click.option("--until", help="Only those that began before this time."),
    click.option("--filter", type=JSON, help="Over metadata."),
    click.option("--project"),
)


def _narrowing(function: Callable[..., Any]) -> Callable[..., Any]:
    return reduce(lambda inner, option: option(inner), reversed(_NARROWING), function)


def _facts(found: "list[Fact]") -> Shown:
    return lines(found, [fact_line(fact) for fact in found], if_none="No facts.")


@owner_command(facts, "list")
@_narrowing
@click.option("--as-of", help="What was true at this time.  [default: now]")
@click.option("--known-at", help="By what had been learned at this time.  [default: now]")
def list_facts(owner: "OwnedMemory", **options: Any) -> Shown:
    """The facts that hold."""
    return _facts(owner.facts.list(**options))


@owner_command(facts)
@_narrowing
def history(owner: "OwnedMemory", **options: Any) -> Shown:
    """Closed facts too, oldest first."""
    return _facts(owner.facts.history(**options))


@owner_command(facts)
@click.argument("subject")
@click.argument("predicate")
@click.argument("object")
@click.option("--negated", is_flag=True)
@click.option("--valid-from")
@click.option("--valid-to")
@click.option("--project")
@click.option("--replace", is_flag=True, help="Close the predicate's other values.")
@click.option("--metadata", type=JSON)
def add(owner: "OwnedMemory", **options: Any) -> Shown:
    """State a fact."""
    fact = owner.facts.add(**options)
    return Shown(fact, fact_line(fact))


@owner_command(facts)
@click.argument("id")
@click.option("--at", help="[default: now]")
def end(owner: "OwnedMemory", id: str, at: str | None) -> Shown:
    """A fact stopped being true."""
    fact = owner.facts.end(id, at)
    return Shown(fact, fact_line(fact))


@owner_command(facts)
@click.argument("id")
def retract(owner: "OwnedMemory", id: str) -> Shown:
    """A fact was never true."""
    owner.facts.retract(id)
    return Shown({"retracted": id}, "Retracted.")


@owner_command(facts)
def rulings(owner: "OwnedMemory") -> Shown:
    """What the LLM tier did about each claim."""
    found = owner.facts.rulings()
    shown = [f"{each.action}: {each.text}  [{each.model}, from {each.source.id}]" for each in found]
    return lines(found, shown, if_none="No model has ruled on anything.")


COMMANDS = [facts]
