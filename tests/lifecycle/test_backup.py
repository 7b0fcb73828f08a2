import pytest

from graphmem import GraphMemError, IncompatibleStore, InvalidInput, ModelError, Policy
from tests.support import WordBag, objects, texts

GRAPH = """MATCH (n:GraphMem) WHERE n.owner IS NOT NULL
           RETURN n.uid AS uid, COLLECT { UNWIND labels(n) AS label RETURN label ORDER BY label } AS labels,
                  n {.*, life: null, cold: null, writes: null} AS properties,
                  COLLECT { MATCH (n)-[r]->(m) RETURN [type(r), m.uid, properties(r)]
                            ORDER BY type(r), m.uid, r.role } AS links
           ORDER BY uid"""


def fill(memory):
    alice = memory.user("alice")
    alice.add(
        ["I live in Seoul.", "한글\u2028메모 \0"],
        session="s",
        at="2025-01-10T09:00+09:00",
        metadata={"a": [1]},
    )
    alice.add("I moved to Busan.", session="s", at="2025-06-02")
    alice.blocks.set("notes", "one")
    alice.blocks.append("notes", "two")
    alice.decisions.record("Use clay", alternatives=["wood"])
    alice.tool_calls.record("meter", {}, "x" * 10_000)
    memory.user("bob").add("I like figs.")
    alice.friends.add("bob")
    memory.prompts.set("p", system_prompt="Be kind.")
    return alice


def test_a_whole_store_moves_to_another_server_and_twice_changes_nothing(
    bounded, open_memory, server, blank_server, tmp_path
):
    memory = bounded()
    fill(memory)
    memory.maintain()
    exported = memory.export(tmp_path / "all.jsonl")
    target = open_memory(blank_server, policy=Policy(cold_storage=tmp_path / "elsewhere"))
    assert target.restore(tmp_path / "all.jsonl")["message"] == exported["message"] == 4
    assert blank_server.query(GRAPH) == server.query(GRAPH)
    assert (target.restore(tmp_path / "all.jsonl"), target.check()) == ({}, [])
    assert blank_server.query(GRAPH) == server.query(GRAPH)
    memory.user("alice").erase()
    assert target.user("alice").tool_calls.lookup("meter", {}).result == "x" * 10_000
    assert "Busan" in target.user("alice").recall("Where do I live?")[0].text


def test_a_user_comes_back_after_erasure(memory, tmp_path, cli):
    alice = fill(memory)
    history = alice.facts.history()
    assert "3 message" in cli("export", tmp_path / "a.jsonl", "-u", "alice").out
    assert "figs" not in (tmp_path / "a.jsonl").read_text()
    assert "3 message" in cli("erase", "-u", "alice", "--yes").out
    assert "3 message" in cli("restore", tmp_path / "a.jsonl").out
    assert (alice.facts.history(), memory.check()) == (history, [])


def test_restoring_over_later_changes_keeps_both(memory, tmp_path):
    alice = fill(memory)
    alice.export(tmp_path / "a.jsonl")
    alice.forget(alice.session("s").messages()[-1].id)
    alice.add("I moved to Jeju.", session="s")
    alice.blocks.append("notes", "three")
    memory.restore(tmp_path / "a.jsonl")
    assert objects(alice.facts.history(predicate="lives_in")) == ["Seoul", "Busan", "Jeju"]
    assert (len(alice.profile.history()), "three" in alice.blocks.get("notes").value, memory.check()) == (
        3,
        True,
        [],
    )


def test_a_restore_embeds_again_for_another_embedder(memory, open_memory, blank_server, tmp_path):
    fill(memory).export(tmp_path / "a.jsonl")
    target = open_memory(blank_server, embedder=WordBag(size=64))
    target.restore(tmp_path / "a.jsonl")
    assert ("vector" in target.user("alice").recall("Busan")[0].explanation, target.check()) == (True, [])


DAMAGE = {
    "Line 5 .* cut off": lambda lines: [*lines[:4], lines[4][:20]],
    "Line 5 .* missing: the file is cut off": lambda lines: lines[:4],
    "Line 3 .* edited": lambda lines: [*lines[:2], lines[2].replace(b"alice", b"alicia"), *lines[3:]],
    "Line 4 .* a line before it is missing": lambda lines: [*lines[:3], *lines[4:]],
    "Line 1 .* Upgrade graphmem": lambda lines: [
        lines[0].replace(b'"version": 1', b'"version": 2'),
        *lines[1:],
    ],
    "Line 1 .* not the header": lambda lines: [b'{"role": "user"}'],
    "Line 1 .* is missing": lambda lines: [],
}


def test_a_damaged_export_is_refused_by_line_before_anything_changes(memory, alice, server, tmp_path):
    file = tmp_path / "a.jsonl"
    alice.add("I live in Seoul.")
    alice.export(file)
    alice.erase()
    lines = file.read_bytes().splitlines()
    for words, damage in DAMAGE.items():
        file.write_bytes(b"\n".join(damage(lines)))
        with pytest.raises((InvalidInput, IncompatibleStore), match=words):
            memory.restore(file)
        assert server.count("(n) WHERE n.owner IS NOT NULL") == 0
    with pytest.raises(InvalidInput, match="Cannot read"):
        memory.restore(tmp_path / "absent")
    with pytest.raises(InvalidInput, match="Cannot write"):
        memory.export(tmp_path / "absent" / "file")
    file.write_bytes(b"\xef\xbb\xbf" + b"\r\n".join([*lines, b"", b""]))
    assert memory.restore(file)["message"] == 1


def test_reembedding_resumes_and_extracts_nothing_again(open_memory, blank_server, spacy_extractor):
    class Failing(WordBag):
        embedded, allowed = 0, 1

        def embed_documents(self, batch):
            if len(batch) > 1 and not self.allowed:
                raise RuntimeError("out of credit")
            self.allowed -= len(batch) > 1
            self.embedded += len(batch) * (len(batch) > 1)
            return super().embed_documents(batch)

    memory, stale = open_memory(blank_server), open_memory(blank_server)
    memory.user("u").add(["I live in Seoul.", *(f"Note {number}?" for number in range(300))])
    facts, new = memory.user("u").facts.list(), Failing(size=64)
    with pytest.raises(ModelError, match="out of credit"):
        memory.reembed(new)
    assert "Seoul" in open_memory(blank_server).user("u").recall("Seoul")[0].text
    memory.user("u").add("Written meanwhile?")
    new.allowed = 99
    memory.reembed(new)
    # Twelve of the texts calibrate it.
    assert (new.embedded, memory.check(), memory.user("u").facts.list()) == (303 + 12, [], facts)
    reopened = open_memory(blank_server, embedder=WordBag(size=64)).user("u")
    assert "vector" in reopened.recall("meanwhile")[0].explanation
    assert texts(memory.user("u").recall("meanwhile", k=1)) == ["Written meanwhile?"]
    for refused in (
        lambda: open_memory(blank_server),
        lambda: stale.user("u").add("x"),
        lambda: stale.user("u").recall("x"),
    ):
        with pytest.raises(GraphMemError, match="reembed"):
            refused()
