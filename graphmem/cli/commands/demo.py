"""`graphmem demo`"""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graphmem.cli.demo_story import STORIES, Story
from graphmem.cli.describe import fact_line

if TYPE_CHECKING:
    from graphmem import AddResult, UserMemory

_USER = "alice"


@click.command()
@click.option("--language", type=click.Choice(list(STORIES)), help="[default: en]")
@click.option("--path", type=Path, help="The demo's store.  [default: a folder in the cache]")
def demo(language: str | None, path: Path | None) -> None:
    """Tell a short story, on the real models, in a local store of its own."""
    from graphmem import GraphMemory
    from graphmem.local.folders import cache_dir

    language = language or click.get_current_context().find_root().params["language"] or "en"
    folder = path or cache_dir() / f"demo-{language}"
    click.echo(f"Opening a local store in {folder}")
    with GraphMemory(path=folder, language=language) as memory:
        alice = memory.user(_USER)
        _tell_the_move(alice, STORIES[language])
        _tell_the_project(alice, STORIES[language])
        _heading("3. Text for a prompt, within 200 tokens")
        click.echo(alice.context(STORIES[language].meeting, budget=200).text)
    _heading("Try it yourself")
    store = f"--path {shlex.quote(str(folder))}"
    click.echo(f"  graphmem recall {shlex.quote(STORIES[language].where)} --user {_USER} {store}")
    click.echo(f"  graphmem facts history --user {_USER} {store}")
    click.echo(f"  graphmem server stop {store}   # or it stops by itself in ten minutes")


def _heading(text: str) -> None:
    click.secho(f"\n{text}", bold=True)


def _add(user: "UserMemory", texts: tuple[str, ...], session: str, **options: Any) -> "AddResult":
    # With ids, a second run of the demo stores nothing twice.
    turns = [{"id": str(number), "content": text} for number, text in enumerate(texts)]
    return user.add(turns, session=session, **options)


def _tell_the_move(user: "UserMemory", story: Story) -> None:
    _heading("1. What is true now, and what was true then")
    for text, session, at in (
        (story.first_home, "january", "2025-01-10"),
        (story.move, "june", "2025-06-02"),
    ):
        _add(user, (text,), session, at=at)
        click.echo(f"  {at}  {text}")
    for label, as_of in (("Now", None), ("As of March 2025", "2025-03-01")):
        homes = user.facts.list(predicate="lives_in", as_of=as_of)
        click.echo(f"  {label}: {'; '.join(fact_line(fact, with_id=False) for fact in homes)}")


def _tell_the_project(user: "UserMemory", story: Story) -> None:
    _heading(f"2. Three remarks about a project, then {len(story.chatter)} about other things")
    _add(user, story.project, "project", at="2025-07-01")
    _add(user, story.chatter, "chatter", at="2025-08-01")
    click.echo("\n".join(f"  2025-07-01  {text}" for text in story.project))
    click.echo(f"\n  {story.stack}")
    for rank, hit in enumerate(user.recall(story.stack, k=5), 1):
        click.echo(
            f"  {rank}. {hit.text}  ({hit.kind}, {hit.score:.1f}, by {' → '.join(s.via for s in hit.path)})"
        )


COMMANDS = [demo]
