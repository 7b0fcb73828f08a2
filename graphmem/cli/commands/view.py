"""`graphmem view`"""

import sys
import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graphmem.cli.commands.remember import given_options, recall_options
from graphmem.cli.options import USER, store_command
from graphmem.cli.output import Shown

if TYPE_CHECKING:
    from graphmem import GraphMemory


@store_command()
@click.argument("query", required=False)
@click.option("--output", "-o", type=Path, default="graphmem-view.html", show_default=True)
@click.option("--open/--no-open", "opens", default=None, help="Open a browser.  [default: from a terminal]")
@click.option("--space", help="Draw this shared space, and not a user's memory.")
@click.option("--around", help="Draw only what is connected to this entity's name, or record's id.")
@click.option("--limit", type=int, help="The most nodes to draw.  [default: 200]")
@click.option(
    "--searchable",
    type=int,
    help="The most undrawn records that search covers.  [default: 10000; 0 with --around]",
)
@click.option("-k", "--k", type=int, help="How many hits of QUERY.  [default: 5]")
@recall_options
def view(
    memory: "GraphMemory", user: str, space: str | None, output: Path, opens: bool | None, **options: Any
) -> Shown:
    """Draw a memory as one HTML file that works offline. QUERY's recall is lit up."""
    drawn = (memory.user(user) if space is None else memory.shared(space)).view(**given_options(options))
    if not drawn.shown and not drawn.left_out and not options["shared"]:
        option, name, known = (
            ("user", user, memory.users()) if space is None else ("space", space, memory.spaces())
        )
        others = ", ".join([each for each in known if each != name][:5])
        fix = f"Pass --{option} with one of: {others}." if others else "Add something first."
        raise click.ClickException(f"The {option} {name!r} has nothing to draw. {fix}")
    path = drawn.save(output)
    if sys.stdout.isatty() if opens is None else opens:
        webbrowser.open(path.as_uri())
    left_out = ", ".join(f"{kind} {number:,}" for kind, number in drawn.left_out.items())
    text = f"Wrote {path}: {sum(drawn.shown.values())} nodes." + (
        f" Left out: {left_out}." if left_out else ""
    )
    return Shown({"path": path, "shown": drawn.shown, "left_out": drawn.left_out}, text)


view.params.insert(0, USER)
COMMANDS = [view]
