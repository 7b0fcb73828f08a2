"""`graphmem decisions`, `why` and `tasks`."""

from typing import TYPE_CHECKING, Any

import click

from graphmem.cli.options import DefaultGroup, user_command
from graphmem.cli.output import Shown, day, lines

if TYPE_CHECKING:
    from graphmem import Decision, Task, UserMemory

decisions = DefaultGroup("decisions", help="What was decided, and why. Alone, it lists the decisions.")
tasks = DefaultGroup("tasks", help="Tasks, subtasks and dependencies. Alone, it lists them.")


def _decision_lines(decision: "Decision") -> str:
    title, *parts = decision.lines()
    later = [f"Superseded by {decision.superseded_by}"] if decision.superseded_by else []
    return "\n  ".join([f"{title}  [{day(decision.at)}]  {decision.id}", *parts, *later])


def _decisions(found: "list[Decision]") -> Shown:
    return lines(found, [_decision_lines(decision) for decision in found], if_none="No decisions.")


@user_command(decisions, "list")
@click.option("--project")
def list_decisions(user: "UserMemory", project: str | None) -> Shown:
    """Every decision, oldest first."""
    return _decisions(user.decisions.list(project))


@user_command(decisions)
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
def record(user: "UserMemory", **options: Any) -> Shown:
    """Record a decision."""
    decision = user.decisions.record(**options)
    return Shown(decision, _decision_lines(decision))


@user_command(decisions)
@click.argument("id")
@click.argument("text")
@click.option("--success/--failure", default=None)
@click.option("--at", help="[default: now]")
def outcome(user: "UserMemory", **options: Any) -> Shown:
    """Note how a decision turned out."""
    decision = user.decisions.add_outcome(**options)
    return Shown(decision, _decision_lines(decision))


@user_command(decisions)
@click.argument("question")
@click.option("-k", "--k", type=int, default=3, show_default=True)
@click.option("--project")
@click.option("--as-of")
def why(user: "UserMemory", **options: Any) -> Shown:
    """The decisions that answer QUESTION."""
    return _decisions(user.decisions.why(**options))


@user_command(decisions)
@click.argument("situation")
@click.option("-k", "--k", type=int, default=3, show_default=True)
@click.option("--project")
def similar(user: "UserMemory", **options: Any) -> Shown:
    """Past decisions in a SITUATION like this, with their outcomes."""
    return _decisions(user.decisions.similar(**options))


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


@user_command(tasks, "list")
@click.option("--project")
def list_tasks(user: "UserMemory", project: str | None) -> Shown:
    """Every task, oldest first."""
    found = user.tasks.list(project)
    return lines(found, [_task_line(task) for task in found], if_none="No tasks.")


@user_command(tasks)
@click.option("--project")
def ready(user: "UserMemory", project: str | None) -> Shown:
    """The open tasks that wait for nothing."""
    found = user.tasks.ready(project)
    return lines(found, [_task_line(task) for task in found], if_none="No task is ready.")


@user_command(tasks)
@click.argument("title")
@click.option("--parent", help="A task's id.")
@click.option("--depends-on", multiple=True, help="A task's id. Repeatable.")
@click.option("--project")
def add(user: "UserMemory", **options: Any) -> Shown:
    """Add a task."""
    return _task(user.tasks.add(**options))


@user_command(tasks)
@click.argument("id")
@click.argument("on", nargs=-1, required=True)
def depend(user: "UserMemory", **options: Any) -> Shown:
    """Make the task ID wait for the tasks ON."""
    return _task(user.tasks.depend(**options))


@user_command(tasks)
@click.argument("id")
@click.option("--at", help="[default: now]")
def complete(user: "UserMemory", **options: Any) -> Shown:
    """Mark a task as done."""
    return _task(user.tasks.complete(**options))


@user_command(tasks)
@click.argument("id")
def reopen(user: "UserMemory", id: str) -> Shown:
    """Mark a task as open again."""
    return _task(user.tasks.reopen(id))


COMMANDS = [decisions, why, tasks]
