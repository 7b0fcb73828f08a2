"""Running any extractor, and checking what it returns."""

from collections.abc import Sequence
from datetime import datetime

from graphmem.core.errors import GraphMemError, ModelError
from graphmem.extraction.records import USER, Extraction, Extractor, Mention, Utterance
from graphmem.text.names import name_key

_LONGEST_NAME = 512


def extract(extractor: Extractor, utterances: list[Utterance]) -> list[Extraction]:
    name = type(extractor).__name__
    try:
        found = (
            [Extraction.model_validate(each) for each in extractor.extract(utterances)] if utterances else []
        )
    except GraphMemError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())
        raise ModelError(f"The extractor {name} failed: {type(error).__name__}: {cause:.300}") from error
    if len(found) != len(utterances):
        raise ModelError(
            f"The extractor {name} gave {len(found)} extractions for {len(utterances)} messages."
        )
    return found


def usable_mentions(extraction: Extraction) -> list[Mention]:
    return [each for each in extraction.entities if is_name(each.name) and name_key(each.name) != USER]


def is_name(name: str) -> bool:
    return 0 < len(name.strip()) <= _LONGEST_NAME


def entities_in(extractor: Extractor, texts: Sequence[str], at: datetime) -> list[list[Mention]]:
    """The entities that each text names, for records that are not messages."""
    unspoken = [
        Utterance(id=str(n), text=text, at=at, role="assistant", speaker=None) for n, text in enumerate(texts)
    ]
    return [usable_mentions(each) for each in extract(extractor, unspoken)]
