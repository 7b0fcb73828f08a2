import asyncio
import logging
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import neo4j
import pytest

from graphmem import AsyncGraphMemory, GraphMemory
from tests.support import NoExtraction, WordBag, in_children, texts

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
USERS = ("alice", "bob")


def give_each_a_block(memory):
    for name in USERS:
        memory.user(name).blocks.set("secret", f"only for {name}")


def sees_only_their_own(memory, name, times=100):
    def work():
        for _ in range(times):
            assert texts(memory.user(name).blocks.list()) == [f"only for {name}"]
        assert texts(memory.user(name).recall("secret")) == [f"only for {name}"]

    return work


@pytest.fixture(params=["path", "bolt", "neo4j", "driver"])
def opened_any_way(request, server):
    where = {
        "path": {"path": server.path},
        "driver": {"driver": server.driver},
    }.get(request.param) or {"uri": server.uri.replace("bolt", request.param), "auth": server.auth}
    with GraphMemory(**where, embedder=WordBag(), extractor=NoExtraction()) as memory:
        yield memory


def test_forked_children_read_only_their_own_replies(opened_any_way, caplog):
    memory = opened_any_way
    give_each_a_block(memory)
    sees_only_their_own(memory, "alice", 1)()

    def closes():
        sees_only_their_own(memory, "bob")()
        memory.close()

    assert in_children(sees_only_their_own(memory, "alice"), closes) == [0, 0]
    with caplog.at_level(logging.ERROR, "neo4j"):
        sees_only_their_own(memory, "bob")()
    assert caplog.messages == []


def test_a_child_has_a_worker_and_async_threads_while_the_parents_are_busy(memory, server):
    awaited = AsyncGraphMemory.wrapping(memory)
    asyncio.run(awaited.users())
    memory.user("parent").add([f"Odile Marsh sold {n} crates." for n in range(130)], background=True)

    def moves(number):
        def work():
            user = awaited.user(f"child {number}")
            asyncio.run(user.add("I live in Ghent.", background=True))
            assert asyncio.run(user.wait(60)) == []
            # Its worker may hold the other child's message, and no lease ends by the tests' clock.
            memory.close()

        return work

    assert in_children(*map(moves, range(2))) == [0, 0]
    memory.flush()
    assert server.count("(:Fact {object: 'Ghent'})") == 2
    assert memory.check() == []


def test_a_child_does_not_count_its_parents_uses_again(alice, memory, server):
    alice.add("The valve is brass.")
    alice.recall("valve")
    assert in_children(memory.stats) == [0]
    assert memory.stats().recalled == len(alice.recall("valve"))
    assert server.query("MATCH (m:Message) RETURN m.uses AS uses") == [{"uses": 1}]


def test_a_child_keeps_the_local_server_up(memory, server):
    before = server.local.status().clients

    def work():
        memory.users()
        assert server.local.status().clients == before + 1

    assert in_children(work) == [0]


def test_the_real_models_work_in_children_that_exit_normally(blank_server):
    host = Path(__file__).with_name("forking_host.py")
    subprocess.run([sys.executable, host, blank_server.path], check=True, timeout=600)
    assert blank_server.count("(:Fact {predicate: 'lives_in'})") == 4


class Timeout(Exception):
    """As Celery's soft time limit raises."""


def interrupt_at(step, error):
    """Raises at that line of the driver's, as a signal's handler could."""
    folder, left = str(Path(neo4j.__file__).parent / "_sync" / "io"), step

    def trace(frame, event, _argument):
        nonlocal left
        # No signal is delivered between a lock's `with` and its release, as this would in the pool.
        file, name = frame.f_code.co_filename, frame.f_code.co_name
        if not file.startswith(folder) or file.endswith("_pool.py") or name == "__del__":
            return None
        left -= event == "line"
        if left < 0:
            raise error
        return trace

    sys.settrace(trace)


@pytest.mark.parametrize("error", [KeyboardInterrupt, Timeout])
def test_no_interruption_leaves_a_reply_for_the_next_caller(memory, error):
    give_each_a_block(memory)
    calls = [memory.user("alice").blocks.list, lambda: memory.user("alice").entities.unmerge("nobody")]
    interrupted = 0
    for call in calls:
        for step in range(0, 900, 11):
            interrupt_at(step, error)
            try:
                call()
            except error:
                interrupted += 1
            except ValueError:
                pass
            finally:
                sys.settrace(None)
            assert texts(memory.user("bob").blocks.list()) == ["only for bob"]
    assert interrupted > 50


def test_a_timeout_ends_a_long_query_and_its_connection(memory, server):
    give_each_a_block(memory)

    def time_out(*_):
        raise Timeout

    before = signal.signal(signal.SIGVTALRM, time_out)
    try:
        killer = subprocess.Popen(["sh", "-c", f"sleep 1; kill -VTALRM {os.getpid()}"])
        with pytest.raises(Timeout):
            memory.cypher("UNWIND range(1, 99999) AS a UNWIND range(1, 99999) AS b RETURN max(a * b)")
    finally:
        killer.wait()
        signal.signal(signal.SIGVTALRM, before)
    sees_only_their_own(memory, "bob", 3)()
    while server.query("SHOW TRANSACTIONS WHERE currentQuery STARTS WITH 'UNWIND range'"):
        time.sleep(0.1)


def test_a_cancelled_task_leaves_no_reply_behind(memory):
    give_each_a_block(memory)
    awaited = AsyncGraphMemory.wrapping(memory)

    async def cancel_many():
        for number in range(40):
            task = asyncio.ensure_future(awaited.user("alice").blocks.list())
            await asyncio.sleep(number / 20_000)
            task.cancel()
            assert texts(await awaited.user("bob").blocks.list()) == ["only for bob"]

    asyncio.run(cancel_many())
