"""The traits of a user's message that a classifier reads."""

from graphmem.inference.classifier import change_in, labels_of
from graphmem.text.chunking import sentences

_SURE = 0.4
_MOST_SENTENCES = 12


def outcome_of(reply: str) -> list[str]:
    """As a message's traits: "worked", "failed", or neither."""
    labels = [labels_of(sentence) for sentence in sentences(reply[:400])[:2]]
    likeliest = max(((each[name], name) for each in labels for name in ("worked", "failed")), default=(0, ""))
    return [likeliest[1]] if likeliest[0] > _SURE else []


def tells_a_change(text: str) -> bool:
    return any(change_in(each)["replaces"] > _SURE for each in sentences(text[:4000])[:_MOST_SENTENCES])
