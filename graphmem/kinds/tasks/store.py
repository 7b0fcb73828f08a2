"""Tasks, subtasks and dependencies."""

from collections.abc import Collection, Sequence

from graphmem.core.owners import Owner
from graphmem.db.database import Tx
from graphmem.db.values import fields
from graphmem.kinds.tasks.records import Task, refuse_cycles
from graphmem.registry import indexing
from graphmem.registry.indexing import IndexEntry
from graphmem.store import owners
from graphmem.store.owners import Locked


def load(tx: Tx, owner: Owner, ids: Collection[str]) -> list[Task]:
    return [
        Task(**fields(row)) for row in tx.column("tasks.find", ["by_id"], owner=owner.key, uids=list(ids))
    ]


def list_all(tx: Tx, owner: Owner) -> list[Task]:
    return [Task(**fields(row)) for row in tx.column("tasks.find", owner=owner.key)]


def add(locked: Locked, task: Task, entry: IndexEntry) -> None:
    if indexing.exists(locked, task.id):
        return
    # Nothing waits for a new task but its parent.
    if task.parent and task.depends_on:
        refuse_cycles([*list_all(locked.tx, locked.owner), task])
    owners.add_projects(locked, [task.project])
    holder = locked.owner.id_for("project", task.project) if task.project else locked.owner.uid
    node = locked.authored(
        "task", task.id, text=task.text, at=task.at, recorded_at=locked.now, project=task.project
    )
    indexing.attach(locked, holder, "HAS_TASK", "Task", [node])
    if task.parent:
        indexing.link(locked, task.parent, "HAS_SUBTASK", [task.id])
    indexing.link(locked, task.id, "DEPENDS_ON", task.depends_on)
    indexing.index(locked, entry)


def add_dependencies(locked: Locked, task: Task, others: Sequence[str]) -> Task:
    new = [uid for uid in others if uid not in task.depends_on]
    changed = task.model_copy(update={"depends_on": (*task.depends_on, *new)})
    refuse_cycles([*list_all(locked.tx, locked.owner), changed])
    indexing.link(locked, task.id, "DEPENDS_ON", new)
    return changed
