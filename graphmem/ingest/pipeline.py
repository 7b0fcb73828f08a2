"""Text in. Raw messages are committed first, so that a model's failure loses nothing."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from graphmem.ingest.consulting import consult, one_call_each, record_decisions
from graphmem.ingest.intake import Intake
from graphmem.ingest.rate_limits import retry_after
from graphmem.ingest.reading import Reading, extract, read, usable_mentions
from graphmem.language.extraction import build_extractor
from graphmem.language.llm import required
from graphmem.model.batching import batches
from graphmem.model.errors import GraphMemError, IncompleteWrite, ModelError
from graphmem.model.extraction import Extractor, Mention, Utterance
from graphmem.model.facts import Fact
from graphmem.model.owners import Owner
from graphmem.model.results import AddResult
from graphmem.store import chunks, messages, stating
from graphmem.store.appending import Draft
from graphmem.store.backend import Backend
from graphmem.store.messages import Unread
from graphmem.store.owners import Locked
from graphmem.store.timelines import Changes

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

_FAILURES_IN_A_ROW = 3


@dataclass
class Outcome:
    """What reading some messages came to."""

    facts: dict[str, Fact] = field(default_factory=dict)
    closed: dict[str, Fact] = field(default_factory=dict)
    done: set[str] = field(default_factory=set)
    failures: dict[str, ModelError] = field(default_factory=dict)

    def note(self, changes: Changes, claims: set[str]) -> None:
        self.closed |= {fact.id: fact for fact in changes.closed}
        for each in changes.written:
            if each.fact.id in self.facts or claims.intersection(each.links["SUPPORTED_BY"]):
                self.facts[each.fact.id] = each.fact
            if each.fact.valid_to and claims.intersection(each.links["ENDED_BY"]):
                self.closed[each.fact.id] = each.fact
        for uid in changes.removed:
            self.facts.pop(uid, None)
            self.closed.pop(uid, None)


class Pipeline:
    def __init__(self, backend: Backend, extractor: str | Extractor, llm: "BaseChatModel | None") -> None:
        self._llm = required(llm, 'extractor="llm"') if extractor == "llm" else None
        self._backend = backend
        self._extractor = build_extractor(
            "spacy" if extractor == "llm" else extractor, language=backend.language
        )
        self._extractor_is_loaded = not isinstance(extractor, str)

    def load_models(self) -> None:
        self._backend.embedder()
        if not self._extractor_is_loaded:
            self._extractor.extract([Utterance(id="", text="I live here.", at=self._backend.now())])
            self._extractor_is_loaded = True

    def entities_in(self, texts: Sequence[str]) -> list[list[Mention]]:
        """The entities that each text names, for records that are not messages."""
        now = self._backend.now()
        utterances = [
            Utterance(id=str(n), text=text, at=now, role="assistant", speaker=None)
            for n, text in enumerate(texts)
        ]
        return [usable_mentions(each) for each in extract(self._extractor, utterances)]

    def add(self, owner: Owner, drafts: Sequence[Draft], *, background: bool) -> tuple[AddResult, bool]:
        """Also returns whether the owner is now due for maintenance."""
        if drafts and not background:
            self.load_models()
        intake = Intake(self._backend, owner, leased=not background)
        outcome = Outcome()
        try:
            for batch in _draft_batches(drafts):
                if not intake.append(batch):
                    return AddResult(), False
            if not background:
                self.finish(owner, {uid: len(intake.stored[uid].text) for uid in intake.unread}, outcome)
            if outcome.failures:
                raise next(iter(outcome.failures.values()))
        except GraphMemError as error:
            if not intake.stored:
                raise
            unfinished = [uid for uid in intake.unread if uid not in outcome.done]
            with suppress(GraphMemError):
                intake.hand_over(unfinished)
            raise IncompleteWrite(
                f"{len(intake.stored)} of {len(drafts)} messages were stored and can be found by keyword, "
                f"but {len(unfinished)} of them wait to be embedded and read, which flush() retries. "
                f"{error}",
                list(intake.stored),
                unfinished,
            ) from error
        result = AddResult(
            messages=[
                intake.stored[draft.message.id] for draft in drafts if draft.message.id in intake.stored
            ],
            facts=list(outcome.facts.values()),
            closed=list(outcome.closed.values()),
            pending=len(intake.unread) if background else 0,
        )
        return result, intake.maintenance_is_due

    def finish(self, owner: Owner, sizes: Mapping[str, int], outcome: Outcome) -> None:
        """Embeds the messages with these ids and writes what they say, one batch while the next is read.

        One that a model fails on holds up no other.
        """
        with ThreadPoolExecutor(1) as writer:
            written = writer.submit(lambda: None)
            for batch in self._unread(owner, sizes, outcome):
                readings, stopped = self._read(owner, batch, outcome)
                written.result()
                # The LLM comes after the retries, so that they never multiply its calls.
                if self._llm is not None:
                    readings = consult(self._backend, self._llm, owner, readings)
                written = writer.submit(copy_context().run, self._store, owner, readings, outcome)
                if stopped:
                    written.result()
                    raise stopped
            written.result()

    def _unread(self, owner: Owner, sizes: Mapping[str, int], outcome: Outcome) -> Iterator[list[Unread]]:
        for ids in batches(sizes, sizes.__getitem__):
            batch = self._backend.read(partial(messages.unread, owner=owner, ids=ids))
            outcome.done.update(set(ids) - {each.message.id for each in batch})
            yield from [batch] if self._llm is None else one_call_each(batch)

    def _store(self, owner: Owner, readings: Sequence[Reading], outcome: Outcome) -> None:
        if readings and (changes := self._backend.write_existing(owner, partial(_write, readings=readings))):
            outcome.note(changes, {said.id for reading in readings for said in reading.said})
        outcome.done.update([reading.unread.message.id for reading in readings])

    def _read(
        self, owner: Owner, batch: Sequence[Unread], outcome: Outcome
    ) -> tuple[list[Reading], ModelError | None]:
        """All at once, or failing that one by one. Also returns the error that made it give up."""
        embedder = self._backend.embedder()
        try:
            return read(owner, batch, embedder, self._extractor), None
        except ModelError as error:
            if retry_after(error) is not None:
                raise
            if len(batch) == 1:
                outcome.failures[batch[0].message.id] = error
                return [], None
        readings: list[Reading] = []
        in_a_row = 0
        for each in batch:
            try:
                readings += read(owner, [each], embedder, self._extractor)
                in_a_row = 0
            except ModelError as error:
                if retry_after(error) is not None:
                    return readings, error
                outcome.failures[each.message.id] = error
                in_a_row += 1
                if in_a_row == _FAILURES_IN_A_ROW:
                    return readings, error
        return readings, None


def _write(locked: Locked, readings: Sequence[Reading]) -> Changes:
    standing = messages.mark_read(locked, [reading.unread for reading in readings])
    readings = [reading for reading in readings if reading.unread.message.id in standing]
    chunks.write(locked, [chunk for reading in readings for chunk in reading.chunks])
    changes = stating.state(
        locked,
        [said for reading in readings for said in reading.said],
        [mention for reading in readings for mention in reading.mentions],
        [link for reading in readings for link in reading.links],
    )
    for reading in readings:
        record_decisions(locked, reading)
    return changes


def _draft_batches(drafts: Sequence[Draft]) -> Iterator[list[Draft]]:
    """An id that comes again starts a new batch, so that the second message meets the first as stored."""
    for batch in batches(drafts, lambda draft: len(draft.message.text) + len(str(draft.message.blocks))):
        run: dict[str, Draft] = {}
        for draft in batch:
            if draft.message.id in run:
                yield list(run.values())
                run = {}
            run[draft.message.id] = draft
        yield list(run.values())
