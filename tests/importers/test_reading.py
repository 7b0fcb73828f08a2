import gzip
import json
import zipfile

import pytest

from graphmem import InvalidInput, Policy
from graphmem.importers import json_records, preview_import
from graphmem.importers.report import Tally
from graphmem.importers.source import Source
from graphmem.store.checks import Checks
from tests.importers.exports import TALK, chatgpt, json_lines, mem0, openai, saved

KINDS = {"user": "human", "assistant": "ai"}
SHAPES = [
    ("chatgpt", chatgpt()),
    ("chatgpt", {"conversations": chatgpt()}),
    ("openai", json_lines(openai())),
    ("openai", f"```json\n{json.dumps(openai())}\n```"),
    ("openai", openai()["messages"]),
    ("openai", json_lines(*openai()["messages"])),
    ("openai", [openai()["messages"]]),
    ("sharegpt", [{"conversations": [{"from": KINDS[r], "value": t} for r, t in TALK]}]),
    ("langchain", [{"type": KINDS[r], "data": {"content": t}} for r, t in TALK]),
    ("langchain", {"messages": [{"type": KINDS[r], "content": t} for r, t in TALK]}),
    (
        "langchain",
        [
            {"lc": 1, "type": "constructor", "id": [f"{KINDS[r]}Message"], "kwargs": {"content": t}}
            for r, t in TALK
        ],
    ),
    ("csv", "role,content\n" + "".join(f"{r},{t}\n" for r, t in TALK)),
    ("csv", "Question,Answer\nI live in Ghent.,A fine town.\nI moved to Porto.,\n"),
]
TABLE = (
    "role,content,at\nuser,Café near the crêperie,2024-03-25 09:00\nassistant,Très bien,2024-03-26 09:00\n"
)


def read(path, **options):
    source = Source(path, options, Checks(Policy()))
    source.survey()
    return list(source.entries(Tally()))


def essence(turns):
    return [(turn.id, turn.session, turn.role, turn.content, turn.at) for turn in turns]


@pytest.mark.parametrize(("format", "content"), SHAPES)
def test_the_content_gives_the_format(tmp_path, format, content):
    path = saved(tmp_path, content)
    assert [(turn.role, turn.content) for turn in read(path)] == TALK
    report = preview_import(path)
    assert (report.formats, report.sessions) == ((format,), 1)


def test_a_zip_gives_its_conversations_and_counts_the_rest(tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("export/conversations-000.json", json.dumps(chatgpt()))
        archive.writestr("export/user.json", '{"email": "a@example.org"}')
    report = preview_import(tmp_path / "export.zip")
    assert report.messages == 3
    assert report.skipped == {"message on an abandoned branch": 1, "file that holds no history": 1}


@pytest.mark.parametrize(
    "content",
    [
        TABLE.replace(",", ";"),
        TABLE.replace(",", "\t").encode("utf-16"),
        TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
        TABLE.encode("cp1252"),
        TABLE.replace("user", "ＵＳＥＲ"),
        TABLE.replace("role,content,at", "ROLE , Message,Created At (UTC)"),
        "Messages\nExported in May,,\n\n" + TABLE.replace("\n", "\n,,\n\n"),
        TABLE.replace("2024-03-25", "25.03.2024").replace("2024-03-26", "26.03.2024"),
        gzip.compress(TABLE.encode(), mtime=0),
    ],
    ids=range(9),
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(tmp_path, content):
    assert essence(read(saved(tmp_path, content))) == essence(read(saved(tmp_path, TABLE, "clean")))


def test_a_table_from_korean_windows(tmp_path):
    table = "날짜,역할,내용\n2024. 3. 1. 오후 6:00,사용자,부산으로 이사했어요\n".encode("cp949")
    [turn] = read(saved(tmp_path, table), timezone="Asia/Seoul")
    assert (turn.content, turn.at.isoformat()) == ("부산으로 이사했어요", "2024-03-01T18:00:00+09:00")


@pytest.mark.parametrize(
    "spelling",
    [
        *("1711357200", "1711357200000", "45376.375", "20240325090000", "3/25/24 9:00", "25-Mar-2024 09:00"),
        *("March 25th, 2024 at 9:00 AM", "Mon, 25 Mar 2024 18:00:00 GMT+9", "2024/03/25 (Mon) 02:00 PDT"),
        "2024년 3월 25일 오전 9시",
    ],
)
def test_spellings_of_one_time(tmp_path, spelling):
    [turn] = read(saved(tmp_path, f'text,date\nHello,"{spelling}"\n'))
    assert turn.at.timestamp() == 1711357200


def test_an_ambiguous_date_is_named_unless_something_settles_it(tmp_path):
    table = "text,date\nOne,2024-01-01\nTwo,01/02/2024\n"
    with pytest.raises(InvalidInput, match=r"line 3: the date 01/02/2024 is ambiguous.*--date-order"):
        read(saved(tmp_path, table))
    assert read(saved(tmp_path, table), date_order="mdy")[1].at.month == 1
    assert read(saved(tmp_path, f"{table}Three,25/02/2024\n"))[1].at.month == 2


def test_broken_rows_are_named_and_the_rest_is_read(tmp_path):
    rows = [
        'user,"Two\nlines",2024-01-01',
        "user,Soon,10:30",
        "wizard,Hi,",
        "user,Yes, please,2024-01-01",
        "user,,",
    ]
    path = saved(tmp_path, "\n".join(["role,text,at", *rows, 'user,"Never closed,']))
    report = preview_import(path)
    assert [each.where for each in report.broken] == [f"history line {n}" for n in (4, 5, 6, 8)]
    assert (report.messages, report.skipped) == (1, {"broken record": 4, "empty message": 1})
    with pytest.raises(InvalidInput, match="line 4: '10:30' is not a readable time"):
        preview_import(path, strict=True)


@pytest.mark.parametrize("block", [7, 1_000_000])
def test_broken_json_is_named_wherever_the_blocks_end(tmp_path, monkeypatch, block):
    monkeypatch.setattr(json_records, "_BLOCK", block)
    long = openai([("user", "word " * 999)])
    lines = json_lines(
        long, '{"messages": [{"role": "us', "", {"messages": [7, {"content": "Hi"}]}, "5", long
    )
    report = preview_import(saved(tmp_path, lines))
    assert [each.where[8:] for each in report.broken] == ["line 2", "line 4, message 1", "line 5"]
    assert (report.messages, report.sessions) == (3, 3)
    with pytest.raises(InvalidInput, match=r"line \d+ is not valid JSON \(it ends too soon\)"):
        preview_import(saved(tmp_path, json.dumps([long, long], indent=1)[:-2]))


def test_calls_without_ids_are_paired_with_their_results(tmp_path):
    turns = [
        {"from": "function_call", "value": '{"name": "tide", "arguments": {"port": "Porto"}}'},
        {"from": "observation", "value": '{"metres": 3}'},
    ]
    call, result = read(saved(tmp_path, [{"conversations": turns}]))
    assert call.tool_calls[0]["id"] == result.tool_call_id is not None


def test_ids_stay_when_the_history_grows(tmp_path):
    talk = [*TALK, ("assistant", "Noted."), ("user", "ok"), ("user", "ok")]
    before = essence(read(saved(tmp_path, json_lines(openai(talk)))))
    after = essence(read(saved(tmp_path, json_lines(openai(TALK[1:]), openai([*talk, ("user", "ok")])))))
    assert set(before) < set(after)
    assert len({row[:2] for row in after}) == 9


def test_other_columns_are_kept_and_any_can_be_the_text(tmp_path):
    [note] = read(saved(tmp_path, "id,Remark,Mood\n1,Hello,calm\n"), columns={"content": "remark"})
    assert (note.content, note.session, note.metadata) == (
        "Hello",
        None,
        {"Mood": "calm", "original_id": "1"},
    )


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "empty file"),
        ("a,b\n1,2\n", {}, "--column"),
        (bytes(range(256)), {}, "encoding|neither JSON"),
        (b"PK\x03\x04 and no more", {}, "Cannot read"),
        ({"weather": "fine"}, {}, "none of the known formats"),
        ("[" * 100_000, {}, "nested too deeply"),
        (mem0("ann"), {"format": "chatgpt"}, "line 3: A field is missing"),
        (mem0("ann"), {"from_user": "bo"}, "another user's record: 1"),
        (mem0("ann"), {"timezone": "Mars"}, "no time zone"),
    ],
    ids=range(9),
)
def test_what_cannot_be_imported_says_why(tmp_path, content, options, message):
    with pytest.raises(InvalidInput, match=message):
        preview_import(saved(tmp_path, content), **options)
