import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated, TypedDict

import pytest
from langgraph.channels import DeltaChannel
from langgraph.checkpoint.conformance import checkpointer_test, validate
from langgraph.types import Command, interrupt

from graphmem import InvalidInput
from graphmem.langgraph import Context, GraphMemSaver
from tests.langgraph.graphs import approval, sequence, thread, writes


@pytest.fixture
def saver(memory):
    return GraphMemSaver(memory)


def owners(server):
    rows = server.query("MATCH (n:SavedThread|SavedCheckpoint|SavedValue|SavedWrite) RETURN DISTINCT n.owner")
    return {row["n.owner"] for row in rows}


def test_the_conformance_suite_passes_whole(saver):
    @checkpointer_test(name="GraphMemSaver")
    async def factory():
        yield saver

    results = asyncio.run(validate(factory)).results.values()
    assert [failure for result in results for failure in result.failures] == []
    assert all(result.detected for result in results)
    assert sum(result.tests_passed for result in results) >= 81


def test_an_interrupt_is_resumed_in_another_process(saver, server):
    graph = approval(saver)
    assert graph.invoke({"log": []}, thread())["__interrupt__"][0].value == "send?"
    command = [sys.executable, "-m", "tests.langgraph.graphs", str(server.path), "yes"]
    done = subprocess.run(command, capture_output=True, text=True, check=True, cwd=Path(__file__).parents[2])
    assert done.stdout.split() == graph.get_state(thread()).values["log"] == ["draft", "yes", "sent"]


def test_time_travel_leaves_the_first_branch_as_it_was(saver):
    graph = sequence(saver, a=writes("a"), b=writes("b"))
    graph.invoke({"log": []}, thread())
    end, before_b, *_ = graph.get_state_history(thread())
    fork = graph.update_state(before_b.config, {"log": ["edited"]})
    assert graph.invoke(None, fork)["log"] == ["a", "edited", "b"]
    assert graph.get_state(end.config).values["log"] == ["a", "b"]


def test_an_async_subgraph_is_interrupted_and_resumed(saver, server):
    inner = sequence(None, ask=lambda state: {"document": interrupt("title?")})
    graph = sequence(saver, inner=inner, after=lambda state: {"log": [state["document"]]})

    async def run():
        await graph.ainvoke({"log": []}, thread(), context=Context("alice"))
        waiting = await graph.aget_state(thread(), subgraphs=True)
        assert waiting.tasks[0].state.next == ("ask",)
        return await graph.ainvoke(Command(resume="Tides"), thread(), context=Context("alice"))

    assert asyncio.run(run())["log"] == ["Tides"]
    assert owners(server) == {"user:alice"}


def test_what_did_not_change_is_not_stored_again(saver, server):
    graph = sequence(saver, a=writes("a"))
    graph.update_state(thread(), {"document": "marzipan " * 100, "log": [f"entry-{n:02}" for n in range(40)]})
    for _ in range(3):
        state = graph.invoke({"log": []}, thread())
    assert state["log"] == [*(f"entry-{n:02}" for n in range(40)), "a", "a", "a"]
    stored = b"".join(row["data"] for row in server.query("MATCH (v:SavedValue) RETURN v.data AS data"))
    assert (stored.count(b"marzipan"), stored.count(b"entry-07")) == (100, 1)


@pytest.mark.parametrize("through", ["context", "configurable"])
def test_another_user_is_refused_before_anything_is_read_or_saved(saver, through):
    graph = sequence(saver, a=writes("a"))

    def run(user):
        if through == "context":
            return graph.invoke({"log": [user]}, thread(), context=Context(user))
        return graph.invoke({"log": [user]}, thread(user_id=user))

    run("alice")
    with pytest.raises(InvalidInput, match="belongs to another user"):
        run("bob")
    with pytest.raises(InvalidInput, match="belongs to another user"):
        list(graph.get_state_history(thread(user_id="bob")))
    with pytest.raises(InvalidInput, match="belongs to another user"):
        saver.put_writes(thread(user_id="bob", checkpoint_id="1"), [("log", "bob")], "task")
    assert run("alice")["log"] == ["alice", "a", "alice", "a"]
    assert list(saver.list({"configurable": {"user_id": "bob"}})) == []
    assert len(list(saver.list({"configurable": {"user_id": "alice"}}))) == len(list(saver.list(None))) == 6


def test_a_thread_that_is_bound_late_changes_owner_whole(saver, server):
    graph = sequence(saver, a=writes("a"))
    graph.invoke({"log": []}, thread())
    assert owners(server) == {"global:everyone"}
    graph.invoke({"log": []}, thread(user_id="alice"))
    graph.invoke({"log": []}, thread())
    assert owners(server) == {"user:alice"}
    assert server.count("()-[:HAS_THREAD]->()") == server.count("(:User)-[:HAS_THREAD]->()") == 1


def test_of_users_who_race_for_a_new_thread_one_gets_it(saver, server):
    graph = sequence(saver, a=writes("a"))

    def run(user):
        try:
            return graph.invoke({"log": [user]}, thread(user_id=user))["log"][0]
        except InvalidInput:
            return None

    with ThreadPoolExecutor(4) as pool:
        [winner] = filter(None, pool.map(run, "abcd"))
    assert owners(server) == {f"user:{winner}"}


def test_a_copy_keeps_its_user_and_outlives_its_source(saver, server):
    graph = sequence(saver, a=writes("a"))
    graph.invoke({"log": list(range(40))}, thread(user_id="alice"))
    saver.copy_thread("t", "copy")
    with pytest.raises(InvalidInput, match="exists"):
        saver.copy_thread("t", "copy")
    saver.delete_thread("t")
    assert graph.invoke({"log": []}, thread("copy"))["log"] == [*range(40), "a", "a"]
    assert owners(server) == {"user:alice"}
    saver.delete_thread("copy")
    assert owners(server) == set()


def test_pruning_frees_old_values_and_keeps_the_state(saver, server):
    graph = sequence(saver, a=writes("a"))
    graph.invoke({"log": list(range(40)), "document": "marzipan"}, thread())
    state = graph.invoke({"document": "nougat"}, thread())
    saver.prune(["t"])
    assert graph.get_state(thread()).values == state
    assert server.count("(:SavedCheckpoint)") == 1
    assert server.holding("marzipan") == []
    with pytest.raises(InvalidInput, match="keep_latest or delete"):
        saver.prune(["t"], strategy="oldest")


@pytest.mark.parametrize("snapshot_frequency", [4, 1000])
def test_pruning_keeps_what_a_delta_channel_is_rebuilt_from(saver, server, snapshot_frequency):
    def extend(log, updates):
        return [*log, *(entry for update in updates for entry in update)]

    class Deltas(TypedDict):
        log: Annotated[list, DeltaChannel(extend, snapshot_frequency=snapshot_frequency)]

    graph = sequence(saver, Deltas, a=writes("a"))
    for turn in range(3):
        graph.invoke({"log": [turn]}, thread())
    saver.prune(["t"])
    assert graph.get_state(thread()).values["log"] == [0, "a", 1, "a", 2, "a"]
    assert (server.count("(:SavedCheckpoint)") < 9) == (snapshot_frequency == 4)


@pytest.mark.parametrize(
    ("config", "problem"),
    [
        ({"configurable": {}}, "names no thread"),
        (thread("가" * 3000), "thread_id has 3,000"),
        (thread(user_id=""), "empty"),
    ],
)
def test_a_bad_config_is_named(saver, config, problem):
    with pytest.raises(InvalidInput, match=problem):
        saver.get_tuple(config)
