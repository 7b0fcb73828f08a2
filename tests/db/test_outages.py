"""A database that drops, stalls, refuses or freezes."""

import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import neo4j
import psutil
import pytest
from langchain_core.messages import AIMessage

from graphmem import GraphMemory, Unavailable, deadline
from graphmem.db.database import Database
from graphmem.db.migrations import has_filtered_search
from graphmem.langgraph import GraphMemSaver, memory_tools
from graphmem.mcp import Keys
from tests.langgraph.conftest import Bot
from tests.langgraph.graphs import thread
from tests.support import NoExtraction, WordBag, texts

SEARCH = {"name": "search_memory", "args": {"query": "home"}}
COMMIT = bytes.fromhex("0002b012")


class Proxy:
    """With `loses_an_answer`, the next commit is made but not acknowledged."""

    def __init__(self, uri):
        self._target = "127.0.0.1", int(uri.rpartition(":")[2])
        self._sockets, self.port, self.loses_an_answer = [], 0, False
        self.flowing = threading.Event()
        self.flowing.set()
        self.listen()

    def listen(self):
        self._listener = socket.create_server(("127.0.0.1", self.port))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, args=[self._listener], daemon=True).start()

    def drop(self, *, refuse=False):
        for each in [self._listener] * refuse + self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def _accept(self, listener):
        with suppress(OSError):
            while True:
                ends = listener.accept()[0], socket.create_connection(self._target)
                self._sockets += ends
                for source, sink in (ends, ends[::-1]):
                    source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._pump, args=[source, sink], daemon=True).start()

    def _pump(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                self.flowing.wait()
                if self.loses_an_answer and COMMIT in data:
                    self.loses_an_answer = False
                    source.shutdown(socket.SHUT_RDWR)
                    sink.sendall(data)
                    return
                sink.sendall(data)
            sink.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def proxy(server):
    made = Proxy(server.uri)
    yield made
    made.flowing.set()
    made.drop(refuse=True)


@pytest.fixture
def far(proxy, server, memory):
    options = {"auth": server.auth, "embedder": WordBag(), "extractor": NoExtraction()}
    with GraphMemory(f"bolt://127.0.0.1:{proxy.port}", **options) as opened:
        yield opened


@contextmanager
def frozen(server):
    process = psutil.Process(server.local.status().pid)
    process.suspend()
    try:
        yield
    finally:
        process.resume()


def test_fifteen_seconds_of_trouble_are_only_a_delay(far, proxy):
    alice, over = far.user("alice"), threading.Event()
    alice.blocks.set("log", "start", limit=50_000)

    def keep(write):
        done = []
        while not over.wait(0.02):
            write(text := f"entry {len(done)}")
            done.append(text)
        return done

    writes = [
        lambda text: alice.add(text, session="s"),
        lambda text: alice.blocks.append("log", text),
        alice.tasks.add,
    ]
    with ThreadPoolExecutor() as pool:
        running = [pool.submit(keep, write) for write in writes]
        try:
            for _ in range(6):
                time.sleep(0.3)
                proxy.drop()
            proxy.flowing.clear()
            time.sleep(5)
            proxy.drop(refuse=True)
            proxy.flowing.set()
            time.sleep(9)
            proxy.listen()
            time.sleep(1.5)
        finally:
            over.set()
    stored = (
        texts(alice.session("s").messages()),
        alice.blocks.get("log").text.splitlines()[1:],
        texts(alice.tasks.list()),
    )
    assert [each.result() for each in running] == list(stored) and all(stored)
    far.flush()
    assert far.check() == []


def test_a_write_whose_acknowledgement_is_lost_is_not_made_again(far, proxy):
    alice = far.user("alice")
    alice.blocks.set("log", "one two three four\nfive six seven\neight\nnine")
    task = alice.tasks.add("Oil the gate")
    for write in (
        lambda: alice.blocks.append("log", "ten"),
        lambda: alice.blocks.replace("log", "nine", "nine nine"),
        lambda: alice.forget(task),
    ):
        proxy.loses_an_answer = True
        assert write() and not proxy.loses_an_answer
    assert alice.blocks.get("log").text.endswith("eight\nnine nine\nten")


def test_every_call_on_a_frozen_server_ends_at_its_deadline(server, open_memory, cli):
    memory = open_memory(timeout=1)
    alice = memory.user("alice")
    with frozen(server):
        for call in (
            lambda: alice.add("Hello"),
            lambda: alice.recall("Hello"),
            lambda: open_memory(timeout=1),
        ):
            with pytest.raises(Unavailable, match=r"not answer"):
                call()
        for call in (memory.stats, lambda: memory.cypher("RETURN 1")):
            with pytest.raises(Unavailable), deadline(0.3):
                call()
        assert "Not answering" in cli("server", "status").out
    assert alice.tasks.add("Go on")


def test_an_agent_goes_on_past_a_frozen_server_and_stores_its_turns_later(server, memory, alice):
    bot, times = Bot(memory, memory_tools(memory), on_unavailable="continue"), []
    bot.say("I live in Ghent.")
    with frozen(server):
        for text in ("One.", "Two.", "Three."):
            start, bot.plan = time.monotonic(), [AIMessage("", tool_calls=[{**SEARCH, "id": text}])]
            assert "cannot be reached" in bot.say(text)["messages"][-2].text
            times.append(time.monotonic() - start)
    # The limits are wide: what is tested is that the later turns do not wait for the server again.
    assert times[0] < 10 and max(times[1:]) < times[0] / 2
    for _ in range(300):
        if "Three." in (said := texts(alice.session("t").messages())):
            break
        time.sleep(0.1)
    assert [each for each in said if each.endswith(".") and " " not in each] == ["One.", "Two.", "Three."]


def test_checkpoints_and_keys_are_read_from_the_leader(memory, monkeypatch):
    modes, session = [], Database.session
    monkeypatch.setattr(
        Database, "session", lambda self, mode, **k: modes.append(mode) or session(self, mode, **k)
    )
    GraphMemSaver(memory).get(thread())
    Keys(memory).check("gm_none")
    assert modes == [neo4j.WRITE_ACCESS] * 2


@pytest.mark.parametrize(("name", "filters"), [("5.27-aura", True), ("5.26.30", False), ("2026.08.1", True)])
def test_aura_gets_the_filtered_index(name, filters):
    class Named:
        def read(self, _):
            return name

    assert has_filtered_search(Named()) == filters
