"""spaCy's trained pipelines, which their makers do not publish on PyPI."""

import re
from pathlib import Path

from graphmem.core.errors import SetupError
from graphmem.local.fetch import Job, fetch_once
from graphmem.local.folders import cache_dir

PIPELINE_VERSION = "3.8.0"


def spacy_pipeline(name: str) -> Path:
    """The folder to give `spacy.load` for a pipeline such as "en_core_web_sm", fetched on first use."""
    if not re.fullmatch(r"[a-z]+(_[a-z]+)+", name):
        raise SetupError(f"{name!r} is not the name of a spaCy pipeline. Use one like 'en_core_web_sm'.")
    fetched, pipeline = pipeline_folder(name)

    def fill(job: Job) -> None:
        from graphmem.local import conda

        conda.unpack(f"spacy-model-{name} =={PIPELINE_VERSION}", job)

    fetch_once(fetched.name, f"the spaCy pipeline {name}", fill)
    return pipeline


def pipeline_folder(name: str) -> tuple[Path, Path]:
    """Where the package is or will be, and the pipeline inside it."""
    release = f"{name}-{PIPELINE_VERSION}"
    fetched = cache_dir() / f"spacy-{release}"
    return fetched, fetched / "site-packages" / name / release
