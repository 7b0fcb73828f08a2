"""Tasks, and the order in which they can be done."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from graphlib import CycleError, TopologicalSorter
from itertools import groupby

from pydantic import computed_field

from graphmem.core.errors import InvalidInput
from graphmem.core.records import Record


class Task(Record):
    text: str
    at: datetime
    project: str | None = None
    parent: str | None = None
    depends_on: tuple[str, ...] = ()
    completed_at: datetime | None = None
    author: str | None = None
    """In a shared space, who wrote it."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def title(self) -> str:
        return self.text

    @computed_field  # type: ignore[prop-decorator]
    @property
    def done(self) -> bool:
        return self.completed_at is not None


def ready(tasks: Sequence[Task]) -> list[Task]:
    """The open tasks that wait for nothing: no open subtask, and no open dependency, own or inherited."""
    by_id = {task.id: task for task in tasks}
    still_open = {task.id for task in tasks if not task.done}
    with_open_subtasks = {task.parent for task in tasks if not task.done}

    def is_blocked(task: Task | None) -> bool:
        while task and still_open.isdisjoint(task.depends_on):
            task = by_id.get(task.parent or "")
        return task is not None

    return [t for t in tasks if not t.done and t.id not in with_open_subtasks and not is_blocked(t)]


def refuse_cycles(tasks: Iterable[Task]) -> None:
    """A task starts after its parent does and its dependencies end, and ends after its subtasks."""
    order: TopologicalSorter[tuple[str, str]] = TopologicalSorter()
    titles = {}
    for task in tasks:
        titles[task.id] = task.text
        order.add((task.id, "start"), *((other, "end") for other in task.depends_on))
        order.add((task.id, "end"), (task.id, "start"))
        if task.parent:
            order.add((task.id, "start"), (task.parent, "start"))
            order.add((task.parent, "end"), (task.id, "end"))
    try:
        order.prepare()
    except CycleError as error:
        ring = " → ".join(f"{titles[uid]!r:.40}" for uid, _ in groupby(uid for uid, _ in error.args[1]))
        raise InvalidInput(
            f"That would make a cycle, in which no task can be done: {ring:.400}. Leave a dependency out."
        ) from None
