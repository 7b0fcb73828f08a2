"""Runs the manual's code, on the quick models and a scripted chat model."""

import ast
import asyncio
import inspect
import io
import json
import re
import shlex
import sys
import zipfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from examples.common import ScriptedModel
from graphmem import GraphMemory
from graphmem.core.times import system_clock
from graphmem.inference.embedding import DEFAULT_MODELS
from tests.importers.exports import chatgpt

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md")), ROOT / "schema" / "README.md"]
# These need a second server, or would stop the one that the tests share.
NOT_RUN = re.compile(r"://|graphmem (serve|demo )")
# What these promise depends on meaning, which a bag of words lacks.
ON_THE_REAL_ENCODERS = {"context.md"}


def blocks(page):
    return re.findall(r"^```(python|cypher|sh|toml)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.fixture
def clock():
    return system_clock


@pytest.fixture
def _reader(cli, page, request, tmp_path, monkeypatch):
    """A folder with the files that the pages name. Every memory that they open is closed afterwards."""
    monkeypatch.chdir(tmp_path)
    with zipfile.ZipFile("chatgpt-export.zip", "w") as archive:
        archive.writestr("conversations.json", json.dumps(chatgpt()))
    model = ScriptedModel(script=lambda _: "Noted.")
    monkeypatch.setattr("langchain.chat_models.init_chat_model", lambda _, **__: model)
    initialise = GraphMemory.__init__
    real = {}
    if page.name in ON_THE_REAL_ENCODERS:
        real = {"embedder": DEFAULT_MODELS["en"], "path": request.getfixturevalue("blank_server").path}
    with ExitStack() as opened:

        def open_until_the_end(self, *arguments, **options):
            initialise(self, *arguments, **real | options)
            opened.callback(self.close)

        monkeypatch.setattr(GraphMemory, "__init__", open_until_the_end)
        yield


def run_python(code, page, namespace):
    """A comment after a `print` is what it prints."""
    printed = {}
    namespace["print"] = lambda *values: printed.update(
        {sys._getframe(1).f_lineno: " ".join(map(str, values))}
    )
    result = eval(compile(code, page.name, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), namespace)
    if inspect.iscoroutine(result):
        asyncio.run(result)
    for number, line in enumerate(code.splitlines(), 1):
        if promised := re.search(r"print\(.*\)  # (.+)", line):
            assert printed[number] == promised[1]


@pytest.mark.usefixtures("_reader")
@pytest.mark.parametrize("page", [*filter(blocks, PAGES)], ids=lambda page: page.name)
def test_a_page_runs(page, cli, monkeypatch):
    def run(*arguments, piped=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped.encode())))
        result = cli(*arguments)
        assert result.code == 0 and "0 rows" not in result.err, (arguments, result.out, result.err)

    namespace = {"__name__": "manual"}
    if page.name == "console.md":
        run_python(next(code for kind, code in blocks(ROOT / "README.md") if kind == "python"), page, {})
    # Commands and queries look at what the page's Python has stored.
    for kind, code in sorted(blocks(page), key=lambda block: block[0] in ("sh", "cypher")):
        if kind == "python":
            run_python(code, page, namespace)
        elif kind == "cypher":
            query = re.sub(r"^%%cypher.*", "", code)
            run("console", "--user", "alice", "--params", '{"city": "Busan"}', piped=query)
        elif kind == "toml":
            Path(code.split()[1]).write_text(code)
        else:
            for line in code.splitlines():
                match [] if NOT_RUN.search(line) else shlex.split(line, comments=True):
                    case ["graphmem", *arguments]:
                        run(*arguments)
                    case ["echo", text, "|", "graphmem", *arguments, ">", _]:
                        run(*arguments, piped=text)
