import subprocess
import sys
import threading
import time

from graphmem import GraphMemory
from graphmem.local.home import Home
from graphmem.store import erasure
from tests.support import NoExtraction, WordBag, objects, run_graphmem


def owned(server, user):
    return server.count(f"(n {{owner: 'user:{user}'}})")


def test_one_erase_takes_every_note(open_memory, server, monkeypatch):
    memory = open_memory(extractor=NoExtraction())
    monkeypatch.setattr(erasure, "_BATCH", 500)
    memory.user("u").add(f"Note {number}" for number in range(1203))
    memory.user("other").add("Note kept")
    planned = memory.user("u").erase(dry_run=True)
    assert planned["message"] == 1203
    assert memory.user("u").erase() == planned
    assert (owned(server, "u"), memory.users(), memory.user("u").erase(), memory.check()) == (
        0,
        ["other"],
        {},
        [],
    )


def test_every_kind_and_queued_work_goes(open_idle, server):
    memory = open_idle()
    user = memory.user("wen")
    thread = [{"id": "1", "content": "I like marzipan."}, {"id": "2", "content": "marzipan again"}]
    user.forget(user.add(thread, session="s", project="marzipan").messages[1].id)
    user.add("marzipan, queued", background=True)
    user.session("s").summary()
    user.blocks.set("sweets", "marzipan")
    user.decisions.record("Buy marzipan", alternatives=["nougat"])
    user.tool_calls.record("order", {"what": "marzipan"}, "done")
    user.friends.add("bo")
    memory.prompts.set("p", system_prompt="Be kind.")
    memory.prompts.feedback("p", answer="marzipan", feedback="good", user="wen")
    user.erase()
    memory.flush()
    assert (server.holding("marzipan"), server.holding("wen"), memory.check()) == ([], [], [])
    assert len(user.add(thread, session="s").messages) == 2


def test_work_in_flight_writes_nothing_after_an_erase(open_memory, spacy_extractor, server):
    class Erasing:
        def extract(self, messages):
            memory.user("u").erase()
            return spacy_extractor.extract(messages)

    memory = open_memory(extractor=Erasing())
    memory.user("u").add("I like marzipan.")
    memory.user("u").add("I like marzipan.", background=True)
    memory.flush()
    assert owned(server, "u") == 0


def test_erasing_beside_writers_and_workers(open_memory, server):
    memory, stop, errors = open_memory(), threading.Event(), []

    def write(background):
        number = 0
        while not stop.is_set() and number < 2000:
            number += 1
            try:
                memory.user("u").add(f"I like sweet{number}.", session="s", background=background)
            except Exception as error:  # noqa: BLE001
                errors.append(error)

    writers = [threading.Thread(target=write, args=[background]) for background in (True, False, True)]
    for writer in writers:
        writer.start()
    try:
        for _ in range(8):
            time.sleep(0.15)
            memory.user("u").erase()
        before = {row["uid"] for row in server.query("MATCH (m:Message) RETURN m.uid AS uid")}
        memory.user("u").erase()
    finally:
        stop.set()
        for writer in writers:
            writer.join()
    memory.flush()
    assert (errors, memory.check()) == ([], [])
    assert not before & {row["uid"] for row in server.query("MATCH (m:Message) RETURN m.uid AS uid")}


def test_an_interrupted_erase_is_finished_by_the_next_write(memory, alice, server):
    alice.add("I like marzipan.")
    server.query("MATCH (u:User) SET u.erasing = true")
    assert [violation.rule for violation in memory.check()] == ["no erasure or restore is unfinished"]
    alice.add("I like nougat.")
    server.query("MATCH (u:User) SET u.erasing = true")
    alice.add("I like figs.")
    assert (objects(alice.facts.history()), server.holding("nougat")) == (["figs"], [])
    server.query("MATCH (u:User) SET u.erasing = true")
    alice.friends.add("bo")
    alice.add("I like dates.")
    assert ([friend.user_id for friend in alice.friends.list()], server.holding("figs")) == (["bo"], [])


def files_holding(folder, word):
    return [file for file in folder.rglob("*") if file.is_file() and word in file.read_bytes()]


def test_compacting_purges_erased_text_and_survives_a_kill(blank_server, spacy_extractor):
    path, home = blank_server.path, Home(blank_server.path)
    with GraphMemory(path=path, embedder=WordBag(), extractor=spacy_extractor) as memory:
        memory.user("wen").add("My locker word is Zq9~marzipan, so mind it.")
        memory.user("bo").add("I live in Seoul.", at="2025-01-01T09:00+09:00", session="s")
        blank_server.query("CREATE (:Host {name: 'kept'})-[:OWNS {since: date('2020-01-01')}]->()")
        memory.user("wen").erase()
        assert files_holding(path, b"marzipan")

        command = [sys.executable, "-m", "graphmem.cli", "server", "compact", "--path", path]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as compacting:
            while not list(home.rebuild.glob("*/old/*/data")) and compacting.poll() is None:
                time.sleep(0.02)
            compacting.kill()
        assert home.databases.exists()

        result = run_graphmem("server", "compact", "--path", path)
        assert result.returncode == 0, result.stderr
        assert files_holding(path, b"marzipan") == []
        # As if killed after the new files were complete, and before they were put in place.
        home.data.rename(home.next_data)
        assert memory.user("bo").recall("Seoul")[0].at.isoformat() == "2025-01-01T09:00:00+09:00"
        assert (memory.check(), blank_server.count("(:Host)-[:OWNS]->()")) == ([], 1)


def test_compacting_nothing_is_an_error(tmp_path):
    assert "no local store" in run_graphmem("server", "compact", "--path", tmp_path).stderr
