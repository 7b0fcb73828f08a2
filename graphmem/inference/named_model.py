"""The embedder for any name or folder, when sentence-transformers is not installed."""

from pathlib import Path
from typing import Any

from graphmem.core.forks import per_process
from graphmem.inference.embedding import Embedder
from graphmem.inference.model_files import Unsupported
from graphmem.inference.onnx_model import OnnxModel
from graphmem.inference.sentence_model import SentenceModel, model_name
from graphmem.local.extras import provide_sentence_transformers


class NamedModel(Embedder):
    """On ONNX if it can be. It is not made int8, which not every model survives."""

    loadable = True

    def __init__(self, name_or_folder: str | Path) -> None:
        self.name = model_name(name_or_folder)

    @per_process
    def _chosen(self) -> Embedder:
        try:
            (model := OnnxModel(self.name, int8=False)).probe()
        except Unsupported as reason:
            provide_sentence_transformers(f"{self.name} needs it, since {reason}")
            return SentenceModel(self.name)
        return model

    def _embed_documents(self, texts: list[str]) -> Any:
        return self._chosen.documents(texts)

    def _embed_query(self, text: str) -> Any:
        return self._chosen.query(text)
