"""The documents of a user or a shared space."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from graphmem.core.errors import InvalidInput, NotFound
from graphmem.core.ids import derived_id
from graphmem.core.records import Results
from graphmem.core.times import DISTANT_FUTURE, Time, optional_instant
from graphmem.kinds.documents import store as documents
from graphmem.kinds.documents.formats import file_bytes, read_document
from graphmem.kinds.documents.records import Document, DocumentVersion, Section
from graphmem.registry.groups import Group
from graphmem.registry.indexing import entries_for
from graphmem.store.checks import page


class Documents(Group):
    def add_document(
        self,
        path: str | PathLike[str] | None = None,
        *,
        content: str | bytes | None = None,
        name: str | None = None,
        format: Literal["markdown", "text", "html", "pdf"] | None = None,
        metadata: Mapping[str, Any] | None = None,
        project: str | None = None,
        at: Time | None = None,
        encoding: str | None = None,
    ) -> Document:
        """Adds a file, or `content` under a `name`, cut into sections.

        It is a new version of the project's document of that `name`, or with no name of the one from that
        path. The format comes from the extension; content with none is Markdown.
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
        stored, project = self._backend.policy.for_storing, self._checks.optional_name(project, "project")
        moment = self._time_or_now(at, "at")
        text, read = read_document(called, content, format, encoding)
        parts = [part._replace(text=stored(part.text)) for part in read]
        uid, digest = self._owner.id_for("document", key, *filter(None, [project])), derived_id(parts, meta)
        known = self._read(lambda tx: documents.unchanged(tx, self._owner, uid, digest))
        if known and known.at <= moment:
            return known
        common: dict[str, Any] = {
            "at": moment,
            "metadata": meta,
            "project": project,
            "author": self._owner.author,
        }
        document = Document(id=uid, name=name, section_count=len(parts), **common)
        sections = [
            Section(
                id=derived_id(uid, n, part),
                position=n,
                document=name,
                document_id=uid,
                **part._asdict(),
                **common,
            )
            for n, part in enumerate(parts)
        ]
        entries = entries_for(self._services, "document", sections)
        return self._write(
            lambda locked: documents.add(locked, document, stored(text), digest, sections, entries)
        )

    def documents(
        self, *, project: str | None = None, limit: int | None = None, offset: int = 0
    ) -> Results[Document]:
        """By name. `forget(id)` removes one with all its versions."""
        project = self._checks.optional_name(project, "project")
        found = self._read(lambda tx: documents.list_all(tx, self._owner))
        return Results([each for each in found if project in (None, each.project)], Document)[
            page(limit, offset)
        ]

    def document_versions(
        self, document: str | Document, *, limit: int | None = None, offset: int = 0
    ) -> Results[DocumentVersion]:
        """Oldest first. The document is given by its name or its id."""
        wanted = self._checks.id(getattr(document, "document_id", document), "document")
        found = [each for each in self.documents() if wanted in (each.id, each.name)]
        if not found:
            raise NotFound(f"There is no document {wanted!r:.60}. documents() lists them.")
        if len(found) > 1:
            raise InvalidInput(
                f"{len(found)} documents are named {wanted!r:.60}. Pass one of those from documents()."
            )
        return Results(self._read(lambda tx: documents.versions(tx, self._owner, found[0])), DocumentVersion)[
            page(limit, offset)
        ]

    def read_document(
        self, document: str | Document, *, version: int | None = None, as_of: Time | None = None
    ) -> DocumentVersion:
        """The latest version with its text, the one with that number, or the latest at `as_of`."""
        moment, every = optional_instant(as_of, "as_of") or DISTANT_FUTURE, self.document_versions(document)
        for each in reversed(every):
            if version in (None, each.version) and each.at <= moment:
                return each
        raise NotFound(
            f"The document {every[0].name!r:.60} has no such version. document_versions() lists them."
        )
