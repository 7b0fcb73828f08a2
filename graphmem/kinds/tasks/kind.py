"""Tasks, and the projects that hold them."""

from graphmem.core.times import day
from graphmem.kinds.tasks import store
from graphmem.registry import indexing
from graphmem.registry.kind import Drawn, Indexed, Kind, Shown

TASK = Kind(
    "task",
    ("Task",),
    load=store.load,
    forget=indexing.forget_alone,
    indexed=Indexed(names=lambda task: [task.text]),
    shown=Shown(
        "Tasks", lambda t: [f"{day(t.at)} task", f"done {day(t.completed_at)}" if t.done else "open"]
    ),
    drawn=Drawn(group="task", closed_as="done"),
)
PROJECT = Kind("project", ("Project",), drawn=Drawn(group="task"))
