"""Running exported models. This needs no torch, and is about twice as fast."""

import json
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np

from graphmem.core.errors import SetupError
from graphmem.core.forks import per_process
from graphmem.inference.embedding import Matrix, Vector
from graphmem.inference.onnx_export import export_embedder
from graphmem.inference.sentence_model import WindowedModel
from graphmem.local.fetch import Job, fetch_once, one_line
from graphmem.local.folders import cache_dir

_EXPORT_FORMAT = 2
_MOST_THREADS = 8


class Exported:
    def __init__(self, folder: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        self._threads = min(os.cpu_count() or 1, _MOST_THREADS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # Texts differ in length, so no run can reuse the memory plan of another.
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(
            folder / "model.onnx",
            options,
            ["CPUExecutionProvider"],
            # On a processor the fused operator is five times slower than its two parts.
            disabled_optimizers=["SkipLayerNormFusion"],
        )
        self.settings = json.loads((folder / "settings.json").read_text())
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


def export_folder(name: str) -> Path:
    return cache_dir() / f"onnx-{_EXPORT_FORMAT}-{name.replace('/', '--')}"


class _Export:
    def __init__(self, name: str, export: Callable[[str, Path], None]) -> None:
        self._name, self._export = name, export

    @per_process
    def loaded(self) -> Exported:
        return Exported(fetch_once(export_folder(self._name).name, f"the model {self._name}", self._fill))

    def _fill(self, job: Job) -> None:
        try:
            self._export(self._name, job.staging)
        except (RuntimeError, ValueError, TypeError, ImportError) as error:
            raise SetupError(
                f"Could not export {self._name} to ONNX: {one_line(error)}. "
                "To run it on torch, pass its folder."
            ) from error


_exports = cache(_Export)


def exported(name: str, export: Callable[[str, Path], None]) -> Exported:
    return _exports(name, export).loaded


class OnnxModel(WindowedModel):
    """One of the default models. Others stay on torch, since not every model survives export and int8."""

    def __init__(self, name: str) -> None:
        self.name = name

    @property
    def _model(self) -> Exported:
        return exported(self.name, export_embedder)

    def probe(self) -> Vector:
        return list(self._model.settings["probe"])

    def _prefix(self, role: str) -> str:
        return str(self._model.settings["prefixes"][role])

    def _share_of_limit(self, text: str) -> float:
        return len(self._model.tokenizer.encode(text)) / int(self._model.settings["limit"])

    def _encode(self, texts: list[str]) -> Matrix:
        return self._model.run(texts)
