"""Whether a user's reply says that the assistant's advice worked."""

from graphmem.inference.classifier import labels_of
from graphmem.text.chunking import sentences

_SURE = 0.4


def outcome_of(reply: str) -> list[str]:
    """As a message's traits: "worked", "failed", or neither."""
    labels = [labels_of(sentence) for sentence in sentences(reply[:400])[:2]]
    likeliest = max(((each[name], name) for each in labels for name in ("worked", "failed")), default=(0, ""))
    return [likeliest[1]] if likeliest[0] > _SURE else []
