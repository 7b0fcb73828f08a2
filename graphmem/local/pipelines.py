"""spaCy's trained pipelines, which their makers do not publish on PyPI."""

import re
from pathlib import Path

from graphmem.local.fetch import Job, fetch_once
from graphmem.model.errors import SetupError

PIPELINE_VERSION = "3.8.0"


def spacy_pipeline(name: str) -> Path:
    """The folder to give `spacy.load` for a pipeline such as "en_core_web_sm", fetched on first use."""
    if not re.fullmatch(r"[a-z]+(_[a-z]+)+", name):
        raise SetupError(f"{name!r} is not the name of a spaCy pipeline. Use one like 'en_core_web_sm'.")
    release = f"{name}-{PIPELINE_VERSION}"

    def fill(job: Job) -> None:
        from graphmem.local import conda

        conda.unpack(f"spacy-model-{name} =={PIPELINE_VERSION}", job)

    folder = fetch_once(f"spacy-{release}", f"the spaCy pipeline {name}", fill)
    return folder / "site-packages" / name / release
