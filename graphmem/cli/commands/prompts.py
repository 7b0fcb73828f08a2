"""`graphmem prompts`"""

from typing import TYPE_CHECKING, Any

import click

from graphmem.cli.options import JSON, DefaultGroup, store_command
from graphmem.cli.output import Shown, day, lines

if TYPE_CHECKING:
    from graphmem import GraphMemory, PromptVersion

prompts = DefaultGroup("prompts", help="Versioned prompts, the same for all users. Alone, it prints them.")


def _version(version: "PromptVersion") -> Shown:
    parts = {"system": version.system_prompt, "user": version.user_prompt}
    body = [f"{role}: {text}" for role, text in parts.items() if text]
    title = ", ".join([f"{version.name} v{version.version}", day(version.valid_from), *version.labels])
    return Shown(version, "\n".join([f"[{title}]", *body]))


def _versions(found: "list[PromptVersion]") -> Shown:
    return lines(found, [_version(version).text for version in found], if_none="No prompts.")


@store_command(prompts, "list")
def list_prompts(memory: "GraphMemory") -> Shown:
    """The current version of each."""
    return _versions(memory.prompts.list())


@store_command(prompts)
@click.argument("name")
@click.option("--as-of")
@click.option("--version", type=int)
@click.option("--label")
def get(memory: "GraphMemory", **options: Any) -> Shown:
    """One version: the live one, or as chosen."""
    return _version(memory.prompts.get(**options))


@store_command(prompts, "set")
@click.argument("name")
@click.option("--system-prompt")
@click.option("--user-prompt")
@click.option("--parameters", type=JSON, help="A list of names, or an object of default values.")
def set_prompt(memory: "GraphMemory", **options: Any) -> Shown:
    """Add a version. What is left out carries over."""
    return _version(memory.prompts.set(**options))


@store_command(prompts)
@click.argument("name")
@click.option(
    "--value", "values", type=(str, str), multiple=True, help="A parameter and its value. Repeatable."
)
@click.option("--version", type=int)
@click.option("--label")
def render(memory: "GraphMemory", values: tuple[tuple[str, str], ...], **options: Any) -> Shown:
    """The live version, or the one chosen, with its placeholders filled."""
    rendered = memory.prompts.get(**options).render(**dict(values))
    return Shown(rendered, "\n".join(f"{each['role']}: {each['content']}" for each in rendered.messages))


@store_command(prompts)
@click.argument("name")
@click.argument("label")
@click.argument("version", type=int, required=False)
def label(memory: "GraphMemory", **options: Any) -> Shown:
    """Move LABEL to VERSION, by default the newest. The one labelled production is live."""
    return _version(memory.prompts.label(**options))


@store_command(prompts)
@click.argument("name")
@click.argument("label")
def unlabel(memory: "GraphMemory", name: str, label: str) -> Shown:
    """Take LABEL off."""
    memory.prompts.unlabel(name, label)
    return Shown({"unlabelled": label}, "Removed.")


@store_command(prompts)
@click.argument("name")
def history(memory: "GraphMemory", name: str) -> Shown:
    """Every version, oldest first."""
    return _versions(memory.prompts.history(name))


@store_command(prompts)
@click.argument("name")
@click.argument("old", type=int, required=False)
@click.argument("new", type=int, required=False)
def diff(memory: "GraphMemory", **options: Any) -> Shown:
    """What changed between two versions, by default the last two."""
    changes = memory.prompts.diff(**options)
    return Shown(changes, changes or "No difference.")


@store_command(prompts)
@click.argument("name")
@click.argument("version", type=int)
def revert(memory: "GraphMemory", **options: Any) -> Shown:
    """Add a version that reads as VERSION did."""
    return _version(memory.prompts.revert(**options))


@store_command(prompts)
@click.argument("name")
@click.argument("answer")
@click.argument("feedback")
@click.option("--version", type=int, help="[default: the current one]")
@click.option("--question")
@click.option("--good/--bad", default=None)
@click.option("--user", "-u", help="Who gave it. It is erased with them.")
def feedback(memory: "GraphMemory", **options: Any) -> Shown:
    """Store FEEDBACK on an ANSWER that the prompt produced."""
    given = memory.prompts.feedback(**options)
    return Shown(given, f"Stored feedback on version {given.version}.  {given.id}")


@store_command(prompts)
@click.argument("name")
@click.option("--min-feedback", type=int, default=3, show_default=True)
@click.option("--dry-run", is_flag=True, help="Show the proposal without storing it.")
def optimize(memory: "GraphMemory", **options: Any) -> Shown:
    """Have the LLM write the next version from the feedback."""
    new = memory.prompts.optimize(**options)
    return _version(new) if new else Shown(None, "There is too little feedback on the current version.")


COMMANDS = [prompts]
