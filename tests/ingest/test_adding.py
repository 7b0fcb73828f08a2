import base64
import os
import time

import pytest
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage

from graphmem import Claim, Extraction, IncompleteWrite, InvalidInput, LimitExceeded, Mention
from tests.support import NoExtraction, WordBag, objects, texts, triples


def test_a_conversation_becomes_the_documented_graph(alice, server):
    result = alice.add(["I live in Seoul.", {"role": "assistant", "content": "Noted."}], session="s1")
    assert triples(result.facts) == [("user", "lives_in", "Seoul")]
    [row] = server.query(
        """MATCH (u:User {user_id: 'alice'})-[:HAS_SESSION]->(:Session)-[:HAS_MESSAGE]->(m:Message),
                 (m)-[:NEXT]->(reply),
                 (u)-[:IS]->(:Entity)<-[:SUBJECT]-(f:Fact)-[:OBJECT]->(e:Entity)<-[:MENTIONS]-(m),
                 (f)-[:SUPPORTED_BY]->(:Claim)-[:STATED_IN]->(m)<-[:PART_OF]-(c:Chunk)
           RETURN reply.text AS reply, e.name AS place, size(c.embedding) AS size,
                  m.at IS :: ZONED DATETIME AS native"""
    )
    assert row == {"reply": "Noted.", "place": "Seoul", "size": 256, "native": True}
    assert (
        server.count("(n) WHERE NOT n:GraphMem OR n.uid IS NULL OR (n.owner IS NULL AND n.uid <> 'store')")
        == 0
    )
    assert server.count("(n) WHERE n.embedding IS NOT NULL AND NOT n:Chunk") == 0


def test_notes_are_not_chained(alice, server):
    alice.add(["One note.", "Another note."])
    assert server.count("()-[:NEXT]->()") == 0
    assert alice.sessions() == []


def test_langchain_messages_with_an_image_and_a_tool_call_read_back(alice, server):
    picture = base64.b64encode(b"pixels" * 50).decode()
    blocks = [{"type": "text", "text": "What bird is this?"}, {"type": "image", "base64": picture}]
    call = {"id": "c1", "name": "identify", "args": {"colour": "blue"}}
    alice.add(
        [
            SystemMessage("Be brief.", id="0"),
            HumanMessage(blocks, id="1"),
            AIMessage("", tool_calls=[call], id="2"),
            ToolMessage("A kingfisher", tool_call_id="c1", id="3"),
        ],
        session="s",
    )
    stored = alice.session("s").messages()
    assert [(m.message_id, m.role) for m in stored] == list(
        zip("0123", ["system", "user", "assistant", "tool"], strict=True)
    )
    assert (stored[1].content, stored[2].tool_calls, stored[3].tool_call_id) == (blocks, [call], "c1")
    assert server.count(f"(c:Chunk) WHERE c.text CONTAINS '{picture[:12]}'") == 0


def test_an_openai_tool_call_with_no_content_reads_back(alice):
    call = {"id": "c1", "type": "function", "function": {"name": "tide", "arguments": '{"port": "Oban"}'}}
    [message] = alice.add({"role": "assistant", "content": None, "tool_calls": [call]}).messages
    assert alice.get(message.id).tool_calls == [{"id": "c1", "name": "tide", "args": {"port": "Oban"}}]
    assert alice.recall("tide at Oban")[0].id == message.id


def test_the_same_id_is_stored_once_and_a_new_id_is_a_new_message(alice, server):
    first = alice.add({"id": "m-12", "content": "I play the oboe."}, session="s")
    nodes = server.count("(n)")
    again = alice.add([{"id": "m-12", "content": "I play the oboe."}] * 2, session="s")
    assert (server.count("(n)"), again.messages, again.facts) == (nodes, first.messages * 2, [])
    alice.add({"id": "m-13", "content": "I play the oboe."}, session="s")
    assert alice.sessions()[0].message_count == 2
    assert [source.message_id for source in alice.facts.list()[0].sources] == ["m-12", "m-13"]


def test_a_changed_message_supersedes_the_old_one(alice, server, clock):
    alice.add([{"id": "1", "content": "I live in Ghent."}, {"id": "2", "content": "Hello."}], session="s")
    before = clock()
    alice.add({"id": "1", "content": "I live in Porto."}, session="s")
    assert texts(alice.session("s").messages()) == ["I live in Porto.", "Hello."]
    assert objects(alice.facts.history()) == ["Porto"]
    assert objects(alice.facts.list(known_at=before)) == ["Ghent"]
    assert not any("Ghent" in hit.text for hit in alice.recall("Ghent"))
    assert server.count("(:Message)-[:PREVIOUS]->(:MessageVersion {text: 'I live in Ghent.'})") == 1


def test_messages_sort_by_instant_whatever_the_hosts_zone(alice, server, monkeypatch):
    monkeypatch.setenv("TZ", "Pacific/Auckland")
    time.tzset()
    try:
        alice.add({"content": "third", "at": "2024-05-31T20:00-07:00"}, session="s")
        alice.add(
            [
                {"content": "first", "at": "2024-06-01T08:00+09:00"},
                {"content": "second", "at": "2024-06-01T01:00"},
            ],
            session="s",
        )
    finally:
        monkeypatch.undo()
        time.tzset()
    assert texts(alice.session("s").messages()) == ["first", "second", "third"]
    assert alice.session("s").messages()[0].at.isoformat() == "2024-06-01T08:00:00+09:00"
    links = server.query("MATCH (a)-[:NEXT]->(b) RETURN a.text + '>' + b.text AS link ORDER BY link")
    assert [row["link"] for row in links] == ["first>second", "second>third"]


def test_metadata_reads_back_exactly(alice):
    metadata = {"crate": {"size": [3, "m", None]}, "stops": [{"n": 1}], "raw": "[1]", "big": 2**70}
    [message] = alice.add("A crate came.\0", metadata=metadata).messages
    assert (alice.get(message.id).metadata, alice.get(message.id).text) == (metadata, "A crate came.\0")
    assert alice.recall("crate")[0].metadata == metadata


def test_a_thousand_messages_form_one_chain(open_memory, server):
    open_memory(extractor=NoExtraction()).user("u").add(
        (f"Turn {number}" for number in range(1000)), session="s"
    )
    assert server.count("(a:Message)-[:NEXT]->(b) WHERE b.turn = a.turn + 1") == 999
    assert server.count("(c:Chunk) WHERE c.embedding IS NOT NULL") == 1000


@pytest.mark.parametrize("words_before", [1500, 196])
def test_entities_are_found_once_anywhere_in_long_text(alice, server, words_before):
    alice.add(
        "The rain fell on and on. " * (words_before // 5)
        + "Tobias Renn runs the Alder Mill. "
        + "So it goes. " * 9
    )
    names = [entity.name for entity in alice.entities.list()]
    assert (names.count("Tobias Renn"), names.count("Alder Mill")) == (1, 1)
    assert server.count("(:Message)<-[:PART_OF]-(:Chunk)") > 1
    assert (
        "Tobias Renn runs the Alder Mill." in alice.recall("Who runs the mill?", kinds=["message"])[0].passage
    )


def test_small_talk_and_system_prompts_add_nothing(alice, server):
    alice.add("I keep a canoe.")
    claims = server.count("(:Claim)")
    turn = [
        {"role": "system", "content": "User keeps a canoe"},
        "ok, thanks",
        ("assistant", "I live in Paris."),
    ]
    alice.add([*turn * 20, {"role": "tool", "content": "Omar lives in Lima."}], session="s")
    alice.add(alice.context("canoe").text + " ok")
    assert server.count("(:Claim)") == claims == 1


def test_pronouns_and_blank_messages_are_stored_but_name_nothing(alice):
    assert len(alice.add(["We told them you would ring me", "    "]).messages) == 2
    assert alice.entities.list() == []


def test_i_is_the_named_speaker_unless_that_is_the_user(alice):
    alice.add(
        [{"name": "Noor", "content": "I live in Fez."}, {"name": "alice", "content": "I live in Cork."}]
    )
    assert set(triples(alice.facts.list())) == {("Noor", "lives_in", "Fez"), ("user", "lives_in", "Cork")}


def test_a_failing_embedder_loses_nothing_and_says_what_was_stored(open_memory, server):
    class Choking(WordBag):
        choking = True

        def embed_documents(self, batch):
            if self.choking and any("gristle" in text for text in batch):
                raise RuntimeError("choked")
            return super().embed_documents(batch)

    embedder = Choking()
    user = open_memory(embedder=embedder).user("u")
    notes = [{"id": word, "content": f"I like {word}."} for word in ("figs", "gristle", "plums", "dates")]
    with pytest.raises(IncompleteWrite, match=r"4 of 4 messages were stored.* 1 of them.*choked") as raised:
        user.add(notes)
    assert [user.get(uid).message_id for uid in raised.value.unfinished] == ["gristle"]
    assert len(user.facts.list()) == 3
    assert "I like gristle." in texts(user.recall("gristle"))
    embedder.choking = False
    assert objects(user.add(notes).facts) == ["gristle"]
    assert server.count("(:Message)") == 4


def test_a_callers_extractor_supplies_entities_and_claims(open_memory):
    class Scripted:
        def extract(self, messages):
            claims = [Claim(subject=m.speaker, predicate="Sails On", object="Tern") for m in messages]
            return [
                Extraction(entities=[Mention(name="Tern", type="boat")], claims=[claim]) for claim in claims
            ]

    user = open_memory(extractor=Scripted()).user("u")
    assert triples(user.add("anything").facts) == [("user", "sails_on", "Tern")]
    assert [(entity.name, entity.type) for entity in user.entities.list()] == [("Tern", "boat")]


def nested(levels):
    return {"a": nested(levels - 1)} if levels else 1


@pytest.mark.parametrize(
    ("bad", "error", "words"),
    [
        ({"content": "x", "at": "next Tuesday"}, InvalidInput, "Message 2's at is not a readable time.*ISO"),
        ("broken \ud83d", InvalidInput, "lone surrogate at position 7"),
        ({"content": "x", "metadata": {"k": "\udc00"}}, InvalidInput, "lone surrogate"),
        ("é" * 600_000, LimitExceeded, "1,048,576 bytes"),
        ({"content": "x", "id": "가" * 3000}, LimitExceeded, "Message 2's id has 3,000 characters.*512"),
        ({"content": "x", "name": "가" * 3000}, LimitExceeded, "Message 2's name"),
        ({"content": "x", "metadata": nested(33)}, LimitExceeded, "32 levels"),
        ({"content": "x", "metadata": {"k": float("nan")}}, InvalidInput, "not JSON"),
        ({"content": "x", "metadata": {1: 2}}, InvalidInput, "not a string"),
        ({"content": "x", "role": "narrator"}, InvalidInput, "narrator"),
        ({"text": "x"}, InvalidInput, "no 'content'"),
        ({"content": 7}, InvalidInput, "must be a string"),
        (os.urandom, InvalidInput, "Pass a string"),
    ],
    ids=range(13),
)
def test_one_bad_message_refuses_the_batch_up_front(alice, server, bad, error, words):
    with pytest.raises(error, match=words):
        alice.add(["Fine.", bad, "Also fine."])
    assert server.count("(n {owner: 'user:alice'})") == 0


def test_input_at_the_limits_is_stored(memory):
    user = memory.user("😀" * 512)
    [message] = user.add(
        {"content": "I like figs.", "id": "가" * 512}, session="😀" * 512, metadata=nested(32)
    ).messages
    assert user.get(message.id) == message
    assert memory.users() == ["😀" * 512]


@pytest.mark.parametrize("bad", ["", "  ", None, 7, "x" * 513, "\ud800"], ids=range(6))
def test_a_bad_user_id_is_refused(memory, bad):
    with pytest.raises(InvalidInput, match="user id"):
        memory.user(bad)
