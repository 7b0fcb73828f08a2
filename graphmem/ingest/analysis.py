"""Running the models over stored messages. No transaction is open meanwhile."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace
from itertools import chain, islice

from graphmem.core.ids import derived_id
from graphmem.core.owners import Owner
from graphmem.core.times import optional_instant
from graphmem.extraction.records import USER, Claim, Extraction, Extractor
from graphmem.extraction.running import extract, is_name, usable_mentions
from graphmem.inference.embedding import Embedder
from graphmem.ingest.hearing import UNNAMED, Heard, is_about_nobody
from graphmem.knowledge.claims import SourcedClaim
from graphmem.knowledge.entities import Link
from graphmem.knowledge.updates import Analysis
from graphmem.messages import store as messages
from graphmem.messages.records import Source
from graphmem.messages.store import QueuedMessage
from graphmem.store import chunks
from graphmem.text.names import name_key
from graphmem.text.predicates import normalise_predicate
from graphmem.text.secrets import MASK

_OPENING = 60


def analyse(owner: Owner, batch: Sequence[Heard], embedder: Embedder, extractor: Extractor) -> list[Analysis]:
    utterances = [each.utterance for each in batch if each.utterance]
    own = [[] if each.unread.rereading else messages.chunks_of(each.unread.message) for each in batch]
    # The embedder leaves Python's lock to the extractor.
    with ThreadPoolExecutor(1) as beside:
        embedding = beside.submit(copy_context().run, chunks.embedded, embedder, list(chain(*own)))
        found = dict(zip((each.id for each in utterances), extract(extractor, utterances), strict=True))
        analyses = [
            analysis_of(owner, each, found.get(each.unread.message.id, Extraction())) for each in batch
        ]
        embedded = iter(embedding.result())
    statements = iter(
        chunks.embedded(embedder, [chunk for analysis in analyses for chunk in analysis.chunks])
    )
    for analysis, parts in zip(analyses, own, strict=True):
        analysis.chunks[:] = [*islice(embedded, len(parts)), *islice(statements, len(analysis.chunks))]
    return analyses


def revised(analysis: Analysis, owner: Owner, extraction: Extraction, embedder: Embedder) -> Analysis:
    """The same message with other claims. What was embedded stays."""
    new = analysis_of(owner, Heard(analysis.unread, analysis.utterance), extraction)
    new = replace(new, chunks=analysis.chunks, decisions=analysis.decisions, repair=analysis.repair)
    return with_claims(new, owner, new.said, embedder)


def with_claims(analysis: Analysis, owner: Owner, said: list[SourcedClaim], embedder: Embedder) -> Analysis:
    wanted = {chunk.id: chunk for each in said for chunk in each.chunks(owner)}
    kept = {chunk.id: chunk for chunk in analysis.chunks if chunk.kind != "fact" or chunk.id in wanted}
    more = chunks.embedded(embedder, [chunk for uid, chunk in wanted.items() if uid not in kept])
    return replace(analysis, said=said, chunks=[*kept.values(), *more])


def analysis_of(owner: Owner, heard: Heard, extraction: Extraction) -> Analysis:
    """Its chunks are those of the claims alone, and have no vectors yet."""
    unread, message = heard.unread, heard.unread.message
    mentions = [each for each in usable_mentions(extraction) if UNNAMED not in each.name]
    entity_keys = {name_key(name) for each in mentions for name in (each.name, *each.aliases)} | {USER}
    source = Source(id=message.id, message_id=message.message_id, session=message.session)
    said = [
        SourcedClaim(
            id=derived_id(message.id, unread.rereading or unread.revision, number),
            claim=claim,
            at=message.at,
            object_is_entity=name_key(claim.object) in entity_keys,
            project=message.project,
            source=source,
            thread=unread.thread,
            turn=unread.turn,
            borrowed_from=_borrowed_from(unread, claim.subject, claim.object),
            author=message.name if owner.kind == "space" else None,
        )
        for number, claim in enumerate(dict.fromkeys(map(tidied, extraction.claims)))
        if _is_usable(claim) and not _tells_a_secret(claim, heard) and not is_about_nobody(claim)
    ]
    # A speaker is the subject of most of their claims, so that would link nothing in particular.
    speakers = {USER, name_key(message.name or USER)}
    subjects = [each.claim.subject for each in said if name_key(each.claim.subject) not in speakers]
    names = [*(name for each in mentions for name in (*each.aliases, each.name)), *subjects]
    links = [
        Link(message.id, name, _borrowed_from(unread, name), name in message.text[:_OPENING])
        for name in names
    ]
    statements = [chunk for each in said for chunk in each.chunks(owner)]
    return Analysis(unread, heard.utterance, statements, said, mentions, links, extraction)


def tidied(claim: Claim) -> Claim:
    return claim.model_copy(
        update={
            "subject": claim.subject.strip(),
            "predicate": normalise_predicate(claim.predicate),
            "object": claim.object.strip(),
            "valid_from": optional_instant(claim.valid_from, "A claim's valid_from"),
            "valid_to": optional_instant(claim.valid_to, "A claim's valid_to"),
        }
    )


def _is_usable(claim: Claim) -> bool:
    backwards = claim.valid_from and claim.valid_to and claim.valid_to < claim.valid_from
    has_value = bool(claim.object) or claim.stance == "end"
    return is_name(claim.subject) and is_name(claim.predicate) and has_value and not backwards


def _borrowed_from(unread: QueuedMessage, *words: str) -> str | None:
    """The turn before, if some of these words stand only there, as with a pronoun or a short answer."""
    if unread.previous is None:
        return None
    own, before = unread.message.text.casefold(), unread.previous.text.casefold()
    speakers = (USER, unread.message.name)
    borrowed = any(w not in speakers and w.casefold() in before and w.casefold() not in own for w in words)
    return unread.previous.id if borrowed else None


def _tells_a_secret(claim: Claim, heard: Heard) -> bool:
    """A reader may have dropped the mask's brackets."""
    return (
        bool(heard.utterance and MASK in heard.utterance.text) and MASK[1:-1] in claim.subject + claim.object
    )
