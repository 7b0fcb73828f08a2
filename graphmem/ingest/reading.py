"""Running the models over stored messages. No transaction is open meanwhile."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from itertools import chain, islice

from graphmem.language.embedding import Embedder
from graphmem.model.decisions import Decision
from graphmem.model.errors import GraphMemError, ModelError
from graphmem.model.extraction import USER, Claim, Extraction, Extractor, Mention, Utterance
from graphmem.model.fencing import without_recalled
from graphmem.model.ids import derived_id
from graphmem.model.messages import Message, Source
from graphmem.model.names import name_key
from graphmem.model.owners import Owner
from graphmem.model.predicates import normalise_predicate
from graphmem.model.times import optional_instant
from graphmem.store import chunks, messages
from graphmem.store.chunks import Chunk
from graphmem.store.claims import Said
from graphmem.store.entities import Link
from graphmem.store.kinds import Entry
from graphmem.store.messages import Unread

_LONGEST_NAME = 512
_OPENING = 60


@dataclass(frozen=True)
class Reading:
    """All that the models made of one message."""

    unread: Unread
    chunks: list[Chunk]
    said: list[Said]
    mentions: list[Mention]
    links: list[Link]
    extraction: Extraction
    decisions: Sequence[tuple[Decision, Entry]] = ()


def read(owner: Owner, batch: Sequence[Unread], embedder: Embedder, extractor: Extractor) -> list[Reading]:
    utterances = [said for each in batch if (said := utterance_of(owner, each.message, each.previous))]
    own = [messages.chunks_of(each.message) for each in batch]
    # The embedder leaves Python's lock to the extractor.
    with ThreadPoolExecutor(1) as beside:
        embedding = beside.submit(copy_context().run, chunks.embedded, embedder, list(chain(*own)))
        found = dict(zip((each.id for each in utterances), extract(extractor, utterances), strict=True))
        readings = [reading_of(owner, each, found.get(each.message.id, Extraction())) for each in batch]
        embedded = iter(embedding.result())
    statements = iter(chunks.embedded(embedder, [chunk for reading in readings for chunk in reading.chunks]))
    for reading, parts in zip(readings, own, strict=True):
        reading.chunks[:] = [*islice(embedded, len(parts)), *islice(statements, len(reading.chunks))]
    return readings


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


def extract(extractor: Extractor, utterances: list[Utterance]) -> list[Extraction]:
    name = type(extractor).__name__
    try:
        found = (
            [Extraction.model_validate(each) for each in extractor.extract(utterances)] if utterances else []
        )
    except GraphMemError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())
        raise ModelError(f"The extractor {name} failed: {type(error).__name__}: {cause:.300}") from error
    if len(found) != len(utterances):
        raise ModelError(
            f"The extractor {name} gave {len(found)} extractions for {len(utterances)} messages."
        )
    return found


def usable_mentions(extraction: Extraction) -> list[Mention]:
    return [each for each in extraction.entities if _is_name(each.name) and name_key(each.name) != USER]


def reading_of(owner: Owner, unread: Unread, extraction: Extraction) -> Reading:
    """Its chunks are those of the claims alone, and have no vectors yet."""
    message = unread.message
    mentions = usable_mentions(extraction)
    entity_keys = {name_key(name) for each in mentions for name in (each.name, *each.aliases)} | {USER}
    source = Source(id=message.id, message_id=message.message_id, session=message.session)
    said = [
        Said(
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
    return Reading(unread, statements, said, mentions, links, extraction)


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


def _is_name(name: str) -> bool:
    return 0 < len(name.strip()) <= _LONGEST_NAME


def _is_usable(claim: Claim) -> bool:
    backwards = claim.valid_from and claim.valid_to and claim.valid_to < claim.valid_from
    has_value = bool(claim.object) or claim.stance == "end"
    return _is_name(claim.subject) and _is_name(claim.predicate) and has_value and not backwards


def _borrowed_from(unread: Unread, *words: str) -> str | None:
    """The turn before, if some of these words stand only there, as with a pronoun or a short answer."""
    if unread.previous is None:
        return None
    own, before = unread.message.text.casefold(), unread.previous.text.casefold()
    speakers = (USER, unread.message.name)
    borrowed = any(w not in speakers and w.casefold() in before and w.casefold() not in own for w in words)
    return unread.previous.id if borrowed else None
