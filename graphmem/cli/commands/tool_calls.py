"""`graphmem tool-calls`"""

from typing import TYPE_CHECKING, Any

import click

from graphmem.cli.options import DefaultGroup, owner_command
from graphmem.cli.output import Shown, cell, lines, table

if TYPE_CHECKING:
    from graphmem import ToolCall
    from graphmem.api.owned import OwnedMemory

tool_calls = DefaultGroup("tool-calls", help="The ledger of tool calls. Alone, it lists the newest.")


def _call_line(call: "ToolCall") -> str:
    return f"{call.at.isoformat(timespec='seconds')}  {call.text}  {call.id}"


@owner_command(tool_calls)
@click.option("--tool")
@click.option("--args", help="As JSON.")
@click.option("--project")
@click.option("--session")
@click.option("--since")
@click.option("--limit", type=int, default=50, show_default=True)
def history(owner: "OwnedMemory", **options: Any) -> Shown:
    """The newest calls, oldest first."""
    found = owner.tool_calls.history(**options)
    return lines(found, [_call_line(call) for call in found], if_none="No tool calls.")


@owner_command(tool_calls)
@click.argument("tool")
@click.argument("args")
@click.argument("result", required=False)
@click.option("--error", help="Why the call failed.")
@click.option("--call-id")
@click.option("--project")
@click.option("--session")
@click.option("--at", help="[default: now]")
def record(owner: "OwnedMemory", **options: Any) -> Shown:
    """Record a call. ARGS is JSON, and RESULT is text."""
    call = owner.tool_calls.record(**options)
    return Shown(call, _call_line(call))


@owner_command(tool_calls)
@click.argument("tool")
@click.argument("args")
@click.option("--max-age", type=float, help="In seconds.")
@click.option("--project")
def lookup(owner: "OwnedMemory", **options: Any) -> Shown:
    """Print the newest successful result of exactly this call."""
    call = owner.tool_calls.lookup(**options)
    return Shown(call, cell(call.result) if call else "No such call has succeeded.")


@owner_command(tool_calls)
@click.option("--tool")
@click.option("--project")
def conflicts(owner: "OwnedMemory", **options: Any) -> Shown:
    """The calls that gave different results for the same arguments."""
    found = owner.tool_calls.conflicts(**options)
    described = ["\n  ".join([f"{each.tool}:", *map(_call_line, each.calls)]) for each in found]
    return lines(found, described, if_none="No conflicts.")


@owner_command(tool_calls)
@click.option("--project")
def stats(owner: "OwnedMemory", project: str | None) -> Shown:
    """Calls, errors, repeats and conflicts for each tool."""
    counts = owner.tool_calls.stats(project=project)
    rows = [{"tool": tool, **dict(each)} for tool, each in counts.by_tool.items()]
    return Shown(counts, table(rows) if rows else "No tool calls.")


COMMANDS = [tool_calls]
