"""Entities and claims out of text."""

from graphmem.core.errors import InvalidInput
from graphmem.extraction.gliner_tier import GlinerExtractor
from graphmem.extraction.records import Extractor
from graphmem.extraction.spacy_tier import SpacyExtractor


def build_extractor(choice: str | Extractor = "spacy", *, language: str = "en") -> Extractor:
    """The extractor of that name, or the caller's own. No model is loaded until it is first used."""
    if choice == "spacy":
        return SpacyExtractor(language=language)
    if choice == "gliner":
        return GlinerExtractor(base=SpacyExtractor(language=language))
    if not isinstance(choice, Extractor):
        raise InvalidInput(
            f"{choice!r} is not an extractor: pass 'spacy', 'gliner', 'llm' "
            "or an object with extract(messages)."
        )
    return choice
