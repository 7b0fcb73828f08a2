"""`graphmem demo`"""

import shlex
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Any

import click

from graphmem.cli.demo_story import STORIES, Choice, Story
from graphmem.cli.describe import fact_line

if TYPE_CHECKING:
    from graphmem import AddResult, GraphMemory, UserMemory

_USER = "alice"
_PROMPT = "shop_assistant"


@click.command()
@click.option("--language", type=click.Choice(list(STORIES)), help="[default: en]")
@click.option("--path", type=Path, help="The demo's store.  [default: a folder in the cache]")
def demo(language: str | None, path: Path | None) -> None:
    """Tell a short story, on the real models, in a local store of its own."""
    from graphmem import GraphMemory
    from graphmem.local.folders import cache_dir

    language = language or click.get_current_context().find_root().params["language"] or "en"
    folder, story = path or cache_dir() / f"demo-{language}", STORIES[language]
    click.echo(f"Opening a local store in {folder}")
    with GraphMemory(path=folder, language=language) as memory:
        tell(memory, story)
    _heading("Try it yourself")
    store = f"--path {shlex.quote(str(folder))}"
    for words in (
        ["recall", story.where],
        ["facts", "history"],
        ["queries", "run", "fact_sources", f"fact={story.home}"],
        ["queries", "run", "entity_path", f"from={story.home}", f"to={story.relatives_employer}"],
        ["console"],
    ):
        click.echo(f"  graphmem {shlex.join(words)} --user {_USER} {store}")
    click.echo(f"  graphmem server stop {store}   # or it stops by itself in ten minutes")


def tell(memory: "GraphMemory", story: Story) -> None:
    """Leaves something for each ready-made query to show. Told again, it stores nothing twice."""
    alice = memory.user(_USER)
    _tell_the_move(alice, story)
    _tell_the_project(alice, story)
    _tell_the_prompt_context(alice, story)
    _tell_the_decision(alice, story.choice)
    _heading("5. What else an agent keeps")
    _tell_the_tool_calls(alice)
    _tell_the_prompt(memory, story)
    _tell_the_errands(alice, story)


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
        (story.relative, "april", "2025-04-20"),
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


def _tell_the_prompt_context(user: "UserMemory", story: Story) -> None:
    _heading("3. Text for a prompt: what helps this turn, and nothing else")
    _add(user, (story.instruction, story.preference), "march", at="2025-03-05")
    for kept in (*user.statements.list("instruction"), *user.statements.list("preference")):
        click.echo(f"  {kept.at.date()}  {kept.text}  ({kept.kind})")
    for question in (story.request, story.unrelated):
        context = user.context(question, budget=500)
        click.echo(f"\n  {question}  (recalled: {len(context.hits) or 'nothing'}; {context.tokens} tokens)")
        click.echo(indent(context.text, "    "))


def _tell_the_decision(user: "UserMemory", choice: Choice) -> None:
    _heading("4. A decision, and why it was made")
    _add(user, (choice.remark,), "payments", at="2025-09-01")
    decision = next((each for each in user.decisions.list() if each.text == choice.decision), None)
    decision = decision or user.decisions.record(
        choice.decision,
        chosen_because=choice.because,
        constraints=choice.constraint,
        alternatives=choice.rejected,
        at="2025-09-01",
        session="payments",
        sources="0",
    )
    if not decision.outcomes:
        user.decisions.add_outcome(decision, choice.outcome, success=True, at="2025-09-15")
    click.echo(f"  {choice.why}")
    click.echo("\n".join(f"    {line}" for line in user.decisions.why(choice.why)[0].lines()))


def _tell_the_tool_calls(user: "UserMemory") -> None:
    calls = [("USD", 1390), ("EUR", 1620), ("USD", 1390), ("USD", 1402)]
    user.tool_calls.record_many(
        {
            "tool": "exchange_rate",
            "args": {"currency": currency},
            "result": {"won": won},
            "call_id": str(day),
            "at": f"2025-09-{day}",
        }
        for day, (currency, won) in enumerate(calls, 10)
    )
    if newest := user.tool_calls.lookup("exchange_rate", {"currency": "USD"}):
        click.echo(f"  {len(calls)} tool calls. The newest exchange_rate for USD gave {newest.result}")


def _tell_the_prompt(memory: "GraphMemory", story: Story) -> None:
    prompts, (first, second) = memory.prompts, story.system_prompts
    if _PROMPT not in [prompt.name for prompt in prompts.list()]:
        prompts.set(_PROMPT, system_prompt=first)
        prompts.feedback(_PROMPT, story.answer, story.feedback, good=False, user=_USER)
    current = prompts.set(_PROMPT, system_prompt=second)
    click.echo(f"  Version {current.version} of a prompt, after feedback: {current.system_prompt}")


def _tell_the_errands(user: "UserMemory", story: Story) -> None:
    for text, retention in zip(story.errands, ("session", "task"), strict=True):
        _add(user, (text,), f"{retention} errand", at="2025-10-01", retention=retention)
        click.echo(f"  A message that will expire ({retention}): {text}")


COMMANDS = [demo]
