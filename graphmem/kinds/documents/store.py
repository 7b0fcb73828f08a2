"""Documents. Every version keeps its text, and the latest has sections, which alone have chunks."""

import json
from collections.abc import Collection, Sequence
from typing import Any

from graphmem.core.errors import InvalidInput
from graphmem.core.ids import derived_id
from graphmem.core.owners import Owner
from graphmem.db.database import Tx
from graphmem.kinds.documents.formats import joined
from graphmem.kinds.documents.records import Document, DocumentVersion, Part, Section
from graphmem.registry import indexing
from graphmem.registry.indexing import IndexEntry
from graphmem.store import nodes, owners
from graphmem.store.owners import Locked


def load(tx: Tx, owner: Owner, ids: Collection[str]) -> list[Document | Section]:
    return [
        (Section if "position" in node else DocumentVersion if "text" in node else Document)(**_parsed(node))
        for node in nodes.properties(tx, owner, ids)
    ]


def list_all(tx: Tx, owner: Owner) -> list[Document]:
    found = [Document(**_parsed(node)) for node in indexing.all_of(tx, owner, "document", "Document")]
    return sorted(found, key=lambda document: (document.name, document.at))


def versions(tx: Tx, owner: Owner, document: Document) -> list[DocumentVersion]:
    """By their dates. A document of a release that kept none has one, which its sections give."""
    stored = [DocumentVersion(**_parsed(node)) for node in _children(tx, owner, document.id, "HAS_VERSION")]
    if stored:
        return sorted(stored, key=lambda each: (each.at, each.version))
    sections = sorted(_children(tx, owner, document.id, "HAS_SECTION"), key=lambda node: node["position"])
    return [_version(document, joined(Part(node.get("heading"), node["text"]) for node in sections))]


def unchanged(tx: Tx, owner: Owner, uid: str, digest: str) -> Document | None:
    same = (node for node in nodes.properties(tx, owner, [uid]) if node["digest"] == digest)
    return next((Document(**_parsed(node)) for node in same), None)


def add(
    locked: Locked,
    document: Document,
    text: str,
    digest: str,
    sections: Sequence[Section],
    entries: Sequence[IndexEntry],
) -> Document:
    """A version that is dated before the latest only joins the history."""
    tx, owner = locked.tx, locked.owner
    held = next((each for each in load(tx, owner, [document.id]) if isinstance(each, Document)), None)
    earlier = versions(tx, owner, held) if held else []
    for same in (
        each
        for each in earlier
        if (each.at, each.text, each.metadata) == (document.at, text, document.metadata)
    ):
        return document.model_copy(update={"version": same.version})
    document = document.model_copy(update={"version": max((each.version for each in earlier), default=0) + 1})
    kept = [each for each in (*earlier[:1], _version(document, text)) if not indexing.exists(locked, each.id)]
    if held is None:
        indexing.attach(locked, owner.uid, "HAS_DOCUMENT", "Document", [_node(locked, document)])
    indexing.attach(
        locked, document.id, "HAS_VERSION", "DocumentVersion", [_node(locked, each) for each in kept]
    )
    if held is None or held.at <= document.at:
        indexing.delete(locked, indexing.children(tx, document.id, "HAS_SECTION"))
        tx.run("records.update", nodes=[_node(locked, document) | {"digest": digest}])
        indexing.attach(
            locked, document.id, "HAS_SECTION", "Section", [_node(locked, each) for each in sections]
        )
        indexing.index(locked, *entries)
    owners.add_projects(locked, [document.project])
    return document


def forget(locked: Locked, uid: str) -> list[str]:
    """An earlier version can go alone."""
    [found] = load(locked.tx, locked.owner, [uid])
    if isinstance(found, Section):
        raise InvalidInput(
            f"This is a section. Forget its document, {found.document_id}, or add it again without it."
        )
    if isinstance(found, DocumentVersion):
        [document] = nodes.properties(locked.tx, locked.owner, [found.document_id])
        if document.get("version", 1) == found.version:
            raise InvalidInput(
                f"This is the latest version. Forget its document, {found.document_id}, or add another."
            )
    return indexing.delete(locked, [uid, *indexing.children(locked.tx, uid, "HAS_SECTION", "HAS_VERSION")])


def _version(document: Document, text: str) -> DocumentVersion:
    own = {
        "id": derived_id(document.id, "version", document.version),
        "document_id": document.id,
        "text": text,
    }
    return DocumentVersion(**dict(document) | own)


def _children(tx: Tx, owner: Owner, uid: str, link: str) -> list[dict[str, Any]]:
    return nodes.properties(tx, owner, indexing.children(tx, uid, link))


def _node(locked: Locked, record: Document | Section) -> dict[str, Any]:
    own = record.model_dump(exclude={"id"}) | {"metadata": json.dumps(record.metadata, ensure_ascii=False)}
    return locked.node("document", record.id, **own, recorded_at=locked.now)


def _parsed(node: dict[str, Any]) -> dict[str, Any]:
    return node | {"metadata": json.loads(node["metadata"])}
