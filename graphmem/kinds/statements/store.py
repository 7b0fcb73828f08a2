"""Statements, and when each ends."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

import numpy as np

from graphmem.core.ids import derived_id
from graphmem.core.owners import Owner
from graphmem.core.times import microseconds
from graphmem.db.database import Tx
from graphmem.db.values import fields, plain
from graphmem.inference.calibration import Calibration
from graphmem.inference.classifier import classifier
from graphmem.kinds.statements.finding import Found
from graphmem.kinds.statements.records import Statement
from graphmem.kinds.statements.replacement import Said, endings
from graphmem.knowledge.repairs import Repair
from graphmem.messages.records import Source
from graphmem.messages.repeats import wording
from graphmem.registry.kind import Node
from graphmem.store import chunks, nodes
from graphmem.store.chunks import EVERYWHERE, Chunk, scope_token
from graphmem.store.owners import Locked
from graphmem.text.cues import language_of
from graphmem.text.terms import terms

LANES = ("instruction", "preference", "statement")
_SPARE = 10
"""Read beyond what is wanted, since some will have ended."""
_LONGEST_READ = 5000
_READ = ("category", "traits", "due", "lapses_at")


def load(tx: Tx, owner: Owner, ids: Collection[str]) -> list[Statement]:
    rows = tx.column("statements.find", ["by_id"], owner=owner.key, uids=list(ids))
    return [_statement([fields(row)]) for row in rows]


def list_all(tx: Tx, owner: Owner) -> list[Statement]:
    """Oldest first."""
    return _gathered(tx.column("statements.find", owner=owner.key))


def latest(
    tx: Tx, owner: Owner, kinds: Collection[str], said_by: datetime | None, ended_by: str | None, wanted: int
) -> Iterator[Statement]:
    """Last said first, and read only as far as it is asked for. It may yield some that the filters miss."""
    asked = {"owner": owner.key, "kinds": list(kinds), "said_by": said_by, "ended_by": ended_by}
    skip, limit = 0, min(wanted + _SPARE, _LONGEST_READ)
    while True:
        wordings = tx.column("statements.latest", skip=skip, limit=limit, **asked)
        yield from (each for sayings in wordings for each in reversed(_gathered(sayings)))
        if len(wordings) < limit:
            return
        skip, limit = skip + limit, min(limit * 4, _LONGEST_READ)


def _gathered(rows: Sequence[Any]) -> list[Statement]:
    """What was said again while it held is one statement."""
    sayings: dict[tuple[object, ...], list[Node]] = {}
    for node in map(fields, rows):
        if "retracted_at" not in node and not _is_cancellation(node["category"], node["traits"]):
            sayings.setdefault((node["wording"], _end_of(node)), []).append(node)
    return [_statement(each) for each in sayings.values()]


def add(locked: Locked, found: Sequence[Found], calibrations: Mapping[str, Calibration]) -> None:
    """`calibrations` are by language, for the statements that end another."""
    if not found:
        return
    rows = [_node(locked, each, position) for position, each in enumerate(found)]
    new = set(locked.tx.column("statements.create", owner_uid=locked.owner.uid, statements=rows))
    chunks.write(locked, [_chunk(each) for each in found if each.statement.id in new])
    latest = locked.state.get("last_ending_at", 0)
    ending = [microseconds(each.statement.at) for each in found if each.closes_another]
    if ending:
        scales = {f"topic_scale_{language}": list(each) for language, each in calibrations.items()}
        locked.update(last_ending_at=max(latest, *ending), **scales)
    said = [each.statement for each in found]
    if any(microseconds(each.at) <= latest for each in said):
        settle(locked)
    elif ending or any(each.kind == "instruction" for each in said):
        settle(locked, latest=new)


def retract(locked: Locked, uid: str) -> None:
    ids = locked.tx.column("statements.sayings", uid=uid)
    rows = [
        {"uid": node["id"], "retracted_at": node.get("retracted_at", locked.now), "valid_to": node["at"]}
        | {"retracted_by": node.get("retracted_by", uid)}
        for node in nodes.properties(locked.tx, locked.owner, ids)
    ]
    locked.tx.run("records.update", nodes=rows)
    settle(locked)


def take_back(locked: Locked, message: str, repair: Repair) -> None:
    rows = [{"message": uid, "terms": terms(words)} for uid, words in repair.wrong]
    if locked.tx.column(
        "statements.take_back", wrong=rows, by=message, now=locked.now, hide=bool(repair.withheld)
    ):
        settle(locked)


def reinstate(locked: Locked, messages: Sequence[str]) -> None:
    if locked.tx.column("statements.reinstate", owner=locked.owner.key, by=list(messages)):
        settle(locked)


def drop_unless_found(locked: Locked, messages: Collection[str], found: Sequence[Found]) -> None:
    """For messages that are read again. What was retracted stays so."""
    ids = [uid for uid, kind in nodes.derived_from(locked.tx, messages).items() if kind == "statement"]
    new = {each.statement.id: _node(locked, each, 0) for each in found}
    stale = [
        old["id"]
        for old in nodes.properties(locked.tx, locked.owner, ids)
        if old["id"] not in new
        or ("retracted_at" not in old and any(old.get(name) != new[old["id"]][name] for name in _READ))
    ]
    delete(locked, stale)


def delete(locked: Locked, ids: Collection[str]) -> list[str]:
    """What these had ended holds again."""
    ended = locked.tx.column("statements.ended_by", owner=locked.owner.key, uids=list(ids))
    nodes.delete(locked, ids)
    if ended:
        locked.tx.run("records.update", nodes=[_ending(uid, None) for uid in ended])
        settle(locked)
    return list(ids)


def settle(locked: Locked, latest: Collection[str] = ()) -> None:
    """`latest` were said after every ending that is settled already, so those need not be read again."""
    common = classifier("sentences").terms("instructing")
    rows = locked.tx.run(
        "statements.rivals", owner=locked.owner.key, common=list(common), latest=list(latest)
    )
    found = {node["id"]: node for node in (fields(row["node"]) for row in rows)}
    vectors = dict(zip(found, (np.array(row["vector"]) for row in rows), strict=True))
    said = [
        Said(
            uid,
            node["text"],
            node["category"],
            # A plan that was moved earlier has closed the old one already.
            [each for each in node["traits"] if each != "moves" or not latest or uid in latest],
            node["wording"],
            # A space's instructions are the team's, so one member's can replace another's.
            (node.get("project"), None if node["category"] == "instruction" else node.get("speaker")),
        )
        for uid, node in found.items()
    ]

    def closeness(old: Said, new: Said) -> float:
        scale = locked.state.get(f"topic_scale_{language_of(new.text)}")
        return Calibration(*scale).closeness(vectors[old.id] @ vectors[new.id]) if scale else 0.0

    ended = {uid: by.id for uid, by in endings(said, closeness, common).items()}
    changed = [uid for uid, node in found.items() if node.get("ended_by") != ended.get(uid)]
    if changed:
        locked.tx.run(
            "records.update", nodes=[_ending(uid, found.get(ended.get(uid, ""))) for uid in changed]
        )


def _ending(uid: str, by: Node | None) -> Node:
    names = {"ended_by": "id", "valid_to": "at", "end_recorded_at": "recorded_at"}
    return {"uid": uid} | {name: by and by[theirs] for name, theirs in names.items()}


def _is_cancellation(kind: str, traits: Collection[str]) -> bool:
    """It ends an instruction, and is none itself."""
    return kind == "instruction" and "ends" in traits


def _node(locked: Locked, found: Found, position: int) -> Node:
    said = found.statement
    source = said.sources[0] if said.sources else None
    return locked.node(
        "statement",
        said.id,
        **said.model_dump(include={"text", "at", "project", "speaker", "due"}),
        lapses_at=said.valid_to,
        category=said.kind,
        traits=found.traits,
        subjects=list(found.subjects),
        subject_shares=list(found.subjects.values()),
        wording=derived_id(
            wording(said.text) or said.text, said.kind, said.project, *filter(None, [said.speaker])
        ),
        personal=_is_for_every_project(said),
        source=source and source.id,
        message_id=source and source.message_id,
        session=source and source.session,
        position=position,
        recorded_at=locked.now,
    )


def _is_for_every_project(statement: Statement) -> bool:
    return statement.project is statement.speaker is None and statement.kind in ("instruction", "preference")


def _chunk(found: Found) -> Chunk:
    said = found.statement
    lane = (
        "cancellation"
        if _is_cancellation(said.kind, found.traits)
        else said.kind
        if said.kind in LANES
        else LANES[-1]
    )
    project = EVERYWHERE if _is_for_every_project(said) else scope_token(said.project)
    tokens = project, scope_token(said.sources[0].session if said.sources else None)
    uid = derived_id(said.id, "chunk")
    return Chunk(uid, said.id, lane, said.text, said.at, None, *tokens, found.vector, by_topic=True)


def _end_of(node: Node) -> Any:
    return min(
        filter(None, [node.get("valid_to"), node.get("lapses_at"), *plain(node["fact_ends"])]), default=None
    )


def _statement(sayings: Sequence[Node]) -> Statement:
    first = sayings[0]
    sources = [Source(**each | {"id": each["source"]}) for each in sayings if "source" in each]
    own = {"kind": first["category"], "topical": "topical" in first["traits"], "valid_to": _end_of(first)}
    return Statement(**first | own | {"at": datetime.fromisoformat(first["at"])}, sources=tuple(sources))
