import pytest

from graphmem import InvalidInput, NotFound
from tests.support import texts


def test_ready_follows_dependencies_and_subtasks(alice, server):
    tasks = alice.tasks
    design = tasks.add("Design", project="shed")
    build = tasks.add("Build", depends_on=[design.id], project="shed")
    roof = tasks.add("Roof", parent=build.id)
    tasks.add("Buy milk")
    assert texts(tasks.ready()) == ["Design", "Buy milk"]
    done = tasks.complete(design.id)
    assert (tasks.complete(design.id), texts(tasks.ready("shed"))) == (done, ["Roof"])
    tasks.complete(roof)
    assert texts(tasks.ready("shed")) == ["Build"]
    assert not tasks.reopen(roof).done
    assert (
        server.count("(:User)-[:HAS_PROJECT]->(:Project)-[:HAS_TASK]->(:Task)-[:HAS_SUBTASK]->(:Task)") == 1
    )
    assert alice.recall("roof", project="shed")[0].record == alice.get(roof.id)
    assert "task, open] Roof" in alice.context("What about the roof?").text


def test_a_cycle_is_refused(alice, server):
    tasks = alice.tasks
    a = tasks.add("a")
    b = tasks.add("b", depends_on=a)
    c = tasks.add("c", parent=b)
    edges = server.count("()-->()")
    for attempt in (
        lambda: tasks.depend(a, a),
        lambda: tasks.depend(a, b),
        lambda: tasks.depend(a, c),
        lambda: tasks.add("d", parent=a, depends_on=a),
        lambda: tasks.add("d", parent=a, depends_on=b),
    ):
        with pytest.raises(InvalidInput, match="cycle"):
            attempt()
    assert server.count("()-->()") == edges
    assert tasks.depend(c, a).depends_on == (a.id,)


def test_forgetting_a_task_frees_what_waited_for_it(alice):
    first = alice.tasks.add("first")
    alice.tasks.add("second", depends_on=first)
    alice.forget(first.id)
    assert texts(alice.tasks.ready()) == ["second"]


def test_another_users_task_is_not_found(memory, alice):
    task, bob = alice.tasks.add("Secret"), memory.user("bob").tasks
    for attempt in (bob.complete, lambda id: bob.add("x", parent=id), lambda id: bob.add("x", depends_on=id)):
        with pytest.raises(NotFound):
            attempt(task.id)
    assert bob.list() == []
