"""Running exported models. This needs no torch, and is about twice as fast."""

import hashlib
import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np

from graphmem.core.errors import SetupError
from graphmem.core.forks import per_process
from graphmem.inference.embedding import Matrix, Vector
from graphmem.inference.model_files import Unsupported, cannot_load
from graphmem.inference.onnx_session import open_session
from graphmem.inference.sentence_model import WindowedModel
from graphmem.local.fetch import Job, fetch_once
from graphmem.local.folders import cache_dir

Form = Literal["int8", "full", "reranker"]
_EXPORT_FORMAT = 2
_MOST_THREADS = 8


class Exported:
    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        self.settings = json.loads((folder / "settings.json").read_text())
        if reason := self.settings.get("unsupported"):
            raise Unsupported(reason)
        self._threads = min(os.cpu_count() or 1, _MOST_THREADS)
        self._session = open_session(folder / "model.onnx")
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()

    def run(self, texts: Sequence[str | tuple[str, str]]) -> Matrix:
        if len(texts) == 1:
            return self._run_one(texts[0])
        with ThreadPoolExecutor(self._threads) as pool:
            return np.concatenate(list(pool.map(self._run_one, texts)))

    def _run_one(self, text: str | tuple[str, str]) -> Matrix:
        encoded = self.tokenizer.encode(*((text,) if isinstance(text, str) else text))
        limit = self.settings["limit"]
        inputs = {"ids": [encoded.ids[:limit]], "types": [encoded.type_ids[:limit]]}
        output: Matrix = self._session.run(None, {k: np.array(v, np.int64) for k, v in inputs.items()})[0]
        return output


def export_folder(name: str, form: Form = "int8") -> Path:
    if form != "full":
        return cache_dir() / f"onnx-{_EXPORT_FORMAT}-{name.replace('/', '--')}"
    # A folder's model may be trained again in place.
    files = sorted(filter(Path.is_file, Path(name).glob("**/*"))) if Path(name).is_dir() else []
    state = [name, *((str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files)]
    digest = hashlib.sha256(json.dumps(state).encode()).hexdigest()[:12]
    return cache_dir() / f"onnx-{_EXPORT_FORMAT}-full-{digest}"


class _Export:
    def __init__(self, name: str, form: Form) -> None:
        self._name, self._form = name, form

    @per_process
    def loaded(self) -> Exported:
        folder = export_folder(self._name, self._form)
        return Exported(fetch_once(folder.name, f"the model {self._name}", self._fill))

    def _fill(self, job: Job) -> None:
        from graphmem.inference.onnx_conversion import convert_cross_encoder, convert_embedder

        try:
            if self._form == "reranker":
                convert_cross_encoder(self._name, job.staging)
            else:
                convert_embedder(self._name, job.staging, int8=self._form == "int8")
        except (SetupError, OSError):
            raise
        except Exception as error:
            # A KeyError is a weight or an option that has a name of its own in this model.
            if self._form != "full" or not isinstance(error, Unsupported | KeyError):
                raise cannot_load(self._name, f"{type(error).__name__}: {error}") from error
            # Noted, so that no later process tries again.
            reason = str(error) if isinstance(error, Unsupported) else f"its {error} was not found"
            (job.staging / "settings.json").write_text(json.dumps({"unsupported": reason}))


_exports = cache(_Export)


def exported(name: str, form: Form) -> Exported:
    return _exports(name, form).loaded


class OnnxModel(WindowedModel):
    def __init__(self, name: str, *, int8: bool = True) -> None:
        self.name = name
        # A process keeps one copy of a named model, but a folder may have changed since it was last opened.
        self._export: _Export = (_Export if Path(name).is_dir() else _exports)(
            name, "int8" if int8 else "full"
        )

    @property
    def _model(self) -> Exported:
        return self._export.loaded

    def probe(self) -> Vector:
        return list(self._model.settings["probe"])

    def _prefix(self, role: str) -> str:
        return str(self._model.settings["prefixes"][role])

    def _share_of_limit(self, text: str) -> float:
        return len(self._model.tokenizer.encode(text)) / int(self._model.settings["limit"])

    def _encode(self, texts: list[str]) -> Matrix:
        return self._model.run(texts)
