"""Installing sentence-transformers into the cache, for a model that nothing else can run."""

import hashlib
import importlib
import shutil
import subprocess
import sys
from importlib import metadata
from importlib.util import find_spec

from graphmem.core.errors import SetupError
from graphmem.local.fetch import Job, fetch_once, one_line

_REQUIREMENT = "sentence-transformers>=5"
# transformers checks their versions on import, so an upgrade of one needs a new installation.
_SHARED = ("huggingface-hub", "numpy", "safetensors", "tokenizers")


def provide_sentence_transformers(why: str) -> None:
    """Makes it importable. The environment's own packages come first, and stay as they are."""
    pins = [f"{name}=={metadata.version(name)}" for name in _SHARED]

    def fill(job: Job) -> None:
        try:
            _run(*_installer(job), "--quiet", "--target", str(job.staging), _REQUIREMENT, *pins)
        except subprocess.CalledProcessError as error:
            raise SetupError(
                f"Could not install sentence-transformers ({why}): {one_line(error.stderr)}. "
                "Install graphmem with its 'sentence-transformers' extra."
            ) from error

    versions = hashlib.sha256(" ".join(pins).encode()).hexdigest()[:8]
    name = f"sentence-transformers-{sys.implementation.cache_tag}-{versions}"
    folder = str(fetch_once(name, f"sentence-transformers and torch, several GB ({why})", fill))
    if folder not in sys.path:
        sys.path.append(folder)
        importlib.invalidate_caches()


def _installer(job: Job) -> list[str]:
    if find_spec("pip"):
        return [sys.executable, "-m", "pip", "install"]
    if uv := shutil.which("uv"):
        return [uv, "pip", "install", "--compile-bytecode", "--python", sys.executable]
    _run(sys.executable, "-m", "venv", str(job.downloads))
    return [str(job.downloads / ("Scripts" if sys.platform == "win32" else "bin") / "pip"), "install"]


def _run(*command: str) -> None:
    subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True)
