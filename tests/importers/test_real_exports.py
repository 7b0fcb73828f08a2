"""Files as the services and spreadsheets really write them."""

import io
import json
import zipfile

import pytest

from graphmem import InvalidInput
from graphmem.importers import import_history, preview_import
from tests.support import objects, texts, utc


@pytest.fixture
def load(alice, tmp_path):
    def load(content, name="history.json", **options):
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return import_history(alice, tmp_path / name, **options)

    return load


def said(alice):
    return [message for session in alice.sessions() for message in alice.session(session.name).messages()]


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def conversation(name, *messages, **more):
    mapping = {
        str(n): {
            "parent": str(n - 1),
            "message": {"id": f"{name}-{n:020}", "create_time": 1.74e9 + n, **each},
        }
        for n, each in enumerate(messages)
    }
    return {"id": name, "mapping": mapping, **more}


def turn(role, text, **more):
    return {"author": {"role": role}, "content": {"content_type": "text", "parts": [text]}, **more}


def test_openais_privacy_download(load, alice):
    saved = "1. [2024-05-01]. User is allergic to sesame.\n\n2. [2024-06-01]. User lives in Ghent."
    context = turn("assistant", "") | {
        "content": {"content_type": "model_editable_context", "model_set_context": saved}
    }
    cited = 'Try \ue200entity\ue202["city","Bruges",0]\ue201. \ue200cite\ue202turn0search1\ue201'
    hidden = turn("user", "Hidden", metadata={"is_visually_hidden_from_conversation": True})
    chats = [
        conversation("a", context, hidden, turn("user", "Where to?"), turn("assistant", cited)),
        conversation("b", context, turn("assistant", "User plays the oboe.", recipient="bio")),
        conversation("c", turn("user", "I live in Atlantis."), is_do_not_remember=True),
    ]
    inner = zipped({"conversations.json": json.dumps(chats)})
    files = {"User Online Activity/Conversations__user-1.zip": inner, "Financial/Payments.csv": "sum\n20"}
    report = load(zipped(files), "export.zip")
    assert texts(alice.session("a").messages()) == ["Where to?", "Try Bruges."]
    assert sorted(objects(alice.facts.list())) == ["Ghent", "oboe", "sesame"]
    assert sorted(report.skipped.values()) == [1, 1, 1, 2]
    assert load(zipped(files), "export.zip").added == 0


def test_claudes_export(load, alice):
    def message(n, parent, sender, text, **more):
        ids = {
            "uuid": f"{n:032}",
            "parent_message_uuid": f"{parent:032}",
            "created_at": f"2025-01-01T00:0{n}:00Z",
        }
        return ids | {"sender": sender, "text": text, "content": [], **more}

    pasted = [{"file_name": "mail.txt", "extracted_content": "I live in Tallinn."}]
    blocks = [{"type": "thinking", "thinking": "Hm"}, {"type": "text", "text": "Noted."}]
    messages = [
        message(1, 0, "human", "I'm allergic to peanuts."),
        message(2, 0, "human", "I'm allergic to sesame.", attachments=pasted, files=[{"file_name": "a.png"}]),
        message(3, 2, "assistant", "Hm Noted.", content=blocks),
    ]
    report = load([{"uuid": "c" * 32, "name": "Food", "chat_messages": messages}])
    assert (report.formats, objects(alice.facts.list()), len(report.skipped)) == (("claude",), ["sesame"], 3)
    assert texts(said(alice)) == ["~~~\nI live in Tallinn.\n~~~", "I'm allergic to sesame.", "Noted."]
    assert said(alice)[0].metadata == {"title": "Food", "attachment": "mail.txt"}


def test_responses_items(load, alice):
    items = [
        {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "Weather?"}]},
        {"type": "reasoning", "summary": []},
        {"type": "function_call", "call_id": "c1", "name": "weather", "arguments": '{"city": "Ghent"}'},
        {"type": "function_call_output", "call_id": "c1", "output": "Rain"},
    ]
    assert load({"items": items}).skipped == {"model's hidden reasoning": 1}
    assert [each.role for each in said(alice)] == ["user", "assistant", "tool"]
    assert alice.tool_calls.lookup("weather", {"city": "Ghent"}).result == "Rain"


def test_mem0s_pages_and_expiry(load, alice):
    with pytest.warns(UserWarning, match="where get_all stops"):
        load({"results": [{"memory": f"Note {n}"} for n in range(20)]})
    results = [{"memory": f"Pass {year}", "expiration_date": f"{year}-01-01"} for year in (2020, 2999)]
    with pytest.warns(UserWarning, match="one page of a longer list"):
        report = load({"count": 9, "next": "page=2", "results": results})
    assert report.skipped == {"memory that had expired": 1}
    assert alice.recall("Pass 2999", kinds="message")[0].record.ttl.days > 350_000


def test_a_forgotten_fact_stays_forgotten(load, alice, server):
    export = {"results": [], "relations": [{"source": "Odile", "relationship": "keeps", "target": "newts"}]}
    load(export)
    alice.forget(alice.facts.list()[0])
    assert (load(export).added, server.holding("newts")) == (0, [])


@pytest.mark.parametrize(
    ("table", "metadata"),
    [
        ("timestamp,message,response\n2025-01-10,Hi,Hello", {}),
        ("timestamp,user,assistant\n2025-01-10,Hi,Hello", {}),
        ("question,answer,Notes\nHi,Hello,polite", {"Notes": "polite"}),
    ],
)
def test_no_column_vanishes(load, alice, table, metadata):
    load(table, "chat.csv")
    assert [(m.role, m.text, m.metadata) for m in said(alice)] == [
        ("user", "Hi", metadata),
        ("assistant", "Hello", metadata),
    ]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "We met in São Paulo and paid £5."),
        ("shift_jis", "東京に住んでいます"),
        ("gbk", "我住在北京，喜欢喝茶"),
    ],
)
def test_a_guessed_encoding_is_right_and_named(load, alice, encoding, text):
    with pytest.warns(UserWarning, match="was read as"):
        load(f"role,content\nuser,{text}\n".encode(encoding), "chat.csv")
    with pytest.warns(UserWarning, match="was read as"):
        alice.add_document(content=text.encode(encoding), name="a.txt")
    assert texts(said(alice)) == [alice.read_document("a.txt").text] == [text]


@pytest.mark.parametrize(
    ("header", "time"),
    [
        ("timestamp", "2025-01-10 09:30 (KST)"),
        ("timestamp (KST)", "2025-01-10 09:30"),
        ("date (UTC+9)", "2025-01-10 (Fri) 09:30"),
        ("timestamp [Asia/Seoul]", "2025-01-10 09:30"),
        ("timestamp (KST)", "2025-01-10T00:30Z"),
    ],
)
def test_a_zone_in_brackets_counts(tmp_path, header, time):
    (tmp_path / "a.csv").write_text(f"{header},text\n{time},Hi\n")
    assert preview_import(tmp_path / "a.csv").first_at == utc("2025-01-10T00:30")


def test_a_tsv_cell_may_start_with_a_quotation(load, alice):
    load('role\ttext\nuser\t"Dune" is long\nuser\t"Unclosed\nuser\t"Two\nlines"\n', "chat.tsv")
    assert texts(said(alice)) == ['"Dune" is long', '"Unclosed', "Two\nlines"]


def test_markdown_is_sent_to_documents(load):
    with pytest.raises(InvalidInput, match="documents add"):
        load("# Notes\nBuy milk", "notes.md")
