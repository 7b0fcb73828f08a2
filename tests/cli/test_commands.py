import json
import subprocess
import sys

import pytest

from tests.support import run_graphmem, texts


def test_the_commands_do_what_python_does(cli, alice):
    assert "+ user lives in Seoul" in cli("add", "I live in Seoul.", "--at", "2025-01-10", "-u", "alice").out
    added = cli(
        "add", "I moved to Busan.", "--at", "2025-06-02", "--session", "s", "-u", "alice", "--json"
    ).json()
    assert added["closed"][0]["object"] == "Seoul"
    assert [
        fact["object"] for fact in cli("facts", "--as-of", "2025-03-01", "-u", "alice", "--json").json()
    ] == ["Seoul"]
    assert cli("facts", "history", "-u", "alice").out.count("lives in") == 2
    hits = cli("recall", "Where do I live?", "-k", 3, "-u", "alice", "--json").json()
    assert [hit["id"] for hit in hits] == [hit.id for hit in alice.recall("Where do I live?", k=3)]
    assert hits[0]["record"]["session"] == "s"
    assert "path: query" in cli("recall", "home", "-u", "alice").out
    assert (
        cli("context", "home", "--budget", 60, "-u", "alice").out.strip()
        == alice.context("home", budget=60).text
    )
    assert cli(
        "cypher", "MATCH (f:Fact {object: $o}) RETURN count(f) AS n", "--params", '{"o": "Busan"}', "--json"
    ).json() == [{"n": 1}]
    assert cli("profile", "-u", "alice").out == "User lives in Busan.\n"
    assert "Busan (place)" in cli("entities", "-u", "alice").out
    assert (cli("users").out, cli("sessions", "-u", "alice").out.split()[0]) == ("alice\n", "s")
    assert cli("get", hits[0]["id"], "-u", "alice").json()["text"] == "I moved to Busan."
    assert "Forgot 1 messages" in cli("forget", hits[0]["id"], "-u", "alice").out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_messages_come_from_a_file(cli, memory, tmp_path, encoding):
    file = tmp_path / "chat.json"
    file.write_text(json.dumps([{"role": "user", "content": "Café?"}], ensure_ascii=False), encoding)
    assert cli("add", "--messages", file, "--session", "s").code == 0
    assert texts(memory.user("default").session("s").messages()) == ["Café?"]


def test_stored_escapes_do_not_reach_the_terminal(cli):
    cli("add", "moss \x1b[2J [bold]x\x9b")
    for command in (
        ("recall", "moss"),
        ("recall", "moss", "--json"),
        ("cypher", "MATCH (m:Message) RETURN m.text"),
    ):
        out = cli(*command).out
        assert ("\x1b" in out, "\x9b" in out, "[bold]" in out) == (False, False, True)


@pytest.mark.parametrize(
    "arguments",
    [
        ("add", "x", "--at", "soon"),
        ("add", "x", "-u", ""),
        ("add", "x", "--metadata", "{"),
        ("add", "bad \udcff"),
        ("add",),
        ("cypher", "RETRUN\n1"),
        ("get", "nothing"),
        ("recal",),
    ],
    ids=range(8),
)
def test_an_error_is_one_line(cli, arguments):
    result = cli(*arguments)
    assert (result.code != 0, result.out, result.err.count("\n"), result.err[:7]) == (True, "", 1, "Error: ")


def test_a_store_with_a_langchain_embedder_can_be_inspected(alice, server):
    alice.facts.add("user", "likes", "figs")
    assert "user likes figs" in run_graphmem("--path", server.path, "facts", "-u", "alice").stdout
    assert "embedder=" in run_graphmem("recall", "figs", "--path", server.path).stderr


@pytest.mark.parametrize("code", ["from graphmem import *", "from graphmem.cli.main import main; main()"])
def test_importing_and_help_load_no_model_library(code):
    report = "import atexit, sys; atexit.register(lambda: print({'torch', 'spacy'} & set(sys.modules)))"
    printed = subprocess.check_output([sys.executable, "-c", f"{report}; {code}", "--help"], text=True)
    assert printed.endswith("set()\n")
