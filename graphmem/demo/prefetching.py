"""Fetching the models while Java and Neo4j are fetched. In a process of its own, which shows no progress."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from graphmem.inference.embedding import DEFAULT_MODELS, TOPIC_MODELS


@contextmanager
def fetching_models(language: str) -> Iterator[None]:
    """What it fails to fetch is fetched again on first use, which reports the error."""
    command = [sys.executable, "-P", "-m", __name__, language]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as fetcher:
        try:
            yield
        finally:
            fetcher.kill()


def _fetch(language: str) -> None:
    from graphmem.extraction.english.pipeline import MODEL, Pipeline
    from graphmem.inference.onnx_model import export_folder, exported
    from graphmem.local.pipelines import pipeline_folder

    embedder = DEFAULT_MODELS[language]
    for name in (embedder, TOPIC_MODELS.get(embedder, embedder)):
        if not export_folder(name).exists():
            exported(name, "int8")
    if not pipeline_folder(MODEL)[0].exists():
        # Loaded too, so that Python compiles spaCy while there is nothing to do but wait.
        Pipeline()


if __name__ == "__main__":
    _fetch(sys.argv[1])
