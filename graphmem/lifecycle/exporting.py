"""Writing owners' memories to a file."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from graphmem.core.errors import InvalidInput
from graphmem.core.owners import Owner
from graphmem.db.migrations import migrations
from graphmem.lifecycle import archive
from graphmem.lifecycle.export_format import LineWriter, encode, encode_vector
from graphmem.local.files import private_file
from graphmem.store import erasure, settings
from graphmem.store.backend import Backend
from graphmem.store.cold import Place
from graphmem.store.owners import Locked

_BATCH = 200
_OF_THIS_STORE_ONLY = (
    "lease",
    "life",
    "writes",
    "shelves",
    "next_embedding",
    "embedded_by",
    "restoring",
    "cold",
)


def export(backend: Backend, owners: Sequence[Owner], path: Path) -> dict[str, int]:
    """The file appears whole or not at all, readable by its owner alone. Returns counts by kind."""
    stored = backend.read(settings.read)
    header = {key: stored.get(key) for key in ("language", "embedder", "single_valued")}
    header |= {"schema": max(migrations()), "probe": encode_vector(stored.get("probe", []))}
    counts: Counter[str] = Counter()
    try:
        with private_file(path, durable=True) as file:
            lines = LineWriter(file, header)
            for owner in owners:
                work = partial(_export_owner, backend=backend, lines=lines, start=lines.place())
                counts.update(backend.write_existing(owner, work) or {})
            lines.end()
    except OSError as error:
        raise InvalidInput(
            f"Cannot write {path}: {error.strerror}. Name a file in a writable folder."
        ) from error
    return dict(counts)


def _export_owner(
    locked: Locked, backend: Backend, lines: LineWriter, start: tuple[int, str]
) -> dict[str, int]:
    """Under the owner's lock, so that the file shows one moment. A retry starts this owner again."""
    lines.rewind(start)
    owner = locked.owner
    ids = [owner.uid, *locked.tx.column("transfer.ids", owner=owner.key, owner_uid=owner.uid)]
    for offset in range(0, len(ids), _BATCH):
        for row in locked.tx.run("transfer.nodes", uids=ids[offset : offset + _BATCH]):
            lines.write(_line(backend, **row))
    counts = Counter(erasure.counts(locked.tx, owner))
    for content in archive.shelved(backend, locked):
        properties = {name: encode(value) for name, value in archive.stub_for(owner, content).items()}
        lines.write(
            {
                "properties": properties,
                "labels": ["Expired", "GraphMem"],
                "original": content.decode(),
                "links": [],
            }
        )
        counts["expired"] += 1
    return counts


def _line(
    backend: Backend, labels: list[str], properties: dict[str, Any], links: list[Any]
) -> dict[str, Any]:
    line: dict[str, Any] = {"labels": sorted(labels)}
    if vector := properties.pop("embedding", None):
        line["embedding"] = encode_vector(vector)
    if "cold_checksum" in properties:
        line["original"] = backend.cold.read(Place(*properties["cold"]), properties["cold_checksum"]).decode()
    kept = {key: encode(value) for key, value in sorted(properties.items()) if key not in _OF_THIS_STORE_ONLY}
    ordered = sorted(links, key=lambda link: (link["type"], link["to"], str(link["properties"].get("role"))))
    edges = [
        [link["type"], link["to"], {key: encode(value) for key, value in sorted(link["properties"].items())}]
        for link in ordered
    ]
    return {"properties": kept, **line, "links": edges}
