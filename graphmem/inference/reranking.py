"""A cross-encoder, which reads a question and a passage together."""

from collections.abc import Sequence

from graphmem.inference.onnx_model import exported

RERANKERS = {
    "en": "cross-encoder/ms-marco-MiniLM-L6-v2",
    "ko": "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
}
_LONGEST_QUESTION = 400


def relevance(language: str, question: str, passages: Sequence[str]) -> list[float]:
    """For each passage, the log of the odds that it answers."""
    if not passages:
        return []
    model = exported(RERANKERS[language], "reranker")
    scores: list[float] = model.run([(question[:_LONGEST_QUESTION], text) for text in passages])[
        :, 0
    ].tolist()
    return scores
