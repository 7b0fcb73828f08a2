"""The extractors, where they were first released. They live in `graphmem.extraction`."""

from graphmem.extraction.choice import GlinerExtractor, SpacyExtractor, build_extractor

__all__ = ["GlinerExtractor", "SpacyExtractor", "build_extractor"]
