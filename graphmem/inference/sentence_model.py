"""The embedder for sentence-transformers models."""

import threading
from abc import abstractmethod
from pathlib import Path
from typing import Any

import numpy as np

from graphmem.core.forks import per_process
from graphmem.inference.embedding import Embedder, Matrix
from graphmem.inference.hub import load_from_hub
from graphmem.text.chunking import split_text


class WindowedModel(Embedder):
    """A text that the model would cut off is read in parts, whose vectors are summed."""

    loadable = True

    @abstractmethod
    def _prefix(self, role: str) -> str: ...

    @abstractmethod
    def _share_of_limit(self, text: str) -> float:
        """The text's length in tokens over the most that the model reads."""

    @abstractmethod
    def _encode(self, texts: list[str]) -> Matrix: ...

    def _embed_documents(self, texts: list[str]) -> Matrix:
        return self._pooled(texts, "document")

    def _embed_query(self, text: str) -> Matrix:
        vector: Matrix = self._pooled([text], "query")[0]
        return vector

    def _pooled(self, texts: list[str], role: str) -> Matrix:
        prefix = self._prefix(role)
        windows = [self._windows(prefix, text) for text in texts]
        vectors = self._encode([part for parts in windows for part in parts])
        pooled: Matrix = np.add.reduceat(vectors, np.cumsum([0, *map(len, windows)])[:-1])
        return pooled

    def _windows(self, prefix: str, text: str) -> list[str]:
        size, share = len(text.encode()), self._share_of_limit(prefix + text)
        if share <= 1 or size < 32:
            return [prefix + text]
        parts = split_text(text, max(16, int(size * 0.9 / share)))
        return [window for part in parts for window in self._windows(prefix, part)] or [prefix]


class SentenceModel(WindowedModel):
    """Any model, on torch, which takes a GPU if there is one."""

    # The tokenizers of transformers refuse to be used by two threads at once.
    _lock = per_process(lambda _: threading.Lock())

    def __init__(self, name_or_folder: str | Path) -> None:
        self.name = model_name(name_or_folder)

    @per_process
    def _model(self) -> Any:
        from sentence_transformers import SentenceTransformer

        return load_from_hub(SentenceTransformer, self.name)

    def _pooled(self, texts: list[str], role: str) -> Matrix:
        with self._lock:
            return super()._pooled(texts, role)

    def _prefix(self, role: str) -> str:
        return prefix_of(self._model.prompts, self.name, role)

    def _share_of_limit(self, text: str) -> float:
        limit: int | None = self._model.max_seq_length
        if not limit or len(text.encode()) + 2 <= limit:
            return 0
        return len(self._model.tokenizer(text, verbose=False)["input_ids"]) / limit

    def _encode(self, texts: list[str]) -> Matrix:
        vectors: Matrix = self._model.encode(texts, prompt="", show_progress_bar=False)
        return vectors


def model_name(name_or_folder: str | Path) -> str:
    folder = Path(name_or_folder).expanduser()
    return str(folder.resolve() if folder.is_dir() else name_or_folder)


def prefix_of(prompts: dict[str, str | None], name: str, role: str) -> str:
    if declared := prompts.get(role):
        return str(declared)
    # The E5 family was trained with these prefixes, but does not declare them.
    if "e5" in Path(name).name.lower().split("-"):
        return "query: " if role == "query" else "passage: "
    return ""
