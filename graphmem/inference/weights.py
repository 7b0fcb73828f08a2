"""Reading a model's weights without torch."""

import pickle
import zipfile
from collections import OrderedDict
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import deserialize

from graphmem.inference.embedding import Matrix
from graphmem.inference.model_files import ModelFiles, Unsupported

Weights = dict[str, Matrix]
_FLOATS = {"F32": "<f4", "F16": "<f2", "F64": "<f8", "BF16": "<u2"}
_STORAGES = {"FloatStorage": "F32", "HalfStorage": "F16", "DoubleStorage": "F64", "BFloat16Storage": "BF16"}


def read_weights(files: ModelFiles, folder: str) -> Weights:
    if file := files.find(f"{folder}/model.safetensors"):
        return {
            name: _floats(tensor["data"], tensor["dtype"]).reshape(tensor["shape"])
            for name, tensor in deserialize(file.read_bytes())  # type: ignore[no-untyped-call]
            if tensor["dtype"] in _FLOATS
        }
    if (file := files.find(f"{folder}/pytorch_model.bin")) and zipfile.is_zipfile(file):
        return _from_checkpoint(file)
    indexes = (f"{folder}/{name}.index.json" for name in ("model.safetensors", "pytorch_model.bin"))
    if file or any(map(files.find, indexes)):
        raise Unsupported("its weights are in another format")
    raise ValueError("it has no weights")


def _floats(data: bytes, kind: str) -> Matrix:
    stored = np.frombuffer(data, _FLOATS[kind])
    # bfloat16 is the upper half of a float32.
    return (stored.astype("<u4") << 16).view("<f4") if kind == "BF16" else np.asarray(stored, np.float32)


def _from_checkpoint(file: Path) -> Weights:
    """A checkpoint is a pickle, so nothing that it names is imported."""

    def tensor(storage: Any, offset: int, shape: Any, strides: Any, *_: Any) -> Matrix | None:
        if storage is None:
            return None
        # Unlike as_strided, this checks the bounds.
        return np.ndarray(shape, np.float32, storage, 4 * offset, [4 * each for each in strides])

    class Reader(pickle.Unpickler):
        def find_class(self, _module: str, name: str) -> Any:
            if name.endswith("Storage"):
                return _STORAGES.get(name)
            if known := {"OrderedDict": OrderedDict, "_rebuild_tensor_v2": tensor}.get(name):
                return known
            raise Unsupported(f"its checkpoint holds a {name}")

        def persistent_load(self, saved: Any) -> Matrix | None:
            _, kind, key, *_ = saved
            return _floats(archive.read(f"{root}/data/{key}"), kind) if kind else None

    with zipfile.ZipFile(file) as archive:
        root = archive.namelist()[0].partition("/")[0]
        found = Reader(archive.open(f"{root}/data.pkl")).load()
    return {name: each for name, each in found.items() if each is not None}
