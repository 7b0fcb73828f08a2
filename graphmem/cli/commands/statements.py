"""`graphmem statements`"""

from typing import TYPE_CHECKING, Any

import click

from graphmem.cli.options import DefaultGroup, owner_command
from graphmem.cli.output import Shown, day, lines

if TYPE_CHECKING:
    from graphmem import Statement
    from graphmem.api.owned import OwnedMemory

statements = DefaultGroup(
    "statements", help="The user's instructions, preferences and plans. Alone, it lists the current ones."
)
_KINDS = "instruction, preference, plan or personal."


def _line(statement: "Statement") -> str:
    span = f"{day(statement.at)} → {day(statement.valid_to, 'now')}"
    return f"{statement.text}  [{statement.kind}, {span}]  {statement.id}"


def _statements(found: "list[Statement]") -> Shown:
    return lines(found, [_line(each) for each in found], if_none="No statements.")


@owner_command(statements, "list")
@click.option("--kind", help=_KINDS)
@click.option("--as-of", help="What held at this time.  [default: now]")
def list_statements(owner: "OwnedMemory", **options: Any) -> Shown:
    """The statements that hold."""
    return _statements(owner.statements.list(**options))


@owner_command(statements)
@click.option("--as-of", help="What lay ahead at this time.  [default: now]")
def upcoming(owner: "OwnedMemory", **options: Any) -> Shown:
    """The plans and appointments that lie ahead, soonest first."""
    return _statements(owner.statements.upcoming(**options))


@owner_command(statements)
@click.option("--kind", help=_KINDS)
def history(owner: "OwnedMemory", **options: Any) -> Shown:
    """Those that have ended too, oldest first."""
    return _statements(owner.statements.history(**options))


@owner_command(statements)
@click.argument("text")
@click.option("--kind", default="personal", show_default=True, help=_KINDS)
@click.option("--topical/--always", default=None, help="For an instruction.  [default: by its words]")
@click.option("--project")
@click.option("--at", help="[default: now]")
def add(owner: "OwnedMemory", **options: Any) -> Shown:
    """Keep TEXT as the user's own words."""
    statement = owner.statements.add(**options)
    return Shown(statement, _line(statement))


@owner_command(statements)
@click.argument("id")
def retract(owner: "OwnedMemory", id: str) -> Shown:
    """A statement never held."""
    owner.statements.retract(id)
    return Shown({"retracted": id}, "Retracted.")


COMMANDS = [statements]
