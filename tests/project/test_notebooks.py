"""Each notebook runs in a real kernel, on the real models, and must show what its text says."""

import os
import re
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from jupyter_client import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
# The first stands for those that only erase their user. The rest leave prompts, threads or files behind.
RUN_TWICE = {"1_quick_start", "5_text_to_cypher", "6_langgraph_agent", "7_ageing"}
# By cell id: patterns that its output has. One that starts with "!" must be absent.
CLAIMS = {
    "1_quick_start": {
        "add": ["user lives_in Seoul", "peanuts", "Mina lives_in Lisbon"],
        "move": ["Busan 2025-06-02 open", "Seoul 2025-01-10 2025-06-02"],
        "recall": ["Busan", "outdated No longer true: user lives in Seoul"],
        "context": ["Busan", "peanuts"],
        "view": ["I moved to Busan"],
        "cypher": ["user lives in Busan 2025-06-02 I moved to Busan"],
    },
    "2_time_travel": {
        "history": ["Seoul.*Busan.*Seoul.*Hanbit Labs.*Haeundae Robotics"],
        "as-of": ["Busan", "Hanbit Labs", "!Seoul", "!Haeundae"],
        "late": [r"Seoul.*Daegu 2023-05.*Busan.*Seoul \S+ \S+ NaT"],
        "clocks": ["believed: Seoul", "now know: Daegu"],
    },
    "3_multi_hop": {
        "vector": ["day", "!Mondays"],
        "graph": ["sister is (called )?Mina", "Mina works at Aurora Books", "Mondays"],
        "path": ["sister.* Mina .* Aurora Books .*Mondays"],
    },
    "4_decisions": {
        "why": ["queue in PostgreSQL", "Redis : it cannot join", "worked No job was lost"],
        "superseded": ["queue to RabbitMQ", "PostgreSQL superseded 2025-12-05"],
        "similar": [r"\(worked\).*\(failed\)"],
        "view": ["queue to RabbitMQ", "!pages on the server"],
    },
    "5_text_to_cypher": {
        "wrong": ["Barra"],
        "learned": ["port Oban Examples shown to the model: 1", "!Coll"],
        "diff": [r"\+Only routes with status: 1"],
        "newcomer": ["port Mull Examples shown to the model: 0", "!Barra"],
        "revert": [r"alone\..*still run\..*alone\. \d+$"],
    },
    "6_langgraph_agent": {
        "remembers": ["aisle", "peanuts", "Busan"],
        "stranger": [r"^Tell me about yourself first\.$"],
        "facts": ["Seoul", "Busan"],
    },
    "7_ageing": {
        "dry-run": ["dry run", "2 archived"],
        "recall": ["penicillin", "!locker"],
        "facts": [r"Busan [^a-z]* UTC open \w+ \(expired\)", "Hanbit"],
        "cold": ["'cold', 'The parcel is in locker 14"],
        "stats": ["message cold 2"],
        "forget": ["Busan", "!Hanbit"],
        "erase": ["still known: False"],
    },
    "8_korean": {
        "add": ["lives_in 서울 ", "works_at 카카오 ", "땅콩"],
        "plot": ["until 2025-06-02"],
        "as-of": ["지금: 부산 3월: 서울"],
        "recall": ["재즈"],
    },
    "9_crm": {
        "chat": ["discovery.*proposal.*negotiation"],
        "march": ["D-17 Globex renewal proposal 52000", "!Initech"],
        "then": ["Globex acquired Initech.*Tom Reed", "!Jane"],
        "now": ["Globex acquired Initech.*Jane Park", "!Tom"],
        "path": ["Jane Park.*Globex.*Initech.*Initech pilot"],
    },
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory, _main_server, _spare_server):
    """The notebooks' store folders lead to servers that are running already."""
    made = tmp_path_factory.mktemp("notebooks")
    (made / "stores").mkdir()
    for name, server in {"en": _spare_server, "ko": _spare_server, "ferries": _main_server}.items():
        (made / "stores" / name).symlink_to(server.path)
    return made


@pytest.fixture(scope="module")
def kernel(folder):
    """One for all, so that the models' libraries are imported once."""
    manager = AsyncKernelManager(transport="ipc", ip=str(folder / "k"))
    own = {"GRAPHMEM_HOME": str(folder / "home"), "IPYTHONDIR": str(folder / "ipython")}
    run_sync(manager.start_kernel)(cwd=folder, env=os.environ | own)
    yield manager
    run_sync(manager.shutdown_kernel)(now=True)


def run(name, kernel):
    """What each cell shows, as text."""
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell("%reset -f"))
    # They leave it open for the reader's own cells.
    notebook.cells.append(nbformat.v4.new_code_cell("memory.close()"))
    client = NotebookClient(notebook, km=kernel)
    try:
        client.execute()
    finally:
        client.kc.stop_channels()
    return {
        cell.id: " ".join(" ".join(map(text_of, cell.get("outputs", ()))).split()) for cell in notebook.cells
    }


def text_of(output):
    if output.output_type == "stream":
        return output.text if output.name == "stdout" else ""
    if "text/html" not in output.data:
        return output.data["text/plain"]
    page = BeautifulSoup(output.data["text/html"], "html.parser")
    if page.iframe:
        return BeautifulSoup(page.iframe["srcdoc"], "html.parser").select_one("#scene").string
    return page.get_text(" ")


@pytest.mark.parametrize("name", sorted(file.stem for file in NOTEBOOKS.glob("*.ipynb")))
def test_a_notebook_shows_what_it_says(name, folder, kernel, blank_server, second_blank_server):
    for _ in range(2 if name in RUN_TWICE else 1):
        shown = run(name, kernel)
        for cell, patterns in CLAIMS[name].items():
            for pattern in patterns:
                is_there = bool(re.search(pattern.removeprefix("!"), shown[cell]))
                assert is_there != pattern.startswith("!"), f"{cell}: {pattern} in {shown[cell]:.2000}"
    assert not (folder / "home").exists(), "it opened the reader's own store"
