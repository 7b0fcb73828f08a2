"""Running the models over a record that is not a message, before it is written."""

from collections.abc import Sequence
from datetime import datetime

from graphmem.model.extraction import Mention
from graphmem.store import chunks
from graphmem.store.backend import Backend
from graphmem.store.kinds import Entry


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
