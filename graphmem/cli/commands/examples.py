"""`graphmem examples`"""

from typing import TYPE_CHECKING, Any

import click

from graphmem.cli.options import DefaultGroup, store_command
from graphmem.cli.output import Shown, lines

if TYPE_CHECKING:
    from graphmem import Example, GraphMemory
    from graphmem.kinds.examples.api import Examples

examples = DefaultGroup("examples", help="Questions with their Cypher. Alone, it lists them.")
_whose = click.option(
    "--user", "-u", envvar="GRAPHMEM_USER", default="default", show_default=True, help="Whose examples."
)
_curated = click.option("--curated", is_flag=True, help="Those for everyone, and not the user's.")


def _group(memory: "GraphMemory", user: str, curated: bool) -> "Examples":
    return memory.examples if curated else memory.user(user).examples


def _example(example: "Example") -> Shown:
    state = {True: "good", False: "bad", None: "waiting"}[example.good]
    state += f", never offered: {example.problem}" if example.problem else ""
    return Shown(example, f"[{state}]  {example.id}\n{example.text}")


@store_command(examples, "list")
@click.option("--namespace")
@click.option("--waiting", is_flag=True, help="Only those with no feedback.")
@_whose
@_curated
def list_examples(memory: "GraphMemory", user: str, curated: bool, **options: Any) -> Shown:
    """Every pair, oldest first."""
    found = _group(memory, user, curated).list(**options)
    return lines(found, [_example(example).text for example in found], if_none="No examples.")


@store_command(examples)
@click.argument("question")
@click.argument("cypher")
@click.option("--namespace")
@click.option("--good/--bad", default=None, help="[default: it waits for feedback]")
@_whose
@_curated
def add(memory: "GraphMemory", user: str, curated: bool, **options: Any) -> Shown:
    """Store a pair."""
    return _example(_group(memory, user, curated).add(**options))


@store_command(examples)
@click.argument("id")
@click.option("--good/--bad", default=None, required=True)
@click.option("--corrected", help="With --bad: the right query, which replaces the pair's.")
@_whose
@_curated
def feedback(memory: "GraphMemory", user: str, curated: bool, **options: Any) -> Shown:
    """Approve or withdraw a pair."""
    return _example(_group(memory, user, curated).feedback(**options))


@store_command(examples)
@click.argument("question")
@click.option("-k", "--k", type=int, default=3, show_default=True)
@click.option("--namespace")
@_whose
@_curated
def similar(memory: "GraphMemory", user: str, curated: bool, **options: Any) -> Shown:
    """The approved pairs nearest to QUESTION, as a few-shot block."""
    found = _group(memory, user, curated).similar(**options)
    return Shown(found, found.text or "No approved examples.")


@store_command(examples)
@click.argument("id")
@_whose
@_curated
def delete(memory: "GraphMemory", user: str, curated: bool, id: str) -> Shown:
    """Delete a pair."""
    _group(memory, user, curated).delete(id)
    return Shown({"deleted": id}, "Deleted.")


COMMANDS = [examples]
