import asyncio
import hashlib
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from graphmem.core.errors import SetupError
from graphmem.local import maven
from graphmem.local.fetch import fetch_once, one_line
from graphmem.local.folders import cache_dir, default_store
from graphmem.local.java import java_home
from graphmem.local.mirrors import channel_location
from graphmem.local.pipelines import spacy_pipeline
from graphmem.local.server import LocalServer


def publish(mirror, monkeypatch, name, version, files):
    """Make the mirror a conda channel with one package."""
    index = {
        "name": name,
        "version": version,
        "build": "0",
        "build_number": 0,
        "subdir": "noarch",
        "depends": [],
    }
    contents = {
        **files,
        "info/index.json": json.dumps(index).encode(),
        "info/files": "\n".join(files).encode(),
    }
    folder = mirror.root / "conda-forge" / "noarch"
    folder.mkdir(parents=True)
    package = folder / f"{name}-{version}-0.tar.bz2"
    with tarfile.open(package, "w:bz2") as archive:
        for path, data in contents.items():
            entry = tarfile.TarInfo(path)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    index |= {"sha256": hashlib.sha256(package.read_bytes()).hexdigest(), "size": package.stat().st_size}
    (folder / "repodata.json").write_text(
        json.dumps({"info": {"subdir": "noarch"}, "packages": {package.name: index}})
    )
    monkeypatch.setenv("CONDA_CHANNEL_ALIAS", mirror.url)
    return package


@pytest.fixture
def pipeline_package(cache, mirror, monkeypatch):
    files = {"site-packages/xx_tiny/xx_tiny-3.8.0/meta.json": b'{"lang": "xx"}'}
    return publish(mirror, monkeypatch, "spacy-model-xx_tiny", "3.8.0", files)


def test_folders_follow_the_environment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRAPHMEM_CACHE", "cache")
    monkeypatch.setenv("GRAPHMEM_HOME", "store")
    assert (cache_dir(), default_store()) == (tmp_path / "cache", tmp_path / "store")
    monkeypatch.setenv("GRAPHMEM_HOME", "")
    assert default_store().name == "graphmem"
    assert list(tmp_path.iterdir()) == []


def test_many_callers_fetch_once_and_say_so_on_stderr(cache, capsys):
    fills = []

    def fill(job):
        fills.append(job)
        time.sleep(0.2)
        (job.staging / "file").write_text("whole")

    with ThreadPoolExecutor(6) as pool:
        texts = pool.map(lambda _: (fetch_once("thing", "a thing", fill) / "file").read_text(), range(6))
        assert list(texts) == ["whole"] * 6
    assert len(fills) == 1
    printed = capsys.readouterr()
    assert printed.out == ""
    assert "Fetching a thing" in printed.err


def test_a_killed_fetch_resumes_with_its_downloads_and_none_of_its_output(cache):
    script = """
import time
from graphmem.local.fetch import fetch_once
def fill(job):
    (job.downloads / "first").write_text("saved")
    (job.staging / "torn").write_text("ha")
    print("halfway", flush=True)
    time.sleep(60)
fetch_once("thing", "a thing", fill)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as fetcher:
        assert fetcher.stdout.readline() == "halfway\n"
        fetcher.kill()
    assert not (cache / "thing").exists()

    folder = fetch_once("thing", "a thing", lambda job: shutil.copy(job.downloads / "first", job.staging))
    assert {file.name: file.read_text() for file in folder.iterdir()} == {"first": "saved"}
    assert not (cache / "partial" / "thing").exists()


def test_a_cache_that_cannot_be_written_is_named(cache):
    cache.write_text("a file")
    with pytest.raises(SetupError, match="GRAPHMEM_CACHE"):
        fetch_once("thing", "a thing", print)


def test_a_pipeline_comes_from_the_mirror_once_even_inside_an_event_loop(pipeline_package, mirror):
    async def notebook_cell():
        return spacy_pipeline("xx_tiny")

    folder = asyncio.run(notebook_cell())
    assert json.loads((folder / "meta.json").read_text()) == {"lang": "xx"}
    mirror.served.clear()
    assert spacy_pipeline("xx_tiny") == folder
    assert mirror.served == []


def test_a_download_that_is_cut_off_fails_in_one_line_and_then_succeeds(pipeline_package, mirror, cache):
    mirror.cut = (".tar.bz2",)
    with pytest.raises(SetupError, match=r"xx_tiny.*try again") as failure:
        spacy_pipeline("xx_tiny")
    assert "\n" not in str(failure.value)
    assert [entry.name for entry in cache.iterdir()] == ["partial"]
    mirror.cut = ()
    assert (spacy_pipeline("xx_tiny") / "meta.json").is_file()


def test_a_download_with_the_wrong_checksum_is_refused(pipeline_package, cache):
    with tarfile.open(pipeline_package, "w:bz2") as archive:
        archive.addfile(tarfile.TarInfo("other"))
    with pytest.raises(SetupError, match="checksum"):
        spacy_pipeline("xx_tiny")
    assert [entry.name for entry in cache.iterdir()] == ["partial"]


@pytest.mark.parametrize(("name", "cause"), [("xx_absent", "no such package"), ("../up", "not the name")])
def test_an_unknown_pipeline_is_refused(pipeline_package, name, cause):
    with pytest.raises(SetupError, match=cause):
        spacy_pipeline(name)


def test_the_english_pipeline_is_the_pinned_one():
    meta = json.loads((spacy_pipeline("en_core_web_sm") / "meta.json").read_text(encoding="utf-8"))
    assert (meta["name"], meta["version"]) == ("core_web_sm", "3.8.0")


@pytest.mark.parametrize(
    "settings",
    [
        "channel_alias: {url}/",
        "channel_alias: {url}/unused\r\ncustom_channels:\r\n  conda-forge: {url}",
        "\ufeffmirrored_channels:\n  conda-forge: [{url}/conda-forge]",
    ],
)
def test_a_mirror_in_condarc_is_used(pipeline_package, mirror, tmp_path, monkeypatch, settings):
    (tmp_path / "condarc").write_text(settings.format(url=mirror.url), encoding="utf-8")
    monkeypatch.delenv("CONDA_CHANNEL_ALIAS")
    monkeypatch.setenv("CONDARC", str(tmp_path / "condarc"))
    assert channel_location("conda-forge") == f"{mirror.url}/conda-forge"
    assert (spacy_pipeline("xx_tiny") / "meta.json").is_file()


@pytest.mark.parametrize("settings", ["channels: [unclosed", "- a list", "channel_alias: 3"])
def test_a_broken_condarc_is_named(tmp_path, monkeypatch, settings):
    (tmp_path / "condarc").write_text(settings)
    monkeypatch.delenv("CONDA_CHANNEL_ALIAS", raising=False)
    monkeypatch.setenv("CONDARC", str(tmp_path / "condarc"))
    with pytest.raises(SetupError, match=r"condarc.*Correct that file"):
        channel_location("conda-forge")


def test_errors_leave_out_a_mirrors_credentials():
    assert one_line("no answer\nfrom http://me:secret@127.0.0.1/x.") == "no answer from http://127.0.0.1/x"


def test_the_machines_java_is_used_only_if_it_suits(cache, mirror, tmp_path, monkeypatch):
    home = tmp_path / "jdk"
    (home / "bin").mkdir(parents=True)
    (home / "bin" / "java").touch(mode=0o755)
    (home / "release").write_text('JAVA_VERSION="17.0.2"\nMODULES="java.base jdk.incubator.vector"\n')
    monkeypatch.setenv("JAVA_HOME", str(home))
    monkeypatch.setenv("PATH", "")
    publish(mirror, monkeypatch, "openjdk", "25.0.1", {"lib/jvm/release": b"fetched"})
    assert java_home((17, 21)) == home
    assert (java_home((21, 25)) / "release").read_text() == "fetched"


def test_a_failed_download_leaves_no_store(cache, mirror, tmp_path, monkeypatch):
    monkeypatch.setenv("CONDA_CHANNEL_ALIAS", mirror.url)
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SetupError, match=r"openjdk.*mirror"):
        LocalServer(tmp_path / "store").attach()
    assert not (tmp_path / "store").exists()


def test_conda_forges_maven_obeys_settings_xml_and_its_failure_is_one_line(mirror, tmp_path, monkeypatch):
    java = java_home((21, 25))
    (tmp_path / ".m2").mkdir()
    (tmp_path / ".m2" / "settings.xml").write_text(
        f"<settings><mirrors><mirror><id>empty</id><url>{mirror.url}</url><mirrorOf>*</mirrorOf></mirror></mirrors></settings>"
    )
    monkeypatch.setenv("MAVEN_OPTS", f"-Duser.home={tmp_path}")
    tools = tmp_path / "bin"
    tools.mkdir()
    for tool in ("uname", "dirname", "ls", "expr", "tr"):
        (tools / tool).symlink_to(shutil.which(tool))
    monkeypatch.setenv("PATH", os.fspath(tools))
    try:
        with pytest.raises(SetupError, match=r"with Maven: .*in empty \(http.*settings\.xml") as failure:
            maven.jars("graphmem", "test-absent", "1", title="a jar", java_home=java)
        assert "\n" not in str(failure.value)
        assert not (cache_dir() / "test-absent-1").exists()
    finally:
        shutil.rmtree(cache_dir() / "partial" / "test-absent-1", ignore_errors=True)


def test_an_installed_maven_lends_its_mirror_and_takes_over_when_ours_fails(mirror, tmp_path, monkeypatch):
    java, home = java_home((21, 25)), tmp_path / "maven"
    for folder in ("bin", "conf"):
        (home / folder).mkdir(parents=True)
    (home / "conf" / "settings.xml").write_text(
        f"<settings><mirrors><mirror><id>site</id><url>{mirror.url}</url><mirrorOf>*</mirrorOf></mirror></mirrors></settings>"
    )
    (home / "bin" / "mvn").write_text("#!/bin/sh\nmkdir lib && cp ../../downloads/maven.log lib\n")
    (home / "bin" / "mvn").chmod(0o755)
    monkeypatch.setenv("MAVEN_OPTS", f"-Duser.home={tmp_path}")
    monkeypatch.setenv("PATH", f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}")
    try:
        lib = maven.jars("graphmem", "test-installed", "1", title="a jar", java_home=java)
        assert f"in site ({mirror.url}" in (lib / "maven.log").read_text()
    finally:
        shutil.rmtree(cache_dir() / "test-installed-1", ignore_errors=True)
