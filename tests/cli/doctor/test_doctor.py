import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from graphmem.inference.embedding import DEFAULT_MODELS
from graphmem.inference.onnx_model import OnnxModel, export_folder
from tests.support import run_graphmem


def findings(result):
    return {finding["check"]: finding for finding in result.json()}


def statuses(result):
    return {check: finding["status"] for check, finding in findings(result).items()}


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache, on a machine with no Java."""
    monkeypatch.setenv("GRAPHMEM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("JAVA_HOME", raising=False)
    return tmp_path / "cache"


def test_a_sound_installation(cli, alice):
    alice.add("I live in Seoul.")
    OnnxModel(DEFAULT_MODELS["en"]).probe()
    result = cli("doctor", "--json", "--embedder", DEFAULT_MODELS["en"])
    checks = ["Cache", "Store", "Java", "Neo4j", "Server", "Schema", "Embedder", "Extractor"]
    assert (result.code, statuses(result)) == (0, dict.fromkeys(checks, "ok"))
    assert re.search(r"WordBag, from LangChain\n +→ Pass it as embedder=", cli("doctor").out)


def test_a_new_machine_is_left_as_it_is(cli, cache, tmp_path):
    result = cli("doctor", "--json", "--path", tmp_path / "store")
    notes = {check for check, finding in findings(result).items() if finding["fix"]}
    assert (result.code, notes) == (0, {"Java", "Neo4j", "Server", "Embedder", "Extractor"})
    assert list(tmp_path.iterdir()) == []


def test_damage_is_named_with_its_fix(cli, cache, tmp_path, monkeypatch):
    damaged = {
        "Java": "java-25",
        "Neo4j": "neo4j-2026.08.1",
        "Embedder": export_folder(DEFAULT_MODELS["en"]).name,
        "Extractor": "spacy-en_core_web_sm-3.8.0",
    }
    for name in damaged.values():
        (cache / name).mkdir(parents=True)
    monkeypatch.setenv("GRAPHMEM_HEAP", "lots")
    result = cli("doctor", "--json", "--path", tmp_path / "store")
    problems = {check for check, status in statuses(result).items() if status == "problem"}
    assert (result.code, problems) == (1, {*damaged, "Memory"})
    for check, name in damaged.items():
        assert name in str(findings(result)[check]) and "Delete" in findings(result)[check]["fix"]
    (tmp_path / "file").touch()
    assert statuses(cli("doctor", "--json", "--path", tmp_path / "file"))["Store"] == "problem"


def test_a_wrong_password_and_a_newer_schema(cli, blank_server, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "wrong")
    assert "NEO4J_PASSWORD" in findings(cli("doctor", "--json", "--uri", blank_server.uri))["Server"]["fix"]
    monkeypatch.setenv("NEO4J_PASSWORD", blank_server.auth[1])
    assert statuses(cli("doctor", "--json", "--uri", blank_server.uri))["Schema"] == "note"
    assert blank_server.count("()") == 0
    blank_server.query("CREATE (:GraphMem {uid: 'store', schema_version: 999})")
    assert findings(cli("doctor", "--json", "--uri", blank_server.uri))["Schema"]["fix"] == "Upgrade graphmem"


def test_the_fix_for_a_missing_index_works(cli, script, blank_server, open_memory):
    open_memory(on=blank_server)
    store = ("--path", blank_server.path)
    blank_server.query("DROP INDEX graphmem_calls")
    finding = findings(cli("doctor", "--json", *store))["Schema"]
    assert (finding["status"], finding["detail"]) == ("problem", "The index graphmem_calls is missing")
    _, cypher, command = re.findall("`(.+?)`", finding["fix"])
    assert script(cypher, "--write", *store).code == cli(*command.split()[1:], *store).code == 0
    assert statuses(cli("doctor", "--json", *store))["Schema"] == "ok"


def test_bash_completes_commands_and_query_names():
    program = f"""
        PATH={Path(sys.executable).parent}:$PATH
        {run_graphmem("completion", "bash").stdout}
        try() {{ COMP_WORDS=(graphmem "$@") COMP_CWORD=$# COMPREPLY=(); _graphmem_completion graphmem; }}
        try doc; echo "${{COMPREPLY[@]}}"
        try queries run fact; echo "${{COMPREPLY[@]}}"
    """
    printed = subprocess.check_output([shutil.which("bash"), "-c", program], text=True)
    assert printed.splitlines() == ["doctor documents", "fact_sources facts_as_of"]
