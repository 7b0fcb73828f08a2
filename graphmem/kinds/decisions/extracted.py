"""The decisions that the LLM tier finds in messages."""

from collections.abc import Collection, Sequence

from graphmem.core.owners import Owner
from graphmem.extraction.proposals import ProposedDecision, stands_in
from graphmem.kinds.decisions import store
from graphmem.kinds.decisions.records import Decision
from graphmem.knowledge.updates import Analysis
from graphmem.messages.store import QueuedMessage
from graphmem.registry import indexing
from graphmem.registry.groups import Services
from graphmem.registry.indexing import IndexEntry
from graphmem.registry.kind import Derive
from graphmem.store import chunks, nodes
from graphmem.store.backend import Backend
from graphmem.store.owners import Locked
from graphmem.text.names import name_key


def from_messages(services: Services, owner: Owner, analyses: Sequence[Analysis]) -> Derive:
    decided = [
        (analysis.unread, [_decision(services.backend, owner, analysis, each) for each in analysis.decisions])
        for analysis in analyses
    ]

    def write(locked: Locked, current: Collection[str]) -> None:
        for unread, decisions in decided:
            if unread.message.id in current:
                _write(locked, unread, decisions)

    return write


def _write(locked: Locked, unread: QueuedMessage, decided: list[tuple[Decision, IndexEntry]]) -> None:
    message, owner = unread.message, locked.owner
    if unread.revision > 1:
        for old in store.load(locked.tx, owner, nodes.derived_from(locked.tx, [message.id])):
            if old.id == _decision_id(owner, old) and not stands_in(old.text, message.text):
                store.forget(locked, old.id)
    for decision, entry in decided:
        if not indexing.exists(locked, decision.id):
            store.record(locked, decision, [message.id], entry)


def _decision(
    backend: Backend, owner: Owner, analysis: Analysis, proposal: ProposedDecision
) -> tuple[Decision, IndexEntry]:
    message = analysis.unread.message
    decision = Decision(
        id="",
        **proposal.model_dump(include={"text", "alternatives", "constraints"}),
        **message.model_dump(include={"at", "project", "session", "task"}),
        chosen_because=proposal.because or None,
        author=message.name if owner.kind == "space" else None,
    )
    uid, whole = _decision_id(owner, decision), "\n".join(decision.lines())
    parts = chunks.chunks_of(
        uid, "decision", whole, message.at, project=message.project, session=message.session
    )
    named = [mention for mention in analysis.mentions if stands_in(mention.name, whole)]
    return decision.model_copy(update={"id": uid}), IndexEntry(
        uid, chunks.embedded(backend.embedder(), parts), named
    )


def _decision_id(owner: Owner, decision: Decision) -> str:
    """An assistant often repeats a decision back. On another day it is decided anew."""
    return owner.id_for("read decision", name_key(decision.text), decision.project, decision.at.date())
