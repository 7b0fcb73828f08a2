"""Made-up chat for the size and fault runs, and an extractor that reads it in no time."""

import random
import re
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from benchmarks.harness import FastEmbedder
from graphmem import Claim, Extraction, GraphMemory, Mention, Policy, Utterance

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_WORDS = ["".join(random.Random(number).choices(_SYLLABLES, k=3)) for number in range(20_000)]
_ZIPF = list(accumulate(1 / rank for rank in range(10, len(_WORDS) + 10)))
_STATEMENT = re.compile(r"(\w+) (lives in|likes|bought) ([A-Z]\w+)\.")


def words(chance: random.Random, count: int) -> str:
    return " ".join(chance.choices(_WORDS, cum_weights=_ZIPF, k=count))


def turn(chance: random.Random) -> str:
    """About twenty words. One turn in five opens with a fact."""
    text = f"{words(chance, chance.randint(10, 30))}."
    if chance.random() >= 0.2:
        return text
    subject, thing = (chance.choice(_WORDS[:among]).title() for among in (200, 2000))
    return f"{subject} {chance.choice(['lives in', 'likes', 'bought'])} {thing}. {text}"


class FillerExtractor:
    def extract(self, messages: Sequence[Utterance]) -> list[Extraction]:
        return [_read(message.text) for message in messages]


def _read(text: str) -> Extraction:
    if not (found := _STATEMENT.match(text)):
        return Extraction()
    subject, predicate, value = found.groups()
    claim = Claim(subject=subject, predicate=predicate, object=value)
    return Extraction(entities=(Mention(name=subject), Mention(name=value)), claims=(claim,))


def opened(folder: Path, policy: Policy | None = None) -> GraphMemory:
    return GraphMemory(path=folder, embedder=FastEmbedder(), extractor=FillerExtractor(), policy=policy)
