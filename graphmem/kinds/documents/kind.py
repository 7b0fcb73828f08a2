"""Documents. Recall finds their sections."""

from graphmem.core.times import day
from graphmem.kinds.documents import store
from graphmem.registry.kind import Drawn, Indexed, Kind, Shown
from graphmem.text.chunking import split_text
from graphmem.text.tokens import clip

_HEADING_TOKENS = 60

DOCUMENT = Kind(
    "document",
    ("Document", "Section", "DocumentVersion"),
    load=store.load,
    forget=store.forget,
    indexed=Indexed(
        heading=lambda section: clip(section.heading or section.document, _HEADING_TOKENS),
        names=lambda section: split_text(section.text),
    ),
    shown=Shown(
        "Documents",
        lambda section: [day(section.at), section.document, " ".join((section.heading or "").split())],
    ),
    drawn=Drawn(details=("metadata",)),
)
