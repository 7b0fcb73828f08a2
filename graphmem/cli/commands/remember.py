"""`graphmem add`, `recall`, `context`, and the commands on stored messages."""

import json
from collections.abc import Callable
from typing import IO, TYPE_CHECKING, Any

import click

from graphmem.cli.describe import fact_line, hit_lines
from graphmem.cli.options import JSON, owner_command, store_command
from graphmem.cli.output import Shown, cell, day, lines

if TYPE_CHECKING:
    from graphmem import GraphMemory
    from graphmem.api.owned import OwnedMemory

_RECALL_OPTIONS = (
    click.option("--as-of", help="What was true at this time."),
    click.option("--known-at", help="Only what had been learned by this time."),
    click.option("--since", help="Only what was said from this time on."),
    click.option("--until", help="Only what was said before this time."),
    click.option(
        "--kind", "kinds", multiple=True, help="Only this kind, such as message or fact. Repeatable."
    ),
    click.option("--in-session", help="Only this session."),
    click.option("--project", help="Only this project."),
    click.option("--shared", multiple=True, help="Read this shared space too. Repeatable."),
    click.option("--filter", type=JSON, help='Over metadata, such as \'{"weight": {"$gt": 30}}\'.'),
    click.option("--hops", type=int, help="How far traversal goes; 0 is search alone.  [default: 2]"),
    click.option(
        "--channel", "channels", multiple=True, help="Only this index: vector or keywords.  [default: both]"
    ),
    click.option("--rerank", is_flag=True, help="Have a cross-encoder read the best candidates. Slower."),
    click.option("--min-relevance", type=float, help="From 0 to 1.  [default: 0 for recall, else 0.3]"),
)


def recall_options(function: Callable[..., Any]) -> Callable[..., Any]:
    for option in reversed(_RECALL_OPTIONS):
        function = option(function)
    return function


def given_options(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value not in (None, ())}


@owner_command()
@click.argument("texts", nargs=-1)
@click.option("--messages", "file", type=click.File("rb"), help="A JSON file of OpenAI-style messages, or -.")
@click.option("--role", default="user", show_default=True, help="Who said TEXTS.")
@click.option("--session", help="The chat that they belong to. Without it they are notes.")
@click.option("--project")
@click.option("--at", help="When they were said.  [default: now]")
@click.option("--metadata", type=JSON)
def add(
    owner: "OwnedMemory", texts: tuple[str, ...], file: IO[bytes] | None, role: str, **options: Any
) -> Shown:
    """Remember each of TEXTS as a message."""
    if not texts and not file:
        raise click.UsageError("There is nothing to add. Give a text, or --messages.")
    messages = [*(_messages_in(file) if file else []), *({"role": role, "content": text} for text in texts)]
    result = owner.add(messages, **given_options(options))
    report = [f"Stored {len(result.messages)} message{'' if len(result.messages) == 1 else 's'}."]
    report += [f"  + {fact_line(fact)}" for fact in result.facts]
    report += [f"  - {fact_line(fact)}" for fact in result.closed]
    report += [f"  x {fact.text}  [retracted]" for fact in result.retracted]
    if result.to_forget:
        report.append(f"Hidden from recall. `graphmem forget` erases each: {' '.join(result.to_forget)}")
    return Shown(result, "\n".join(report))


def _messages_in(file: IO[bytes]) -> list[Any]:
    try:
        loaded = json.load(file)
    except (ValueError, RecursionError) as error:
        raise click.UsageError(f"--messages is not JSON: {error}.") from None
    return loaded if isinstance(loaded, list) else [loaded]


@owner_command()
@click.argument("query")
@click.option("-k", "--k", type=int, default=10, show_default=True, help="How many hits.")
@recall_options
def recall(owner: "OwnedMemory", query: str, **options: Any) -> Shown:
    """Find the memories that answer QUERY."""
    hits = owner.recall(query, **given_options(options))
    return lines(
        hits, [hit_lines(rank, hit) for rank, hit in enumerate(hits, 1)], if_none="No memories found."
    )


@owner_command()
@click.argument("query")
@click.option("--budget", type=int, default=2000, show_default=True, help="In tokens.")
@click.option("--current-session", help="The chat that is in the prompt already.")
@click.option(
    "--previous-turn", "previous_turns", multiple=True, help="What a follow-up follows. Repeatable."
)
@recall_options
def context(owner: "OwnedMemory", query: str, **options: Any) -> Shown:
    """Print text for a prompt about QUERY."""
    packed = owner.context(query, **given_options(options))
    if not packed.text:
        click.echo("Nothing that is known is relevant to this.", err=True)
    return Shown(packed, packed.text)


@owner_command()
@click.argument("id")
def get(owner: "OwnedMemory", id: str) -> object:
    """Print the record with this ID."""
    return owner.get(id)


@owner_command()
@click.argument("id")
def forget(owner: "OwnedMemory", id: str) -> Shown:
    """Delete a memory and all that was derived from it."""
    gone = owner.forget(id)
    return Shown(
        gone,
        f"Forgot {len(gone.messages)} messages, {len(gone.facts)} facts and {len(gone.others)} others.",
    )


@store_command()
def users(memory: "GraphMemory") -> Shown:
    """List the users."""
    ids = memory.users()
    return lines(ids, ids, if_none="No users yet.")


@owner_command()
@click.argument("session", required=False)
def sessions(owner: "OwnedMemory", session: str | None) -> Shown:
    """List the sessions, or the messages of SESSION."""
    if session:
        turns = owner.session(session).messages()
        return lines(
            turns, [f"{day(m.at)} {m.name or m.role}: {m.text}" for m in turns], if_none="No messages."
        )
    found = owner.sessions()
    described = [
        f"{s.name}  {day(s.started_at)} → {day(s.last_at)}  {s.message_count} messages" for s in found
    ]
    return lines(found, described, if_none="No sessions.")


@owner_command()
@click.argument("session")
@click.option("--budget", type=int, default=2000, show_default=True, help="In tokens.")
def window(owner: "OwnedMemory", session: str, budget: int) -> Shown:
    """Print SESSION as model input: a summary of its older turns, then the newest."""
    found = owner.session(session).window(budget)
    described = [f"{each['role']}: {cell(each['content'] or each.get('tool_calls', ''))}" for each in found]
    return lines(found, described, if_none="No messages.")


@owner_command()
@click.argument("session")
def summary(owner: "OwnedMemory", session: str) -> Shown:
    """Print the summary of SESSION, brought up to date."""
    found = owner.session(session).summary()
    return Shown(found, (found and found.text) or "Nothing to summarize.")


@owner_command()
@click.argument("id")
def reinstate(owner: "OwnedMemory", id: str) -> Shown:
    """Undo what the message ID took back: a correction, or a request to forget."""
    owner.reinstate(id)
    return Shown({"reinstated": id}, "Reinstated.")


COMMANDS = [reinstate, add, recall, context, get, forget, users, sessions, window, summary]
