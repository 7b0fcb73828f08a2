import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from graphmem import GraphMemory

ROOT = Path(__file__).parents[2]
INSTALLED_AS = {"graphmem": "graphmem", "cypher": "graphmem_cypher", "schema": "graphmem_schema"}
FORK = """
import os, sys
from graphmem.db.database import open_database
database = open_database(None, None, None, None, sys.argv[1])
with database.session("WRITE") as session:
    transaction = session.begin_transaction()
    transaction.run("CREATE (:BeforeTheFork)").consume()
    if not os.fork():
        database.ping()
        os._exit(0)
    assert os.wait()[1] == 0
    transaction.commit()
database.close()
"""


def uv(*arguments, python=sys.executable):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments, "--python", python], check=True)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from a copy, so that nothing left by an earlier build gets in."""
    source = tmp_path_factory.mktemp("source")
    for folder in INSTALLED_AS:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "setup.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    uv("build", "--wheel", source)
    return next(source.glob("dist/*.whl"))


def test_the_wheel_holds_every_file_and_the_licence(wheel):
    held = set(zipfile.ZipFile(wheel).namelist())
    wanted = {
        f"{package}/{file.relative_to(ROOT / folder)}"
        for folder, package in INSTALLED_AS.items()
        for file in (ROOT / folder).rglob("*.*")
        if file.suffix not in (".pyc", ".md")
    }
    assert wanted - held == set()
    assert "graphmem/py.typed" in held and any(name.endswith(".dist-info/licenses/LICENSE") for name in held)


@pytest.fixture(scope="module")
def plain_install(wheel, tmp_path_factory):
    """With no extra, and so with the newest driver allowed: only neomodel holds it back in the lock."""
    folder = tmp_path_factory.mktemp("plain")
    locked = (ROOT / "requirements.lock").read_text().splitlines(keepends=True)
    (folder / "pins.txt").write_text("".join(pin for pin in locked if not pin.startswith("neo4j")))
    uv("venv", folder / "env")
    uv("pip", "install", "--constraint", folder / "pins.txt", wheel, python=folder / "env")
    return folder / "env"


def test_a_plain_install_has_no_torch(plain_install):
    installed = {path.name.split("-")[0] for path in plain_install.glob("lib/*/site-packages/*.dist-info")}
    assert "onnxruntime" in installed and "torch" not in installed


def test_with_the_newest_driver_a_fork_leaves_the_parents_transaction_open(plain_install, server, tmp_path):
    subprocess.run([plain_install / "bin" / "python", "-c", FORK, server.path], cwd=tmp_path, check=True)
    assert server.count("(:BeforeTheFork)") == 1


def test_a_plain_install_runs_the_demo_on_the_real_models(plain_install, blank_server, tmp_path):
    result = subprocess.run(
        [plain_install / "bin" / "graphmem", "demo", "--path", blank_server.path],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    story = result.stdout
    assert "Now: user lives in Busan" in story
    assert "As of March 2025: user lives in Seoul" in story
    top_five = story.split("tech stack?")[1].split("3. Text")[0]
    assert ("Next.js" in top_five, "Supabase" in top_five) == (True, True)
    applied, unrelated = story.split("dinner tonight?")[1].split("4. A decision")[0].split("mercury?")
    assert "spicy food" in applied.split("Preferences:")[1] and "recalled: nothing" in unrelated
    assert "keep your answers short" in applied and "keep your answers short" in unrelated
    assert "Instead of: Shopify" in story
    with GraphMemory(path=blank_server.path) as memory:
        assert "Busan" in memory.user("alice").recall("Which city is my home?")[0].text
