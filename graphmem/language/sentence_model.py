"""The embedder for sentence-transformers models."""

import threading
from pathlib import Path
from typing import Any

import numpy as np

from graphmem.language.chunking import split_text
from graphmem.language.embedding import Embedder, Matrix
from graphmem.language.hub import load_from_hub


class SentenceModel(Embedder):
    loadable = True

    def __init__(self, name_or_folder: str | Path) -> None:
        folder = Path(name_or_folder).expanduser()
        self.name = str(folder.resolve() if folder.is_dir() else name_or_folder)
        # Fast tokenizers refuse to be used by two threads at once.
        self._lock = threading.Lock()
        self._model: Any = None

    def _embed_documents(self, texts: list[str]) -> Matrix:
        return self._encode(texts, "document")

    def _embed_query(self, text: str) -> Matrix:
        vector: Matrix = self._encode([text], "query")[0]
        return vector

    def _encode(self, texts: list[str], role: str) -> Matrix:
        with self._lock:
            model = self._loaded()
            prefix = _prefix(model, self.name, role)
            windows = [self._windows(prefix, text) for text in texts]
            vectors = model.encode([part for parts in windows for part in parts], show_progress_bar=False)
        starts = np.cumsum([0, *map(len, windows)])[:-1]
        pooled: Matrix = np.add.reduceat(vectors, starts)
        return pooled

    def _windows(self, prefix: str, text: str) -> list[str]:
        """A text that the model would cut off is read in parts, whose vectors are summed."""
        limit, size = self._model.max_seq_length, len(text.encode())
        if size + len(prefix) + 2 <= limit:
            return [prefix + text]
        length = len(self._model.tokenizer(prefix + text, verbose=False)["input_ids"])
        if length <= limit or size < 32:
            return [prefix + text]
        parts = split_text(text, max(16, int(size * 0.9 * limit / length)))
        return [window for part in parts for window in self._windows(prefix, part)] or [prefix]

    def _loaded(self) -> Any:
        if self._model is None:
            from sentence_transformers import SentenceTransformer

            self._model = load_from_hub(SentenceTransformer, self.name)
        return self._model


def _prefix(model: Any, name: str, role: str) -> str:
    if declared := model.prompts.get(role):
        return str(declared)
    # The E5 family was trained with these prefixes, but does not declare them.
    if "e5" in Path(name).name.lower().split("-"):
        return "query: " if role == "query" else "passage: "
    return ""
