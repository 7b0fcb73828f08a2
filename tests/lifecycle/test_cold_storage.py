import socket

import pytest

from graphmem import ColdStorageError, NotFound, Policy
from tests.lifecycle.s3 import s3_server
from tests.support import texts

BULKY = {"rows": [f"reading {number}" for number in range(2000)]}


def cold_text(folder):
    return "".join(file.read_text() for file in folder.rglob("*.json"))


def test_an_old_session_is_distilled_and_its_originals_read_back(bounded, clock, server, tmp_path):
    memory = bounded()
    user = memory.user("u")
    turns = user.add(
        ["We decided to use marzipan.", "What about the icing?"], session="s", metadata={"a": [1]}
    ).messages
    clock.advance(days=190)
    report = memory.maintain()
    assert (report.archived, report.distilled, server.count("(:Message)"), memory.check()) == (2, 1, 0, [])
    assert user.get(turns[0].id) == turns[0].model_copy(update={"tier": "cold"})
    assert "summary" in [hit.kind for hit in user.recall("marzipan", k=2)]
    assert {(each.kind, each.records) for each in memory.stats().holdings if each.tier == "cold"} == {
        ("message", 2)
    }
    with pytest.raises(NotFound):
        memory.user("other").get(turns[0].id)

    user.forget(turns[0].id)
    assert (
        server.holding("marzipan"),
        "marzipan" in cold_text(tmp_path),
        "icing" in cold_text(tmp_path),
    ) == ([], False, True)


def test_bulky_tool_output_moves_and_reads_back(bounded, clock, server, tmp_path):
    memory = bounded()
    user = memory.user("u")
    call = user.tool_calls.record("meter", {}, BULKY)
    [message] = user.add({"role": "tool", "content": str(BULKY)}).messages
    clock.advance(days=2)
    assert memory.maintain().distilled == 2
    assert (server.holding("reading 1999"), memory.check()) == ([], [])
    assert (
        user.tool_calls.lookup("meter", {}).result
        == user.get(call.id).result
        == user.tool_calls.history()[0].result
        == BULKY
    )
    assert user.get(message.id).text == str(BULKY)
    assert {hit.id for hit in user.recall("meter reading")} == {call.id, message.id}
    clock.advance(days=400)
    assert (memory.maintain().unindexed, user.get(message.id).text) == (1, str(BULKY))
    user.erase()
    assert cold_text(tmp_path) == ""


def test_a_damaged_copy_is_noticed(bounded, tmp_path):
    memory = bounded(max_messages=1)
    old, _ = memory.user("u").add(["old note", "new note"]).messages
    memory.maintain()
    [file] = tmp_path.rglob("*.json")
    file.write_text(file.read_text().replace("old", "odd"))
    with pytest.raises(ColdStorageError, match="damaged"):
        memory.user("u").get(old.id)


def test_the_default_folder_is_inside_the_store(open_memory, server):
    memory = open_memory(policy=Policy.bounded(max_messages=1))
    old, _ = memory.user("u").add(["old quince", "new note"]).messages
    memory.maintain()
    assert "old quince" in cold_text(server.path / "cold")
    assert open_memory().user("u").get(old.id).text == "old quince"
    open_memory().user("u").erase()
    assert "old quince" not in cold_text(server.path / "cold")


def test_unreachable_storage_leaves_the_originals(bounded, monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        options = {
            "key": "k",
            "secret": "s",
            "endpoint_url": f"http://127.0.0.1:{unanswered.getsockname()[1]}",
        }
        options["config_kwargs"] = {"retries": {"max_attempts": 0}}
        memory = bounded(max_messages=1, cold_storage="s3://bucket/cold", cold_storage_options=options)
        user = memory.user("u")
        old, _ = user.add(["old note", "new note"], session="s").messages
        with pytest.raises(ColdStorageError, match="left in place"):
            memory.maintain()
        assert texts(user.session("s").messages()) == ["old note", "new note"]
        assert user.forget(old.id).messages == (old.id,)


def test_s3(bounded, tmp_path, monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    with s3_server(tmp_path) as (files, options):
        memory = bounded(max_messages=1, cold_storage="s3://memories/cold", cold_storage_options=options)
        user = memory.user("u")
        old = user.add(["old note", "옛 메모", "new note"]).messages[1]
        assert memory.maintain().archived == 2
        assert (len(files.find("memories")), user.get(old.id).text) == (2, "옛 메모")
        user.erase()
        assert files.find("memories") == []
