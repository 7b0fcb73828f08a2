import subprocess
import time
from pathlib import Path

from graphmem.local import class_archive
from graphmem.local.home import Home
from graphmem.local.java import java_home


def test_what_a_used_server_loaded_is_archived_for_the_next(tmp_path, monkeypatch):
    java = [str(java_home((21, 25)) / "bin" / "java")]
    monkeypatch.setenv("GRAPHMEM_CACHE", str(cache := tmp_path / "cache"))
    cache.mkdir()
    (home := Home(tmp_path / "store")).create()
    options = class_archive.listing(home, "classes-test", java)
    listed = home.folder / Path(options[0].partition("=")[2])

    subprocess.run([*java, *options, "-version"], cwd=home.folder, check=True, capture_output=True)
    loaded = listed.read_text()
    class_archive.start_making(home)
    assert not listed.exists() and list(cache.iterdir()) == []

    listed.write_text(f"{loaded}org/apache/lucene/search/KnnFloatVectorQuery\n")
    class_archive.start_making(home)
    end = time.monotonic() + 600
    while not (options := class_archive.reading("classes-test")) and time.monotonic() < end:
        time.sleep(0.1)
    assert options
    subprocess.run([*java, *options, "-Xshare:on", "-version"], check=True, capture_output=True)
