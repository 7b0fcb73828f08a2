"""`user.tasks`"""

from collections.abc import Iterable
from datetime import UTC, datetime

from graphmem.core.ids import record_id
from graphmem.core.records import Results
from graphmem.core.times import Time
from graphmem.db.database import Tx
from graphmem.kinds.tasks import store
from graphmem.kinds.tasks.records import Task, ready
from graphmem.registry import lookup
from graphmem.registry.groups import Group
from graphmem.registry.indexing import entry_for
from graphmem.store import nodes
from graphmem.store.checks import page
from graphmem.store.owners import Locked


class Tasks(Group):
    """Projects' tasks, with subtasks and dependencies. What would make a cycle is refused."""

    def add(
        self,
        title: str,
        parent: str | Task | None = None,
        depends_on: str | Task | Iterable[str | Task] | None = None,
        project: str | None = None,
    ) -> Task:
        """A subtask is in its parent's project unless it names another."""
        title = self._checks.filled(title, "title").strip()
        above = None if parent is None else self.get(parent)
        task = Task(
            id=record_id(),
            text=title,
            at=self._backend.now().astimezone(UTC),
            project=self._checks.optional_name(project, "project") or (above.project if above else None),
            author=self._owner.author,
            parent=above.id if above else None,
            depends_on=tuple(self._checks.ids(depends_on, "depends_on")),
        )
        entry = entry_for(self._services, "task", task)

        def write(locked: Locked) -> Task:
            for uid in filter(None, (task.parent, *task.depends_on)):
                self._get(locked.tx, uid)
            store.add(locked, task, entry)
            return task

        return self._write(write)

    def depend(self, id: str | Task, on: str | Task | Iterable[str | Task]) -> Task:
        """Makes a task wait for others."""
        uid, others = self._checks.id(id), self._checks.ids(on, "on")
        return self._write(
            lambda locked: store.add_dependencies(
                locked, self._get(locked.tx, uid), [self._get(locked.tx, other).id for other in others]
            )
        )

    def complete(self, id: str | Task, at: Time | None = None) -> Task:
        """A task that is done already keeps its time."""
        return self._mark(id, self._not_in_future(at, "at"))

    def reopen(self, id: str | Task) -> Task:
        return self._mark(id, None)

    def get(self, id: str | Task) -> Task:
        uid = self._checks.id(id)
        return self._read(lambda tx: self._get(tx, uid))

    def list(self, project: str | None = None, *, limit: int | None = None, offset: int = 0) -> Results[Task]:
        """Oldest first, those that are done too."""
        project = self._checks.optional_name(project, "project")
        found = self._read(lambda tx: store.list_all(tx, self._owner))
        return Results([task for task in found if project in (None, task.project)], Task)[page(limit, offset)]

    def ready(
        self, project: str | None = None, *, limit: int | None = None, offset: int = 0
    ) -> Results[Task]:
        """The open tasks with no open subtask, and no open dependency of their own or of a parent's."""
        project = self._checks.optional_name(project, "project")
        return Results([task for task in ready(self.list()) if project in (None, task.project)], Task)[
            page(limit, offset)
        ]

    def _get(self, tx: Tx, uid: str) -> Task:
        return lookup.one(store.load, tx, self._owner, uid, "task")

    def _mark(self, id: str | Task, completed_at: datetime | None) -> Task:
        uid = self._checks.id(id)

        def write(locked: Locked) -> Task:
            task = self._get(locked.tx, uid)
            if task.done and completed_at:
                return task
            nodes.update(locked, uid, completed_at=completed_at)
            return task.model_copy(update={"completed_at": completed_at})

        return self._write(write)
