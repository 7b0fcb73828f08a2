"""Running the models over stored messages. No transaction is open meanwhile."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from itertools import chain, islice

from graphmem.core.ids import derived_id
from graphmem.core.owners import Owner
from graphmem.core.times import optional_instant
from graphmem.extraction.records import USER, Claim, Extraction, Extractor, Utterance
from graphmem.extraction.running import extract, is_name, usable_mentions
from graphmem.inference.embedding import Embedder
from graphmem.knowledge.claims import SourcedClaim
from graphmem.knowledge.entities import Link
from graphmem.knowledge.updates import Analysis
from graphmem.messages import store as messages
from graphmem.messages.records import Message, Source
from graphmem.messages.store import QueuedMessage
from graphmem.store import chunks
from graphmem.text.fencing import without_recalled
from graphmem.text.names import name_key
from graphmem.text.predicates import normalise_predicate

_OPENING = 60


def analyse(
    owner: Owner, batch: Sequence[QueuedMessage], embedder: Embedder, extractor: Extractor
) -> list[Analysis]:
    utterances = [said for each in batch if (said := utterance_of(owner, each.message, each.previous))]
    own = [messages.chunks_of(each.message) for each in batch]
    # The embedder leaves Python's lock to the extractor.
    with ThreadPoolExecutor(1) as beside:
        embedding = beside.submit(copy_context().run, chunks.embedded, embedder, list(chain(*own)))
        found = dict(zip((each.id for each in utterances), extract(extractor, utterances), strict=True))
        analyses = [analysis_of(owner, each, found.get(each.message.id, Extraction())) for each in batch]
        embedded = iter(embedding.result())
    statements = iter(
        chunks.embedded(embedder, [chunk for analysis in analyses for chunk in analysis.chunks])
    )
    for analysis, parts in zip(analyses, own, strict=True):
        analysis.chunks[:] = [*islice(embedded, len(parts)), *islice(statements, len(analysis.chunks))]
    return analyses


def utterance_of(owner: Owner, message: Message, previous: Message | None) -> Utterance | None:
    text = without_recalled(message.text)
    if message.role not in ("user", "assistant") or not text.strip():
        return None
    if message.role == "assistant":
        speaker = None
    elif message.name and name_key(message.name) != name_key(owner.name):
        speaker = message.name
    else:
        speaker = USER if owner.kind == "user" else None
    before = previous and utterance_of(owner, previous, None)
    return Utterance(**dict(message) | {"text": text}, speaker=speaker, previous=before)


def analysis_of(owner: Owner, unread: QueuedMessage, extraction: Extraction) -> Analysis:
    """Its chunks are those of the claims alone, and have no vectors yet."""
    message = unread.message
    mentions = usable_mentions(extraction)
    entity_keys = {name_key(name) for each in mentions for name in (each.name, *each.aliases)} | {USER}
    source = Source(id=message.id, message_id=message.message_id, session=message.session)
    said = [
        SourcedClaim(
            id=derived_id(message.id, unread.revision, number),
            claim=claim,
            at=message.at,
            object_is_entity=name_key(claim.object) in entity_keys,
            project=message.project,
            source=source,
            thread=unread.thread,
            turn=unread.turn,
            borrowed_from=_borrowed_from(unread, claim.subject, claim.object),
        )
        for number, claim in enumerate(dict.fromkeys(map(_tidied, extraction.claims)))
        if _is_usable(claim)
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
    return Analysis(unread, statements, said, mentions, links, extraction)


def _tidied(claim: Claim) -> Claim:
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
