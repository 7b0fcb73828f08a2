"""Storing the story, and saying what memory makes of it."""

from collections.abc import Callable
from textwrap import indent
from typing import Any

from graphmem.api.memory import GraphMemory
from graphmem.api.user import UserMemory
from graphmem.core.times import day
from graphmem.demo.story import USER, Choice, Story
from graphmem.knowledge.records import Fact
from graphmem.knowledge.results import AddResult

Say = Callable[[str], object]
_PROMPT = "shop_assistant"


def tell(memory: GraphMemory, story: Story, say: Say = print) -> None:
    """Leaves something for each ready-made query to show. Told again, it stores nothing twice."""
    alice = memory.user(USER)
    _tell_the_move(alice, story, say)
    _tell_the_project(alice, story, say)
    _tell_the_prompt_context(alice, story, say)
    _tell_the_decision(alice, story.choice, say)
    say("\n5. What else an agent keeps")
    _tell_the_tool_calls(alice, say)
    _tell_the_prompt(memory, story, say)
    _tell_the_errands(alice, story, say)


def _add(user: UserMemory, texts: tuple[str, ...], session: str, **options: Any) -> AddResult:
    # With ids, a second run of the demo stores nothing twice.
    turns = [{"id": str(number), "content": text} for number, text in enumerate(texts)]
    return user.add(turns, session=session, **options)


def _tell_the_move(user: UserMemory, story: Story, say: Say) -> None:
    say("\n1. What is true now, and what was true then")
    for text, session, at in (
        (story.first_home, "january", "2025-01-10"),
        (story.relative, "april", "2025-04-20"),
        (story.move, "june", "2025-06-02"),
    ):
        _add(user, (text,), session, at=at)
        say(f"  {at}  {text}")
    for label, as_of in (("Now", None), ("As of March 2025", "2025-03-01")):
        homes = user.facts.list(predicate="lives_in", as_of=as_of)
        say(f"  {label}: {'; '.join(f'{fact.text}  [{_span(fact)}]' for fact in homes)}")


def _tell_the_project(user: UserMemory, story: Story, say: Say) -> None:
    say(f"\n2. Three remarks about a project, then {len(story.chatter)} about other things")
    _add(user, story.project, "project", at="2025-07-01")
    _add(user, story.chatter, "chatter", at="2025-08-01")
    say("\n".join(f"  2025-07-01  {text}" for text in story.project))
    say(f"\n  {story.stack}")
    for rank, hit in enumerate(user.recall(story.stack, k=5), 1):
        say(f"  {rank}. {hit.text}  ({hit.kind}, {hit.score:.1f}, by {' → '.join(s.via for s in hit.path)})")


def _tell_the_prompt_context(user: UserMemory, story: Story, say: Say) -> None:
    say("\n3. Text for a prompt: what helps this turn, and nothing else")
    _add(user, (story.instruction, story.preference), "march", at="2025-03-05")
    for kept in (*user.statements.list("instruction"), *user.statements.list("preference")):
        say(f"  {kept.at.date()}  {kept.text}  ({kept.kind})")
    for question in (story.request, story.unrelated):
        context = user.context(question, budget=500)
        say(f"\n  {question}  (recalled: {len(context.hits) or 'nothing'}; {context.tokens} tokens)")
        say(indent(context.text, "    "))


def _tell_the_decision(user: UserMemory, choice: Choice, say: Say) -> None:
    say("\n4. A decision, and why it was made")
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
    say(f"  {choice.why}")
    say("\n".join(f"    {line}" for line in user.decisions.why(choice.why)[0].lines()))


def _tell_the_tool_calls(user: UserMemory, say: Say) -> None:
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
        say(f"  {len(calls)} tool calls. The newest exchange_rate for USD gave {newest.result}")


def _tell_the_prompt(memory: GraphMemory, story: Story, say: Say) -> None:
    prompts, (first, second) = memory.prompts, story.system_prompts
    if _PROMPT not in [prompt.name for prompt in prompts.list()]:
        prompts.set(_PROMPT, system_prompt=first)
        prompts.feedback(_PROMPT, story.answer, story.feedback, good=False, user=USER)
    current = prompts.set(_PROMPT, system_prompt=second)
    say(f"  Version {current.version} of a prompt, after feedback: {current.system_prompt}")


def _tell_the_errands(user: UserMemory, story: Story, say: Say) -> None:
    for text, retention in zip(story.errands, ("session", "task"), strict=True):
        _add(user, (text,), f"{retention} errand", at="2025-10-01", retention=retention)
        say(f"  A message that will expire ({retention}): {text}")


def _span(fact: Fact) -> str:
    return f"{day(fact.valid_from or fact.at)} → {day(fact.valid_to) if fact.valid_to else 'now'}"
