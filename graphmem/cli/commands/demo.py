"""`graphmem demo`"""

import shlex
from pathlib import Path

import click

from graphmem.demo.story import STORIES, USER


@click.command()
@click.option("--language", type=click.Choice(list(STORIES)), help="[default: en]")
@click.option("--path", type=Path, help="The demo's store.  [default: a folder in the cache]")
def demo(language: str | None, path: Path | None) -> None:
    """Tell a short story, on the real models, in a local store of its own."""
    from graphmem import GraphMemory
    from graphmem.demo.prefetching import fetching_models
    from graphmem.demo.telling import tell
    from graphmem.local.folders import cache_dir

    language = language or click.get_current_context().find_root().params["language"] or "en"
    folder, story = path or cache_dir() / f"demo-{language}", STORIES[language]
    click.echo(f"Opening a local store in {folder}")
    with fetching_models(language), GraphMemory(path=folder, language=language) as memory:
        tell(memory, story, _say)
    _say("\nTry it yourself")
    store = f"--path {shlex.quote(str(folder))}"
    for words in (
        ["recall", story.where],
        ["facts", "history"],
        ["queries", "run", "fact_sources", f"fact={story.home}"],
        ["queries", "run", "entity_path", f"from={story.home}", f"to={story.relatives_employer}"],
        ["console"],
    ):
        click.echo(f"  graphmem {shlex.join(words)} --user {USER} {store}")
    click.echo(f"  graphmem server stop {store}   # or it stops by itself in ten minutes")


def _say(text: str) -> None:
    click.secho(text, bold=text[:1] == "\n" and text[1] != " ")


COMMANDS = [demo]
