"""Decisions, with their constraints, alternatives and outcomes."""

from collections.abc import Collection, Sequence
from typing import Any

from graphmem.core.ids import derived_id
from graphmem.core.owners import Owner
from graphmem.db.database import Tx
from graphmem.db.values import fields
from graphmem.kinds.decisions.records import Decision, Outcome
from graphmem.registry import indexing
from graphmem.registry.indexing import IndexEntry
from graphmem.store import chunks, nodes, owners
from graphmem.store.chunks import Chunk
from graphmem.store.owners import Locked

_OWN_PROPERTIES = {"text", "at", "reasoning", "chosen_because", "project", "session", "author"}


def load(tx: Tx, owner: Owner, ids: Collection[str]) -> list[Decision]:
    return [_decision(**row) for row in tx.run("decisions.find", ["by_id"], owner=owner.key, uids=list(ids))]


def list_all(tx: Tx, owner: Owner) -> list[Decision]:
    return [_decision(**row) for row in tx.run("decisions.find", owner=owner.key)]


def load_outcomes(tx: Tx, owner: Owner, ids: Collection[str]) -> list[Outcome]:
    return [
        Outcome(**fields(row)) for row in tx.column("decisions.outcomes", owner=owner.key, uids=list(ids))
    ]


def record(locked: Locked, decision: Decision, sources: Collection[str], entry: IndexEntry) -> None:
    uid = decision.id

    def part(kind: str, position: int, text: str, **more: Any) -> dict[str, Any]:
        return locked.node(kind, derived_id(uid, kind, position), text=text, position=position, **more)

    node = locked.node(
        "decision", uid, **decision.model_dump(include=_OWN_PROPERTIES), recorded_at=locked.now
    )
    constraints = [part("constraint", *each) for each in enumerate(decision.constraints)]
    alternatives = [
        part("alternative", position, text, rejected_because=decision.rejected_because.get(text))
        for position, text in enumerate(decision.alternatives)
    ]
    indexing.attach(locked, locked.owner.uid, "DECIDED", "Decision", [node])
    indexing.attach(locked, uid, "CONSTRAINED_BY", "Constraint", constraints)
    indexing.attach(locked, uid, "CONSIDERED", "Alternative", alternatives)
    indexing.link(locked, uid, "CONCERNS", [decision.task] if decision.task else [])
    indexing.link(locked, uid, "SUPERSEDES", [decision.supersedes] if decision.supersedes else [])
    indexing.link(
        locked, uid, "REVISITS", nodes.kinds(locked.tx, locked.owner, [each.id for each in decision.revisits])
    )
    nodes.derive(locked, {uid: sources})
    owners.add_projects(locked, [decision.project])
    indexing.index(locked, entry)


def add_outcome(locked: Locked, decision: str, outcome: Outcome, found_by: Sequence[Chunk]) -> None:
    """`found_by` are chunks of the decision. The outcome lists them, so that they go when it does."""
    if not indexing.exists(locked, outcome.id):
        own = outcome.model_dump(include={"text", "success", "at", "author"}) | {
            "chunks": [chunk.id for chunk in found_by]
        }
        node = locked.node("outcome", outcome.id, **own, recorded_at=locked.now)
        indexing.attach(locked, decision, "RESULTED_IN", "Outcome", [node])
        chunks.write(locked, found_by)


def forget(locked: Locked, uid: str) -> list[str]:
    locked.tx.run("decisions.bridge", uid=uid)
    indexing.delete(
        locked, [uid, *indexing.children(locked.tx, uid, "CONSTRAINED_BY", "CONSIDERED", "RESULTED_IN")]
    )
    return [uid]


def forget_outcome(locked: Locked, uid: str) -> list[str]:
    nodes.delete(locked, [uid, *nodes.properties(locked.tx, locked.owner, [uid])[0]["chunks"]])
    return [uid]


def _decision(
    node: dict[str, Any], alternatives: list[dict[str, str]], outcomes: list[dict[str, Any]]
) -> Decision:
    return Decision(
        **fields(node),
        alternatives=[each["text"] for each in alternatives],
        rejected_because={a["text"]: a["rejected_because"] for a in alternatives if a["rejected_because"]},
        outcomes=[Outcome(**fields(outcome)) for outcome in outcomes],
    )
