"""Servers that the tests start themselves.

To keep them running between runs, name a folder in GRAPHMEM_TEST_STORES.
"""

import json
import os
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from graphmem import GraphMemory
from graphmem.cli.main import main
from graphmem.db.database import Tx
from graphmem.extraction.choice import build_extractor
from tests.support import Clock, Server, WordBag

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:
        if "start_server" in item.fixturenames or "open_memory" in item.fixturenames:
            item.add_marker("server")


@pytest.fixture(scope="session", autouse=True)
def _columns_have_names():
    """Of every statement that any test runs, where there is more than one."""
    run = Tx.run

    def checked(tx, name, /, *arguments, **parameters):
        rows = run(tx, name, *arguments, **parameters)
        assert all(len(row) == 1 or all(map(str.isidentifier, row)) for row in rows[:1]), name
        return rows

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Tx, "run", checked)
        yield


@pytest.fixture(scope="session", autouse=True)
def _nothing_of_the_developer(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("NEO4J_", "LANGSMITH_", "LANGCHAIN_"))]:
            patch.delenv(name)
        patch.delenv("GRAPHMEM_USER", raising=False)
        patch.setenv("GRAPHMEM_HOME", str(tmp_path_factory.mktemp("home")))
        # These servers do not live long enough for the optimising compiler to pay off.
        patch.setenv("GRAPHMEM_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")
        patch.setenv("GRAPHMEM_REPLAN_INTERVAL", "10m")
        yield


@pytest.fixture(scope="session")
def start_server(tmp_path_factory, worker_id):
    kept = os.environ.get("GRAPHMEM_TEST_STORES")

    @contextmanager
    def started(name, **options):
        server = Server(Path(kept, worker_id, name) if kept else tmp_path_factory.mktemp(name), **options)
        try:
            server.wipe()
            yield server
        finally:
            server.driver.close()
            server.local.detach() if kept else server.local.stop()

    return started


@pytest.fixture(scope="session")
def _main_server(start_server):
    with start_server("main") as server:
        _open_as_english(server)
        yield server


def _open_as_english(server):
    """A store keeps the language that it is first opened with, which must not depend on the tests' order."""
    GraphMemory(path=server.path, embedder=WordBag()).close()


@pytest.fixture(scope="session")
def _spare_server(start_server):
    with start_server("spare") as server:
        yield server


@pytest.fixture(scope="session")
def old_server(start_server):
    with start_server("old", version="5.26.30") as server:
        yield server


@pytest.fixture
def server(_main_server):
    """Holds no memories. Its store is always opened with `WordBag()`."""
    _main_server.clear()
    return _main_server


@pytest.fixture
def blank_server(_spare_server):
    """Holds no store: for another embedder, other settings or a restore."""
    _spare_server.local.attach()
    _spare_server.wipe()
    return _spare_server


@pytest.fixture
def second_blank_server(_main_server):
    _main_server.wipe()
    yield _main_server
    _main_server.wipe()
    _open_as_english(_main_server)


@pytest.fixture(scope="session")
def spacy_extractor():
    return build_extractor("spacy")


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def open_memory(request, clock, spacy_extractor):
    """Opens a GraphMemory on `server`, or on the one given as `on`. Any argument can be overridden."""
    with ExitStack() as stack:

        def opened(on=None, **options):
            defaults = {"embedder": WordBag(), "extractor": spacy_extractor, "clock": clock}
            path = (on or request.getfixturevalue("server")).path
            return stack.enter_context(GraphMemory(path=path, **defaults | options))

        yield opened


@pytest.fixture
def memory(server, open_memory):
    return open_memory()


@pytest.fixture
def alice(memory):
    return memory.user("alice")


@pytest.fixture
def cli(server, clock, spacy_extractor, monkeypatch, capsys):
    """Runs the command line in this process, on `server` with the quick models."""
    initialise = GraphMemory.__init__

    def with_quick_models(self, *arguments, **options):
        given = {name: value for name, value in options.items() if value is not None}
        quick = {"embedder": WordBag(), "extractor": spacy_extractor, "clock": clock}
        initialise(self, *arguments, **quick | given)

    monkeypatch.setattr(GraphMemory, "__init__", with_quick_models)
    monkeypatch.setenv("GRAPHMEM_HOME", str(server.path))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["graphmem", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(code=ended.value.code or 0, out=out, err=err, json=lambda: json.loads(out))

    return run
