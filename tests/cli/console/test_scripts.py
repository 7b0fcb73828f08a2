import csv
import io

import pytest

from graphmem.cli.console.script import pieces


def test_only_a_bare_semicolon_ends_a_statement():
    source = "RETURN ';', \"\\\";\" AS `a;` /* ; */ // it's;\n;;\n :format csv;\nMATCH (n\n:Boat); RETURN 'a;"
    assert [(piece.text, piece.finished) for piece in pieces(source)] == [
        ("RETURN ';', \"\\\";\" AS `a;` /* ; */ // it's;\n", True),
        (":format csv", True),
        ("MATCH (n\n:Boat)", True),
        ("RETURN 'a;", False),
    ]
    assert [piece.finished for piece in pieces("RETURN 1 /* ;")] == [False]
    assert [piece.text for piece in pieces("// nothing\n:help")] == [":help"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_script_reads_as_it_was_saved(script, encoding):
    text = ":param {city: '부산'}\r\n:format json\r\nRETURN $city AS city,\r\n  $n AS n, $user AS user"
    result = script(text.encode(encoding), "--params", '{"n": 3}', "--user", "alice")
    assert (result.code, result.err, result.json()) == (0, "", [{"city": "부산", "n": 3, "user": "alice"}])


def test_an_error_gives_its_place_in_the_script_and_the_rest_runs(script):
    result = script(
        "RETURN 1 AS a;\n\nRETURN 2 AS b; RETURN '😀', x;\nRETURN 1 / 0; RETURN 3 AS c", "--format=csv"
    )
    assert (result.code, result.out.split()) == (1, ["a", "1", "b", "2", "c", "3"])
    assert result.err.splitlines() == [
        "Error in line 3, column 28: Variable `x` not defined",
        "  RETURN 2 AS b; RETURN '😀', x;",
        " " * 30 + "^",
        "Error in line 4: / by zero",
    ]


def test_a_script_that_writes_stops_at_its_first_error(script, server):
    result = script("CREATE (:Kept);\nCREATE (:Lost) RETURN x;\nCREATE (:Lost);", "--write")
    assert (result.code, server.count("(:Kept)"), server.count("(:Lost)")) == (1, 1, 0)
    assert "nodes created: 1" in result.err and "line 2, column 23" in result.err


def test_only_reads_run_without_the_flag(script, server):
    refused = [
        "CREATE (:Intruder)",
        "PROFILE CREATE (:Intruder)",
        "CREATE INDEX intruder FOR (n:Intruder) ON n.x",
        "CREATE USER intruder SET PASSWORD 'long enough'",
        "SHOW USERS",
        "/* */ CYPHER 5 profile CALL dbms.listConfig()",
        "TERMINATE TRANSACTIONS 'neo4j-transaction-0'",
        "LOAD CSV FROM 'file:///boats.csv' AS row RETURN row",
        ":param x => COLLECT { LOAD CSV FROM 'file:///boats.csv' AS row RETURN row }",
    ]
    result = script(";\n".join(refused))
    assert (result.code, result.out, result.err.count("with --write")) == (1, "", len(refused))
    assert server.count("(:Intruder)") == 0
    assert len(server.query("SHOW USERS")) == 1


def test_stored_text_is_harmless_in_every_format(script, server):
    texts = ["=1+1", " @SUM(A1)", "-2", "\x1b[2J\r\x9b", 'a,"b"\nc', "[red]x[/]"]
    server.query("UNWIND $texts AS text CREATE (:Note {text: text, place: -1})", texts=texts)
    query = "MATCH (n:Note) RETURN n.text AS `=text`, n.place AS place, n.absent AS absent"
    header, *rows = csv.reader(io.StringIO(script(query, "--format", "csv").out))
    assert header == ["'=text", "place", "absent"]
    safe = ["'=1+1", "' @SUM(A1)", "'-2", r"\x1b[2J\r\x9b", *texts[4:]]
    assert sorted(rows) == sorted([text, "-1", ""] for text in safe)
    as_json, as_table = script(query, "--format", "json"), script("MATCH (n:Note) RETURN n.text, n")
    assert sorted(row["=text"] for row in as_json.json()) == sorted(texts)
    assert "[red]x[/]" in as_table.out
    error = script("RETURN `\x1b[2J`").err
    assert "not defined" in error
    assert not {"\x1b", "\x9b", "\r"} & set(as_json.out + as_table.out + error)


def test_graph_values_times_plans_and_warnings(script, server):
    server.query("CREATE (:Boat {name: 'Ida'})<-[:OWNS {since: date('2020-05-01')}]-(:Sailor)")
    path = script("MATCH p = (:Boat)--() RETURN p").out
    assert '(:Boat {name: "Ida"})<-[:OWNS {since: 2020-05-01}]-(:Sailor)' in path
    values = "RETURN [duration('P1D'), point({x: 1, y: 2}), datetime('2025-01-10T09:00+09:00')] AS v"
    assert script(values, "--format", "json").json() == [
        {"v": ["P1D", {"srid": 7203, "x": 1, "y": 2}, "2025-01-10T09:00:00+09:00"]}
    ]
    plan = script("PROFILE MATCH (b:Boat) RETURN b.name").out
    assert "Ida" in plan and "NodeByLabelScan" in plan and "db hits" in plan
    assert script("MATCH (b:Baot) RETURN b").err.count("Baot") == 1
    assert "OWNS" in script(":schema").out and "name" in script(":schema Boat").out


def test_a_timeout_ends_a_statement(script):
    endless = "UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN sum(a % b)"
    assert "timeout" in script(endless, "--timeout", "0.2").err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (":nope", ":help lists"),
        (":format xml", "table, json, csv"),
        (":limit -1", "number of rows"),
        (":param x", ":param name =>"),
        (":param x => nobody", "`nobody` not defined"),
        (":run nothing", "facts_as_of"),
        (":run fact_sources", "needs fact="),
        (":run facts_as_of asof=1", "no parameter 'asof'"),
        (":run facts_as_of as_of", "NAME=VALUE"),
        (":run entity_path from='a", "quotation"),
        ("RETURN $absent", "absent"),
        ("RETURN date('+999999-01-01')", "toString()"),
        ("RETURN '부산'".encode("cp949"), "Save it as UTF-8"),
    ],
    ids=range(13),
)
def test_bad_input_names_its_cause(script, text, cause):
    result = script(text)
    assert (result.code, result.out, result.err.count("\n")) == (1, "", 1)
    assert cause in result.err
