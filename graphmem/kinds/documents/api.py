"""A shared space's `add_document` and `documents`."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from graphmem.core.errors import InvalidInput
from graphmem.core.ids import derived_id
from graphmem.core.records import Results
from graphmem.kinds.documents import store as documents
from graphmem.kinds.documents.formats import file_bytes, read_sections
from graphmem.kinds.documents.records import Document, Section
from graphmem.registry.groups import Group
from graphmem.registry.indexing import entries_for


class Documents(Group):
    def add_document(
        self,
        path: str | PathLike[str] | None = None,
        *,
        content: str | bytes | None = None,
        name: str | None = None,
        format: Literal["markdown", "text", "html", "pdf"] | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> Document:
        """Adds a file, or `content` under a `name`, cut into sections.

        It replaces the document of that `name`, or with no name the one from that path. The format comes
        from the extension; content with none is Markdown.
        """
        if isinstance(path, str | PathLike) and content is None:
            file = Path(path).expanduser()
            content, called = file_bytes(file), file.name
            key = str(file.resolve()) if name is None else name
        elif path is None and isinstance(content, str | bytes) and name is not None:
            key = called = self._checks.name(name, "name")
            format = format or (None if Path(name).suffix[1:].isalpha() else "markdown")
        else:
            raise InvalidInput("Pass either a file's path, or content (text or bytes) with a name.")
        name, meta = (
            self._checks.name(called if name is None else name, "name"),
            self._checks.metadata(metadata),
        )
        stored = self._backend.policy.for_storing
        parts = [part._replace(text=stored(part.text)) for part in read_sections(called, content, format)]
        uid, digest, now = self._owner.id_for("document", key), derived_id(parts, meta), self._backend.now()
        if known := self._read(lambda tx: documents.unchanged(tx, self._owner, uid, digest)):
            return known
        document = Document(id=uid, name=name, at=now, section_count=len(parts), metadata=meta)
        common: dict[str, Any] = {"document": name, "document_id": uid, "at": now, "metadata": meta}
        sections = [
            Section(id=derived_id(uid, position, part), position=position, **part._asdict(), **common)
            for position, part in enumerate(parts)
        ]
        entries = entries_for(self._services, "document", sections)
        self._write(lambda locked: documents.replace(locked, document, digest, sections, entries))
        return document

    def documents(self) -> Results[Document]:
        """By name. `forget(id)` removes one."""
        return Results(self._read(lambda tx: documents.list_all(tx, self._owner)), Document)
