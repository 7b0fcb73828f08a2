import os
import subprocess
import sys
import zipfile
from importlib import metadata

import pytest

SCRIPT = """
import sys
from graphmem.local.extras import provide_sentence_transformers
provide_sentence_transformers("a model needs it")
import installed_here
print(installed_here.__file__)
"""


@pytest.fixture
def provide(tmp_path):
    """With a folder of wheels as the only index."""
    (wheels := tmp_path / "wheels").mkdir()
    settings = {"GRAPHMEM_CACHE": str(tmp_path / "cache"), "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels)}
    env = os.environ | settings | {"PATH": ""}
    return lambda: subprocess.run([sys.executable, "-c", SCRIPT], env=env, capture_output=True, text=True)


def write_wheel(folder, name, version, module):
    stem = f"{name.replace('-', '_')}-{version}"
    with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{module}.py", "")
        wheel.writestr(
            f"{stem}.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        )
        wheel.writestr(
            f"{stem}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
        )
        wheel.writestr(f"{stem}.dist-info/RECORD", "")


def test_it_is_installed_once_into_the_cache_or_the_extra_is_named(provide, tmp_path):
    assert "'sentence-transformers' extra" in provide().stderr.splitlines()[-1]

    write_wheel(tmp_path / "wheels", "sentence-transformers", "5.0", "installed_here")
    for name in ("huggingface-hub", "numpy", "safetensors", "tokenizers"):
        write_wheel(tmp_path / "wheels", name, metadata.version(name), f"other_{name[:4]}")
    first, second = provide(), provide()
    assert first.stdout.startswith(str(tmp_path / "cache")), first.stderr
    assert "a model needs it" in first.stderr
    assert (second.stdout, second.stderr) == (first.stdout, "")
