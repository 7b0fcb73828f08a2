"""Running the models over a record that is not a message, before it is written."""

from collections.abc import Sequence
from datetime import datetime
from itertools import islice

from graphmem.ingest.pipeline import Pipeline
from graphmem.model.documents import Section
from graphmem.model.extraction import Mention
from graphmem.model.tokens import clip
from graphmem.store import chunks
from graphmem.store.backend import Backend
from graphmem.store.kinds import Entry

_HEADING_TOKENS = 60


def entry_for(
    backend: Backend,
    record: str,
    kind: str,
    texts: Sequence[str],
    at: datetime,
    mentions: Sequence[Mention] = (),
    **scope: str | None,
) -> Entry:
    """`scope` may hold the chunks' `heading`, `project` and `session`."""
    parts = [chunk for text in texts for chunk in chunks.chunks_of(record, kind, text, at, **scope)]
    return Entry(record, chunks.embedded(backend.embedder(), parts), mentions)


def section_entries(backend: Backend, pipeline: Pipeline, sections: Sequence[Section]) -> list[Entry]:
    parts = [
        chunks.chunks_of(
            s.id, "document", s.text, s.at, heading=clip(s.heading or s.document, _HEADING_TOKENS)
        )
        for s in sections
    ]
    flat = chunks.embedded(backend.embedder(), [chunk for some in parts for chunk in some])
    found = zip(flat, pipeline.entities_in([chunk.text for chunk in flat]), strict=True)
    entries = []
    for section, some in zip(sections, parts, strict=True):
        own = list(islice(found, len(some)))
        entries.append(Entry(section.id, [chunk for chunk, _ in own], [m for _, named in own for m in named]))
    return entries
