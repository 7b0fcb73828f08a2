"""Reading an export back. What the store already has is kept, and what it lacks is added."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from graphmem.core.errors import IncompatibleStore, InvalidInput
from graphmem.core.owners import Owner
from graphmem.db.migrations import migrations
from graphmem.inference.embedding import TOPIC_MODELS, same_model
from graphmem.knowledge import updates
from graphmem.lifecycle.export_format import decode, decode_vector, read_lines
from graphmem.messages import store as messages
from graphmem.registry.discovery import registered
from graphmem.store import nodes, queue, settings
from graphmem.store.backend import Backend
from graphmem.store.chunks import vectors_for
from graphmem.store.owners import Locked

Line = dict[str, Any]
_BATCH = 500


@dataclass
class _Contents:
    header: Line
    owners: dict[Owner, None] = field(default_factory=dict)
    heads: dict[Owner, list[tuple[str, str, str]]] = field(default_factory=dict)
    """Each (holder, relationship, version) that may be the head of a version chain."""


def restore(backend: Backend, path: Path) -> dict[str, int]:
    """Returns the counts by kind of what was added. If it is interrupted, run it again."""
    contents = _verified(path)
    embedder = backend.embedder()
    vectors_fit = same_model(decode_vector(contents.header["probe"]), embedder.probe())
    topics_fit = vectors_fit and TOPIC_MODELS.get(contents.header["embedder"]) == TOPIC_MODELS.get(
        backend.read(settings.read)["embedder"]
    )
    predicates = {*backend.read(settings.read)["single_valued"], *contents.header["single_valued"]}
    updates.change_single_valued(backend.database, predicates, backend.now())

    added: Counter[str] = Counter()
    for owner, lines in _batches(path):
        rows = _rows(backend, owner, lines)
        unfit = [
            row
            for row in rows
            if row["embedding"] and not (topics_fit if row["properties"].get("by_topic") else vectors_fit)
        ]
        vectors = vectors_for([row["properties"] for row in unfit], embedder, backend.topic_embedder())
        for row, vector in zip(unfit, vectors, strict=True):
            row["embedding"] = vector
        added.update(backend.write(owner, partial(_add_nodes, backend=backend, rows=rows)))
    for owner, lines in _batches(path):
        backend.write_existing(owner, partial(_add_links, lines=lines))
    for owner in contents.owners:
        backend.write_existing(owner, partial(_settle, heads=contents.heads.get(owner, [])))
        backend.write_existing(owner, partial(_queue_backfills, schema=contents.header["schema"]))
        while backend.write_existing(
            owner, lambda locked: locked.tx.value("transfer.unmark", owner=locked.owner.key)
        ):
            pass
    return dict(added)


def _verified(path: Path) -> _Contents:
    chain_heads = {head for kind in registered().values() for head in kind.exported.chain_heads}
    try:
        lines = read_lines(path)
        contents = _Contents(next(lines))
        for line in lines:
            properties = line["properties"]
            owner = Owner.from_key(properties["owner"])
            contents.owners[owner] = None
            heads = [(properties["uid"], kind, to) for kind, to, _ in line["links"] if kind in chain_heads]
            contents.heads.setdefault(owner, []).extend(heads)
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}. Name a file that export wrote.") from error
    if contents.header["schema"] > max(migrations()):
        raise IncompatibleStore(f"Line 1 of {path} says that a newer graphmem wrote it. Upgrade graphmem.")
    return contents


def _batches(path: Path) -> Iterator[tuple[Owner, list[Line]]]:
    for key, lines in groupby(
        islice(read_lines(path), 1, None), key=lambda line: line["properties"]["owner"]
    ):
        while batch := list(islice(lines, _BATCH)):
            yield Owner.from_key(key), batch


def _rows(backend: Backend, owner: Owner, lines: list[Line]) -> list[Line]:
    rows = [
        {
            "labels": line["labels"],
            "properties": {key: decode(value) for key, value in line["properties"].items()},
            "embedding": decode_vector(line["embedding"]) if "embedding" in line else None,
            "original": line.get("original"),
        }
        for line in lines
    ]
    for row in rows:
        if row["original"]:
            row["properties"]["cold"] = list(backend.cold.place_for(owner, row["properties"]["uid"]))
    return rows


def _add_nodes(locked: Locked, backend: Backend, rows: list[Line]) -> Counter[str]:
    owner, first = locked.owner, rows[0]["properties"]
    if first["uid"] == owner.uid:
        is_new = locked.state["created_at"] == locked.now and not locked.state["kinds"]
        kinds = list(dict.fromkeys([*locked.state["kinds"], *first["kinds"]]))
        lacking = {key: value for key, value in first.items() if is_new or key not in locked.state}
        locked.update(**lacking | {"kinds": kinds})
    new = set(locked.tx.column("transfer.add_nodes", nodes=[row | {"original": None} for row in rows]))
    added = [row for row in rows if row["properties"]["uid"] in new]
    originals = [row for row in added if row["original"]]
    backend.cold.write(
        {backend.cold.place_for(owner, r["properties"]["uid"]): r["original"].encode() for r in originals}
    )
    nodes.delete(
        locked, [messages.forgotten_id(r["properties"]["uid"]) for r in added if "Message" in r["labels"]]
    )
    return Counter("chunk" if "Chunk" in row["labels"] else row["properties"]["kind"] for row in added)


def _add_links(locked: Locked, lines: list[Line]) -> None:
    links = [
        [line["properties"]["uid"], kind, target, {key: decode(value) for key, value in values.items()}]
        for line in lines
        for kind, target, values in line["links"]
    ]
    locked.tx.run("transfer.add_links", links=links)


def _settle(locked: Locked, heads: list[tuple[str, str, str]]) -> None:
    """Where restored nodes met some that were there, what is derived must be derived again."""
    tx, owner = locked.tx, locked.owner
    if not tx.value("transfer.is_mixed", owner=owner.key, owner_uid=owner.uid):
        return
    nodes.delete(locked, tx.column("transfer.superseded", owner=owner.key))
    for holder, head, version in heads:
        for node in nodes.properties(tx, owner, [version]):
            tx.run("versions.relink", holder=holder, head=head, series=node.get("series"))
    for mend in filter(None, (kind.exported.mend for kind in registered().values())):
        mend(locked)


def _queue_backfills(locked: Locked, schema: int) -> None:
    for kind in registered().values():
        if (backfill := kind.exported.backfill) and schema < backfill.since_schema:
            queue.add_job(locked, backfill.job, {}, needs_llm=False)
