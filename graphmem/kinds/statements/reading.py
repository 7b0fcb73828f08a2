"""Statements from messages: those that were just read, and those of a store from before there were any."""

from collections.abc import Collection, Sequence
from functools import partial

from graphmem.core.batching import batches
from graphmem.core.owners import Owner
from graphmem.extraction.records import Utterance
from graphmem.inference.calibration import Calibration
from graphmem.ingest.hearing import utterance_of
from graphmem.kinds.statements import store
from graphmem.kinds.statements.finding import Found, find
from graphmem.knowledge.repairs import Repair
from graphmem.knowledge.updates import Analysis
from graphmem.messages import store as messages
from graphmem.messages.outcomes import outcome_of
from graphmem.messages.records import Message
from graphmem.registry.groups import Services
from graphmem.registry.kind import Derive
from graphmem.store import queue
from graphmem.store.backend import Backend
from graphmem.store.owners import Locked
from graphmem.text.cues import language_of

_SLICE = 500


def from_messages(services: Services, owner: Owner, analyses: Sequence[Analysis]) -> Derive:
    backend = services.backend
    said = [_as_meant(each.utterance, each.repair) for each in analyses if each.utterance]
    found = find(backend.topic_embedder(), said, is_shared=owner.kind == "space")
    calibrations = calibrations_for(backend, found)
    read_before = {
        each.unread.message.id for each in analyses if each.unread.revision > 1 or each.unread.rereading
    }
    repairs = {each.unread.message.id: each.repair for each in analyses if each.repair}

    def write(locked: Locked, current: Collection[str]) -> None:
        if again := read_before.intersection(current):
            store.drop_unless_found(locked, again, found)
        for uid in repairs.keys() & set(current):
            store.take_back(locked, uid, repairs[uid])
        store.add(locked, _of(found, current), calibrations)

    return write


def _as_meant(said: Utterance, repair: Repair | None) -> Utterance:
    return said.model_copy(update={"text": repair.meant}) if repair and repair.meant else said


def backfill(services: Services, owner: Owner, after: str = "") -> None:
    """One slice, and a job for the rest. It may be run again: a statement's id follows from its words."""
    backend = services.backend
    rows = backend.read(lambda tx: tx.run("statements.messages", owner=owner.key, after=after, limit=_SLICE))
    sizes = {row["uid"]: row["length"] for row in rows}
    for ids in batches(sizes, sizes.__getitem__):
        read = backend.read(partial(messages.load, owner=owner, ids=ids))
        said = (utterance_of(owner, each, None, backend.policy.for_a_model) for each in read)
        found = find(backend.topic_embedder(), [each for each in said if each and owner.kind == "user"])
        calibrations = calibrations_for(backend, found)
        backend.write_existing(owner, partial(_catch_up, read=read, found=found, calibrations=calibrations))
    if len(rows) == _SLICE:
        rest = {"after": rows[-1]["uid"]}
        backend.write_existing(
            owner, lambda locked: queue.add_job(locked, "statements", rest, needs_llm=False)
        )


def calibrations_for(backend: Backend, found: Sequence[Found]) -> dict[str, Calibration]:
    languages = {language_of(each.statement.text) for each in found if each.closes_another}
    return {language: backend.calibration(backend.topic_embedder(), language) for language in languages}


def _catch_up(
    locked: Locked, read: Sequence[Message], found: Sequence[Found], calibrations: dict[str, Calibration]
) -> None:
    texts = {each.id: each.text for each in read}
    same = [each for each in messages.load(locked.tx, locked.owner, texts) if each.text == texts[each.id]]
    store.add(locked, _of(found, {each.id for each in same}), calibrations)
    outcomes = [{"uid": each.id, "traits": traits} for each in same if (traits := outcome_of(each.text))]
    locked.tx.run("statements.note_outcomes", messages=outcomes)


def _of(found: Sequence[Found], message_ids: Collection[str]) -> list[Found]:
    return [each for each in found if each.statement.sources[0].id in message_ids]
