"""What each release offered and stored still works. `write.py` made the files in its folder."""

import gzip
import json
import pickle
from collections import Counter
from pathlib import Path

import pytest

from graphmem import Hit
from graphmem.langgraph import GraphMemSaver, GraphMemStore
from tests.kinds.typed import crm
from tests.langgraph.graphs import thread
from tests.released.surface import surface
from tests.released.write import decoded
from tests.support import objects, texts

pytestmark = pytest.mark.parametrize(
    "release", [Path(__file__).with_name("200df15")], ids=lambda path: path.name
)


def unzipped(release, name):
    return gzip.decompress((release / f"{name}.gz").read_bytes())


def test_every_public_name_keeps_its_path_and_its_signature(release, memory):
    now = surface(memory)

    def is_kept(name, parameters):
        added = [each for each in now.get(name, ()) if each not in parameters]
        optional = all(kind == "KEYWORD_ONLY" and default != "required" for _, kind, default in added)
        return name in now and optional and [each for each in now[name] if each not in added] == parameters

    released = json.loads((release / "surface.json").read_text())
    assert [name for name, parameters in released.items() if not is_kept(name, parameters)] == []


def test_its_pickled_records_load(release):
    hits = pickle.loads(unzipped(release, "hits.pickle"))
    assert all(isinstance(hit, Hit) for hit in hits) and "Busan" in hits[0].record.text


def is_whole(memory, server, release):
    nodes = json.loads(unzipped(release, "store.json"))["nodes"]
    stored = Counter(row["uid"] for row in server.query("MATCH (n) RETURN n.uid AS uid"))
    assert [node for node in nodes if stored[node["properties"]["uid"]] != 1] == []
    assert memory.check() == []
    alice = memory.user("alice")
    assert objects(alice.facts.history("user", "lives_in")) == ["Seoul", "Busan"]
    assert "herring" in alice.recall("froze", channels="keywords", kinds="message")[0].text
    kinds = {hit.kind for hit in alice.recall("marzipan", k=40, shared="staff")}
    assert kinds >= {
        *"message fact decision task tool_call block summary example event friendship document".split()
    }
    assert "pantry: marzipan" in alice.context("What do I bake?").text
    assert memory.prompts.render("baker", question="Why?").user_prompt == "Answer Why?"
    assert GraphMemStore(memory).get(("users", "alice"), "pantry").value == {"text": "marzipan"}
    assert "marzipan" in str(GraphMemSaver(memory).get(thread("t"))["channel_values"])
    assert alice.add({"id": "forgotten", "content": "The word is quince."}).messages == []
    staff = memory.shared("staff")
    staff.add_document(content="# Storage\nKeep marzipan dry.", name="guide")
    assert ["cool" in each.text for each in staff.document_versions("guide")] == [True, False]
    memory.types.declare(*crm.TYPES)
    alice.records.upsert(crm.Company, {"domain": "hanbit.example", "name": "Hanbit Labs", "employees": 40})
    assert [fact.predicate for fact in alice.entities.path("user", "hanbit.example")] == ["works_at"]
    memory.flush()
    assert {example.problem for example in alice.examples.list()} == {""}
    assert "From now on, always answer in bullet points." in texts(alice.statements.list("instruction"))
    assert "나는 땅콩 알레르기가 있어." in texts(alice.statements.list("preference"))
    assert texts(alice.add("I moved to Ghent.").closed) == ["user lives in Busan"]


def test_its_store_opens_whole(release, blank_server, open_memory, clock):
    dump = json.loads(unzipped(release, "store.json"), object_hook=decoded)
    blank_server.drop_schema()
    for statement in dump["schema"]:
        blank_server.query(f"CYPHER 25 {statement}")
    blank_server.query(
        "UNWIND $rows AS row CREATE (n:$(row.labels)) SET n = row.properties", rows=dump["nodes"]
    )
    blank_server.query(
        "UNWIND $rows AS row MATCH (a:GraphMem {uid: row.start}) MATCH (b:GraphMem {uid: row.end}) "
        "CREATE (a)-[link:$(row.type)]->(b) SET link = row.properties",
        rows=dump["links"],
    )
    blank_server.query("CALL db.awaitIndexes()")
    clock.advance(days=1)
    is_whole(open_memory(blank_server), blank_server, release)


def test_its_export_is_restored_whole(release, memory, server, clock, tmp_path):
    (tmp_path / "export.jsonl").write_bytes(unzipped(release, "export.jsonl"))
    clock.advance(days=1)
    memory.restore(tmp_path / "export.jsonl")
    is_whole(memory, server, release)
