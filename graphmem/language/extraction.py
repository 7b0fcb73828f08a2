"""The extractors, where they were first released. They live in `graphmem.extraction`."""

from graphmem.extraction.choice import build_extractor
from graphmem.extraction.gliner_tier import GlinerExtractor
from graphmem.extraction.spacy_tier import SpacyExtractor

__all__ = ["GlinerExtractor", "SpacyExtractor", "build_extractor"]
