"""What the page is given: nodes, links, the hits' paths, and counts of what was left out."""

import shlex
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from graphmem.core.display.printable import printable
from graphmem.core.owners import Owner
from graphmem.core.times import microseconds
from graphmem.db.database import Tx
from graphmem.db.values import fields
from graphmem.extraction.records import USER
from graphmem.knowledge import entities
from graphmem.recall.results import Hit
from graphmem.recall.scope import Scope
from graphmem.store import nodes as stored_nodes
from graphmem.view.selection import drawn_kinds, select

_LONGEST_TEXT = 2000
_SOURCES_OF_A_HIT = 3


def scene_of(
    tx: Tx,
    scope: Scope,
    *,
    query: str | None,
    hits: Sequence[Hit] | None,
    around: str | None,
    limit: int,
    searchable: int,
) -> dict[str, Any]:
    """Of a hit it takes only ids and numbers, and only if the scope holds it: hits may be anyone's."""
    owner, around = scope.owner, around and _centre(tx, scope.owner, around)
    lit = [uid for hit in hits or () for uid in (hit.id, *_path(hit), *_sources(hit))]
    chosen = select(tx, scope, [around, *lit] if around else lit, limit, only_connected=around is not None)
    # The owner and the entity that stands for them are drawn as one.
    merged = {entities.id_of(owner, USER): owner.uid}
    ids = [uid for uid in chosen.ids if uid not in merged]
    wanted = {name: [*how.details, how.caption] for name, how in drawn_kinds().items()}
    rows = tx.run("view.nodes", uids=ids, owners=[*scope.owners], details=wanted, longest=_LONGEST_TEXT + 1)
    nodes = [fields({each["key"]: each["value"] for each in row["details"]} | row["node"]) for row in rows]
    drawn = {owner.uid, *(node["id"] for node in nodes)}
    links = {
        (merged.get(row["start"], row["start"]), row["type"], merged.get(row["end"], row["end"]))
        for row in tx.run("view.links", uids=[*drawn, *merged])
    }
    own = Counter(node["kind"] for node in nodes if node["owner"] == owner.key)

    def among_drawn(uids: Sequence[str]) -> list[str]:
        return [uid for uid in (merged.get(uid, uid) for uid in uids) if uid in drawn]

    return {
        "name": _plain(owner.name),
        "option": _plain(f"--{owner.kind}={shlex.quote(owner.name)}"),
        "first": chosen.first,
        "now": _plain(scope.now),
        "moment": _plain(scope.moment),
        "centre": merged.get(around, around) if around else owner.uid,
        "nodes": [
            {"id": owner.uid, "kind": owner.kind, "name": _plain(owner.name)},
            *(_node(node, scope) for node in nodes),
        ],
        "undrawn": _undrawn(tx, scope, [*drawn, *merged], searchable) if searchable else [],
        "kinds": {name: how._asdict() for name, how in drawn_kinds().items()},
        "links": sorted(links),
        "shown": dict(own),
        "leftOut": {kind: total - own[kind] for kind, total in chosen.totals.items() if total > own[kind]},
        "recall": None
        if hits is None
        else {
            "query": _plain(query),
            "missing": sum(hit.id not in drawn for hit in hits),
            "hits": [
                {
                    "id": hit.id,
                    "rank": rank,
                    "score": hit.score,
                    "relevance": hit.relevance,
                    "outdated": hit.outdated,
                    "explanation": hit.explanation,
                    "foundBy": hit.path[0].via if hit.path else "",
                    "path": among_drawn(_path(hit)),
                    "sources": among_drawn(_sources(hit)),
                }
                for rank, hit in enumerate(hits, 1)
                if hit.id in drawn
            ],
        },
    }


def _centre(tx: Tx, owner: Owner, name_or_id: str) -> str:
    if stored_nodes.kinds(tx, owner, [name_or_id]).get(name_or_id) in drawn_kinds():
        return name_or_id
    return entities.named(tx, owner, name_or_id).id


def _undrawn(tx: Tx, scope: Scope, drawn: list[str], most: int) -> list[dict[str, Any]]:
    """What the page's search covers beyond the graph."""
    asked = {"owner": scope.owner.key, "kinds": list(drawn_kinds()), "longest": _LONGEST_TEXT + 1}
    return [_node(fields(node), scope) for node in tx.column("view.undrawn", drawn=drawn, most=most, **asked)]


def _path(hit: Hit) -> list[str]:
    return [step.id for step in hit.path]


def _sources(hit: Hit) -> list[str]:
    return [source.id for source in hit.sources if source.id != hit.id][-_SOURCES_OF_A_HIT:]


def _node(node: dict[str, Any], scope: Scope) -> dict[str, Any]:
    holder = scope.owners[node["owner"]]
    node = node | {"owner": None, "space": None if holder == scope.owner else holder.name}
    return {name: _plain(value) for name, value in node.items() if value not in (None, [], "{}")}


def _plain(value: Any) -> Any:
    """Times are in milliseconds since 1970."""
    if isinstance(value, datetime):
        return microseconds(value) / 1000
    if isinstance(value, list):
        return [_plain(each) for each in value]
    if isinstance(value, str):
        cut = value if len(value) <= _LONGEST_TEXT else f"{value[:_LONGEST_TEXT]}… (cut short)"
        return printable(cut.replace("\r\n", "\n"))
    return value
