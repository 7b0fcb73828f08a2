"""Documents and their sections. Both are of the kind "document", and only sections have chunks."""

import json
from collections.abc import Collection, Sequence
from typing import Any

from graphmem.core.errors import InvalidInput
from graphmem.core.owners import Owner
from graphmem.db.database import Tx
from graphmem.kinds.documents.records import Document, Section
from graphmem.registry import indexing
from graphmem.registry.indexing import IndexEntry
from graphmem.store import nodes
from graphmem.store.owners import Locked


def load(tx: Tx, owner: Owner, ids: Collection[str]) -> list[Document | Section]:
    return [
        Section(**_parsed(node)) if "document_id" in node else Document(**_parsed(node))
        for node in nodes.properties(tx, owner, ids)
    ]


def list_all(tx: Tx, owner: Owner) -> list[Document]:
    found = [Document(**_parsed(node)) for node in indexing.all_of(tx, owner, "document", "Document")]
    return sorted(found, key=lambda document: (document.name, document.at))


def unchanged(tx: Tx, owner: Owner, uid: str, digest: str) -> Document | None:
    same = (node for node in nodes.properties(tx, owner, [uid]) if node["digest"] == digest)
    return next((Document(**_parsed(node)) for node in same), None)


def replace(
    locked: Locked,
    document: Document,
    digest: str,
    sections: Sequence[Section],
    entries: Sequence[IndexEntry],
) -> None:
    def node(record: Document | Section, **more: Any) -> dict[str, Any]:
        own = record.model_dump(exclude={"id"}) | {
            "metadata": json.dumps(record.metadata, ensure_ascii=False)
        }
        return locked.node("document", record.id, **own, **more, recorded_at=locked.now)

    _delete(locked, document.id)
    indexing.attach(locked, locked.owner.uid, "HAS_DOCUMENT", "Document", [node(document, digest=digest)])
    indexing.attach(locked, document.id, "HAS_SECTION", "Section", [node(section) for section in sections])
    indexing.index(locked, *entries)


def forget(locked: Locked, uid: str) -> list[str]:
    [found] = load(locked.tx, locked.owner, [uid])
    if isinstance(found, Section):
        raise InvalidInput(
            f"This is a section. Forget its document, {found.document_id}, or add it again without it."
        )
    return _delete(locked, uid)


def _delete(locked: Locked, uid: str) -> list[str]:
    return indexing.delete(locked, [uid, *indexing.children(locked.tx, uid, "HAS_SECTION")])


def _parsed(node: dict[str, Any]) -> dict[str, Any]:
    return node | {"metadata": json.loads(node["metadata"])}
