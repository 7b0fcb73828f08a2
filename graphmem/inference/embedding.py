"""Text to unit vectors, from a sentence-transformers model or a LangChain `Embeddings`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from graphmem.core.errors import GraphMemError, ModelError

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings

Vector = list[float]
Matrix = NDArray[np.float32]

DEFAULT_MODELS = {
    "en": "intfloat/e5-small-v2",
    "ko": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
ALIASES = {"multilingual": DEFAULT_MODELS["ko"]}
TOPIC_MODELS = {DEFAULT_MODELS["en"]: "sentence-transformers/all-MiniLM-L6-v2"}
"""e5 finds what answers a question, but not what is on its topic. Any other embedder serves for both."""
ENGLISH_ONLY = {*TOPIC_MODELS, *TOPIC_MODELS.values()}
PROBE = "The quick harbour pilot moved 42 crates of tea on Tuesday."
_SAME_MODEL_COSINE = 0.999
_LONGEST_QUERY = 4000


class Embedder(ABC):
    name: str
    loadable: bool
    """Whether a later process can get this embedder from its name alone."""
    _dimensions: int | None = None

    @abstractmethod
    def _embed_documents(self, texts: list[str]) -> Any: ...

    @abstractmethod
    def _embed_query(self, text: str) -> Any: ...

    def documents(self, texts: Sequence[str]) -> list[Vector]:
        distinct = list(dict.fromkeys(texts))
        if not distinct:
            return []
        vectors = self._checked(lambda: self._embed_documents(distinct), len(distinct))
        by_text = dict(zip(distinct, vectors, strict=True))
        return [by_text[text] for text in texts]

    def query(self, text: str) -> Vector:
        return self._checked(lambda: [self._embed_query(text[:_LONGEST_QUERY])], 1)[0]

    def probe(self) -> Vector:
        """A store knows its embedder by this vector."""
        return self.documents([PROBE])[0]

    def _checked(self, embed: Callable[[], Any], count: int) -> list[Vector]:
        """Neo4j would commit a vector of the wrong size, or with NaN, and never find it."""
        try:
            matrix = np.asarray(embed(), dtype=np.float32)
        except GraphMemError:
            raise
        except Exception as error:
            raise ModelError(f"The embedder {self.name} failed: {type(error).__name__}: {error}") from error
        self._dimensions = self._dimensions or (matrix.shape[-1] if matrix.ndim == 2 else None)
        if matrix.shape != (count, self._dimensions) or not matrix.size or not np.isfinite(matrix).all():
            raise ModelError(
                f"The embedder {self.name} must return one vector of finite numbers for each text, "
                f"all of one size. For {count} texts it returned the shape {matrix.shape}, or NaN."
            )
        # A text with no known word may come back as zeros, which have no direction.
        matrix[~matrix.any(axis=1)] = 1
        vectors: list[Vector] = (matrix / np.linalg.norm(matrix, axis=1, keepdims=True)).tolist()
        return vectors


class LangChainEmbedder(Embedder):
    loadable = False

    def __init__(self, embeddings: "Embeddings") -> None:
        self.name = type(embeddings).__name__
        self._embeddings = embeddings

    def _embed_documents(self, texts: list[str]) -> Any:
        return self._embeddings.embed_documents(texts)

    def _embed_query(self, text: str) -> Any:
        return self._embeddings.embed_query(text)


def same_model(probe: Vector, other: Vector) -> bool:
    return len(probe) == len(other) and float(np.dot(probe, other)) >= _SAME_MODEL_COSINE
