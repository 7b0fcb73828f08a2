"""Putting a batch that the rules have read before the LLM, and storing the decisions that it finds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from graphmem.ingest.reading import Reading, reading_of, utterance_of
from graphmem.language.extraction import llm_tier
from graphmem.language.extraction.llm_tier import Addition
from graphmem.language.extraction.proposals import ProposedDecision, stands_in
from graphmem.language.terms import terms
from graphmem.model.decisions import Decision
from graphmem.model.errors import ModelError
from graphmem.model.extraction import USER, Extraction
from graphmem.model.names import name_key
from graphmem.model.owners import Owner
from graphmem.model.reports import LlmUsage
from graphmem.model.times import microseconds
from graphmem.store import chunks, decisions, entities, kinds, nodes
from graphmem.store.backend import Backend
from graphmem.store.kinds import Entry
from graphmem.store.messages import Unread
from graphmem.store.owners import Locked

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

_FACTS_SHOWN = 30
_FACTS_PER_ENTITY = 300


def one_call_each(batch: Sequence[Unread]) -> Iterator[list[Unread]]:
    part: list[Unread] = []
    tokens = 0
    for each in batch:
        cost = llm_tier.cost_of(each.message.role, each.message.text)
        if part and tokens + cost > llm_tier.BATCH_TOKENS:
            yield part
            part, tokens = [], 0
        part.append(each)
        tokens += cost
    yield part


def consult(backend: Backend, llm: "BaseChatModel", owner: Owner, readings: list[Reading]) -> list[Reading]:
    """The same readings, with what the LLM adds."""
    asked = [
        (reading, utterance)
        for reading in readings
        if (utterance := utterance_of(owner, reading.unread.message, reading.unread.previous))
    ]
    if not asked:
        return readings
    known = _related_facts(backend, owner, [reading for reading, _ in asked])
    try:
        additions, usage = llm_tier.propose(
            llm, [utterance for _, utterance in asked], [reading.extraction for reading, _ in asked], known
        )
    except ModelError:
        _count(backend, owner, LlmUsage(llm_calls=1))
        raise
    _count(backend, owner, usage)
    richer = {
        utterance.id: _enriched(backend, owner, reading, addition)
        for (reading, utterance), addition in zip(asked, additions, strict=True)
    }
    return [richer.get(reading.unread.message.id, reading) for reading in readings]


def record_decisions(locked: Locked, reading: Reading) -> None:
    message = reading.unread.message
    if reading.unread.revision > 1:
        for old in decisions.load(locked.tx, locked.owner, nodes.derived_from(locked.tx, [message.id])):
            if old.id == _decision_id(locked.owner, old) and not stands_in(old.text, message.text):
                decisions.forget(locked, old.id)
    for decision, entry in reading.decisions:
        if not kinds.exists(locked, decision.id):
            decisions.record(locked, decision, [message.id], entry)


def _count(backend: Backend, owner: Owner, usage: LlmUsage) -> None:
    backend.write_existing(owner, lambda locked: locked.tx.run("llm.count", uid=owner.uid, **dict(usage)))


def _related_facts(backend: Backend, owner: Owner, readings: Sequence[Reading]) -> list[str]:
    """About the user and the entities named. Those that share most words with the batch come first."""
    names = {USER, *(link.name for reading in readings for link in reading.links)}
    names |= {reading.unread.message.name or USER for reading in readings}
    rows = backend.read(
        lambda tx: tx.run(
            "llm.related_facts",
            uids=list({entity.id for entity in entities.resolve(tx, owner, names).values()}),
            projects=[reading.unread.message.project for reading in readings],
            as_of=microseconds(backend.now()),
            limit=_FACTS_PER_ENTITY,
        )
    )
    words = {term for reading in readings for term in terms(reading.unread.message.text)} - {USER}
    ranked = sorted(rows, key=lambda row: (len(words.intersection(terms(row[0]))), row[1]), reverse=True)
    return [" ".join(line.split())[:200] for line, _ in ranked[:_FACTS_SHOWN]]


def _enriched(backend: Backend, owner: Owner, reading: Reading, addition: Addition) -> Reading:
    below, added = reading.extraction, addition.extraction
    both = Extraction(entities=below.entities + added.entities, claims=below.claims + added.claims)
    richer = reading_of(owner, reading.unread, both)
    embedded = {chunk.id for chunk in reading.chunks}
    new = chunks.embedded(backend.embedder(), [chunk for chunk in richer.chunks if chunk.id not in embedded])
    # A shared space has no decisions.
    proposed = addition.decisions if owner.kind == "user" else []
    decided = [_decision(backend, owner, richer, each) for each in proposed]
    return replace(richer, chunks=[*reading.chunks, *new], decisions=decided)


def _decision(
    backend: Backend, owner: Owner, reading: Reading, proposal: ProposedDecision
) -> tuple[Decision, Entry]:
    message = reading.unread.message
    decision = Decision(
        id="",
        **proposal.model_dump(include={"text", "alternatives", "constraints"}),
        **message.model_dump(include={"at", "project", "session", "task"}),
        chosen_because=proposal.because or None,
    )
    uid, whole = _decision_id(owner, decision), "\n".join(decision.lines())
    parts = chunks.chunks_of(
        uid, "decision", whole, message.at, project=message.project, session=message.session
    )
    named = [mention for mention in reading.mentions if stands_in(mention.name, whole)]
    return decision.model_copy(update={"id": uid}), Entry(
        uid, chunks.embedded(backend.embedder(), parts), named
    )


def _decision_id(owner: Owner, decision: Decision) -> str:
    """An assistant often repeats a decision back. On another day it is decided anew."""
    return owner.id_for("read decision", name_key(decision.text), decision.project, decision.at.date())
