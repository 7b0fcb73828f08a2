import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from graphmem import GraphMemory

ROOT = Path(__file__).parents[2]
INSTALLED_AS = {"graphmem": "graphmem", "cypher": "graphmem_cypher", "schema": "graphmem_schema"}
DEMO = """
import atexit, runpy, sys
ours = lambda: [module.__file__ for name, module in sys.modules.items() if name.startswith("graphmem")]
atexit.register(lambda: print("Ran:", *ours(), sep="\\n"))
runpy.run_path(sys.argv.pop(1), run_name="__main__")
"""


def uv(*arguments):
    subprocess.run(
        [sys.executable, "-m", "uv", "--quiet", *arguments, "--python", sys.executable], check=True
    )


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


def test_the_wheel_runs_the_demo_on_the_real_models_outside_the_checkout(wheel, blank_server, tmp_path):
    site = tmp_path / "site"
    uv("pip", "install", "--no-deps", "--target", site, wheel)
    result = subprocess.run(
        [sys.executable, "-c", DEMO, site / "bin" / "graphmem", "demo", "--path", blank_server.path],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    story, _, ran = result.stdout.partition("Ran:\n")
    assert {Path(file).relative_to(site).parts[0] for file in ran.splitlines()} == set(INSTALLED_AS.values())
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
