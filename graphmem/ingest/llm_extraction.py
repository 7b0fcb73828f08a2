"""Putting a batch that the rules have read before the LLM."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from graphmem.core.errors import ModelError
from graphmem.core.owners import Owner
from graphmem.core.times import microseconds
from graphmem.extraction import llm_tier
from graphmem.extraction.proposals import Grounding
from graphmem.extraction.records import USER, Claim, Extraction
from graphmem.inference.failures import TooLong
from graphmem.inference.llm import ChatModel
from graphmem.ingest.analysis import revised, tidied
from graphmem.ingest.hearing import Heard
from graphmem.knowledge import entities
from graphmem.knowledge.declarations import Types
from graphmem.knowledge.updates import Analysis
from graphmem.store.backend import Backend
from graphmem.store.reports import LlmUsage
from graphmem.text.terms import terms

_FACTS_SHOWN = 30
_FACTS_PER_ENTITY = 300


def one_call_each(llm: ChatModel, batch: Sequence[Heard]) -> Iterator[list[Heard]]:
    part: list[Heard] = []
    tokens = 0
    for each in batch:
        cost = llm_tier.cost_of(each.unread.message.role, each.unread.message.text)
        if part and tokens + cost > llm_tier.batch_tokens(llm):
            yield part
            part, tokens = [], 0
        part.append(each)
        tokens += cost
    yield part


def with_llm(
    backend: Backend, llm: ChatModel, owner: Owner, analyses: list[Analysis], types: Types
) -> list[Analysis]:
    """The same analyses, with the LLM's rulings. A repair is settled already."""
    asked = [(each, each.utterance) for each in analyses if each.utterance and not each.repair]
    if not asked:
        return analyses
    known = _related_facts(backend, owner, [analysis for analysis, _ in asked])
    try:
        additions, usage = llm_tier.propose(
            llm,
            [utterance for _, utterance in asked],
            [analysis.extraction for analysis, _ in asked],
            known,
            "\n".join(types.lines()),
        )
    except ModelError as error:
        _count(backend, owner, LlmUsage(llm_calls=1))
        if not isinstance(error, TooLong) or len(asked) == 1:
            raise
        halves = analyses[: len(analyses) // 2], analyses[len(analyses) // 2 :]
        return [each for half in halves for each in with_llm(backend, llm, owner, half, types)]
    _count(backend, owner, usage)
    richer = {
        utterance.id: _overruled(backend, owner, analysis, addition, llm.name)
        for (analysis, utterance), addition in zip(asked, additions, strict=True)
    }
    return [richer.get(analysis.unread.message.id, analysis) for analysis in analyses]


def _count(backend: Backend, owner: Owner, usage: LlmUsage) -> None:
    backend.write_existing(owner, lambda locked: locked.tx.run("llm.count", uid=owner.uid, **dict(usage)))


def _related_facts(backend: Backend, owner: Owner, analyses: Sequence[Analysis]) -> dict[str, Claim]:
    """About the user and the entities named. Those that share most words with the batch come first."""
    names = {USER, *(link.name for analysis in analyses for link in analysis.links)}
    names |= {analysis.unread.message.name or USER for analysis in analyses}
    rows = backend.read(
        lambda tx: tx.run(
            "llm.related_facts",
            uids=list({entity.id for entity in entities.resolve(tx, owner, names).values()}),
            projects=[analysis.unread.message.project for analysis in analyses],
            as_of=microseconds(backend.now()),
            limit=_FACTS_PER_ENTITY,
        )
    )
    words = {term for analysis in analyses for term in terms(analysis.unread.message.text)} - {USER}
    ranked = sorted(
        rows, key=lambda row: (len(words.intersection(terms(row["line"]))), row["personal"]), reverse=True
    )
    return {
        " ".join(row["line"].split())[:200]: Claim(**row["claim"], stance="end")
        for row in ranked[:_FACTS_SHOWN]
    }


def _overruled(backend: Backend, owner: Owner, analysis: Analysis, ruled: Grounding, model: str) -> Analysis:
    below = analysis.extraction
    both = Extraction(entities=(*below.entities, *ruled.entities), claims=(*below.claims, *ruled.rulings))
    richer = revised(analysis, owner, both, backend.embedder())
    rulings = {tidied(claim): action for claim, action in ruled.rulings.items()}
    said = [
        replace(each, model=model, ruling=rulings[each.claim]) if each.claim in rulings else each
        for each in richer.said
    ]
    return replace(richer, said=said, decisions=ruled.decisions)
