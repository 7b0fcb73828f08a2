"""`graphmem decisions`, `why` and `tasks`."""

from typing import TYPE_CHECKING, Any

import click

from graphmem.cli.options import DefaultGroup, owner_command
from graphmem.cli.output import Shown, day, lines

if TYPE_CHECKING:
    from graphmem import Decision, Task
    from graphmem.api.owned import OwnedMemory

decisions = DefaultGroup("decisions", help="What was decided, and why. Alone, it lists the decisions.")
tasks = DefaultGroup("tasks", help="Tasks, subtasks and dependencies. Alone, it lists them.")


def _decision_lines(decision: "Decision") -> str:
    title, *parts = decision.lines()
    notes = [day(decision.at), decision.space, decision.author, decision.standing]
    later = [f"Superseded by {decision.superseded_by}"] if decision.superseded_by else []
    earlier = [f"May replace: {each.text}  {each.id}" for each in decision.revisits]
    return "\n  ".join(
        [f"{title}  [{', '.join(filter(None, notes))}]  {decision.id}", *parts, *later, *earlier]
    )


def _decisions(found: "list[Decision]") -> Shown:
    return lines(found, [_decision_lines(decision) for decision in found], if_none="No decisions.")


@owner_command(decisions, "list")
@click.option("--project")
def list_decisions(owner: "OwnedMemory", project: str | None) -> Shown:
    """Every decision, oldest first."""
    return _decisions(owner.decisions.list(project))


@owner_command(decisions)
@click.argument("decision")
@click.option("--reasoning")
@click.option("--chosen-because")
@click.option("--constraint", "constraints", multiple=True, help="Repeatable.")
@click.option("--alternative", "alternatives", multiple=True, help="Repeatable.")
@click.option("--source", "sources", multiple=True, help="A message's or fact's id. Repeatable.")
@click.option("--supersedes", help="An earlier decision's id.")
@click.option("--task", help="A task's id.")
@click.option("--project")
@click.option("--session")
@click.option("--at", help="[default: now]")
def record(owner: "OwnedMemory", **options: Any) -> Shown:
    """Record a decision."""
    decision = owner.decisions.record(**options)
    return Shown(decision, _decision_lines(decision))


@owner_command(decisions)
@click.argument("id")
@click.argument("text")
@click.option("--success/--failure", default=None)
@click.option("--at", help="[default: now]")
def outcome(owner: "OwnedMemory", **options: Any) -> Shown:
    """Note how a decision turned out."""
    decision = owner.decisions.add_outcome(**options)
    return Shown(decision, _decision_lines(decision))


@owner_command(decisions)
@click.argument("id")
@click.argument("by")
def supersede(owner: "OwnedMemory", id: str, by: str) -> Shown:
    """The decision BY has replaced the decision ID."""
    decision = owner.decisions.supersede(id, by)
    return Shown(decision, _decision_lines(decision))


@owner_command(decisions)
@click.argument("id")
@click.option("--because")
@click.option("--at", help="[default: now]")
def revoke(owner: "OwnedMemory", **options: Any) -> Shown:
    """A decision no longer stands, and none replaces it."""
    decision = owner.decisions.revoke(**options)
    return Shown(decision, _decision_lines(decision))


@owner_command(decisions)
@click.argument("question")
@click.option("-k", "--k", type=int, default=3, show_default=True)
@click.option("--project")
@click.option("--as-of")
@click.option("--shared", multiple=True, help="Read this shared space too. Repeatable.")
def why(owner: "OwnedMemory", **options: Any) -> Shown:
    """The decisions that answer QUESTION."""
    return _decisions(owner.decisions.why(**options))


@owner_command(decisions)
@click.argument("situation")
@click.option("-k", "--k", type=int, default=3, show_default=True)
@click.option("--project")
@click.option("--shared", multiple=True, help="Read this shared space too. Repeatable.")
def similar(owner: "OwnedMemory", **options: Any) -> Shown:
    """Past decisions in a SITUATION like this, with their outcomes."""
    return _decisions(owner.decisions.similar(**options))


def _task_line(task: "Task") -> str:
    notes = [
        *([f"project {task.project}"] if task.project else []),
        *([f"part of {task.parent}"] if task.parent else []),
        *(f"after {other}" for other in task.depends_on),
    ]
    return f"[{'x' if task.done else ' '}] {task.title}  {task.id}" + (
        f"  ({', '.join(notes)})" if notes else ""
    )


def _task(task: "Task") -> Shown:
    return Shown(task, _task_line(task))


@owner_command(tasks, "list")
@click.option("--project")
def list_tasks(owner: "OwnedMemory", project: str | None) -> Shown:
    """Every task, oldest first."""
    found = owner.tasks.list(project)
    return lines(found, [_task_line(task) for task in found], if_none="No tasks.")


@owner_command(tasks)
@click.option("--project")
def ready(owner: "OwnedMemory", project: str | None) -> Shown:
    """The open tasks that wait for nothing."""
    found = owner.tasks.ready(project)
    return lines(found, [_task_line(task) for task in found], if_none="No task is ready.")


@owner_command(tasks)
@click.argument("title")
@click.option("--parent", help="A task's id.")
@click.option("--depends-on", multiple=True, help="A task's id. Repeatable.")
@click.option("--project")
def add(owner: "OwnedMemory", **options: Any) -> Shown:
    """Add a task."""
    return _task(owner.tasks.add(**options))


@owner_command(tasks)
@click.argument("id")
@click.argument("on", nargs=-1, required=True)
def depend(owner: "OwnedMemory", **options: Any) -> Shown:
    """Make the task ID wait for the tasks ON."""
    return _task(owner.tasks.depend(**options))


@owner_command(tasks)
@click.argument("id")
@click.option("--at", help="[default: now]")
def complete(owner: "OwnedMemory", **options: Any) -> Shown:
    """Mark a task as done."""
    return _task(owner.tasks.complete(**options))


@owner_command(tasks)
@click.argument("id")
def reopen(owner: "OwnedMemory", id: str) -> Shown:
    """Mark a task as open again."""
    return _task(owner.tasks.reopen(id))


COMMANDS = [decisions, why, tasks]
