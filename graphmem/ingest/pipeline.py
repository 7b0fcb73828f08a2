"""Text in. Raw messages are committed first, so that a model's failure loses nothing."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import partial

from graphmem.core.batching import batches
from graphmem.core.errors import GraphMemError, IncompleteWrite, ModelError
from graphmem.core.ids import new_id
from graphmem.core.owners import Owner
from graphmem.extraction.corrections import may_repair
from graphmem.extraction.records import Utterance
from graphmem.inference.embedding import DEFAULT_MODELS, ENGLISH_ONLY
from graphmem.inference.llm import required
from graphmem.inference.rate_limits import retry_after
from graphmem.ingest.analysis import analyse
from graphmem.ingest.appending import Draft
from graphmem.ingest.changing import with_known_values
from graphmem.ingest.conforming import conformed
from graphmem.ingest.hearing import Heard, Hearing
from graphmem.ingest.intake import Intake
from graphmem.ingest.llm_extraction import one_call_each, with_llm
from graphmem.ingest.repairing import Repairing
from graphmem.ingest.writing import Written, write
from graphmem.knowledge import types
from graphmem.knowledge.declarations import Types
from graphmem.knowledge.records import Fact
from graphmem.knowledge.results import AddResult
from graphmem.knowledge.updates import Analysis
from graphmem.messages import store as messages
from graphmem.messages.store import QueuedMessage
from graphmem.registry.discovery import registered
from graphmem.registry.groups import Services
from graphmem.registry.kind import Derive
from graphmem.text.cues import is_mostly_not_latin

_FAILURES_IN_A_ROW = 3


@dataclass
class Outcome:
    """What reading some messages came to."""

    facts: dict[str, Fact] = field(default_factory=dict)
    closed: dict[str, Fact] = field(default_factory=dict)
    done: set[str] = field(default_factory=set)
    failures: dict[str, ModelError] = field(default_factory=dict)
    retracted: list[Fact] = field(default_factory=list)
    withheld: list[str] = field(default_factory=list)

    def note(self, written: Written, claims: set[str]) -> None:
        changes = written.changes
        self.retracted += written.retracted
        self.withheld += written.withheld
        self.closed |= {fact.id: fact for fact in changes.closed}
        for each in changes.written:
            if each.fact.id in self.facts or claims.intersection(each.links["SUPPORTED_BY"]):
                self.facts[each.fact.id] = each.fact
            if each.fact.valid_to and claims.intersection(each.links["ENDED_BY"]):
                self.closed[each.fact.id] = each.fact
        for uid in (*changes.removed, *(fact.id for fact in written.retracted)):
            self.facts.pop(uid, None)
            self.closed.pop(uid, None)


class Pipeline:
    def __init__(self, services: Services, *, llm_tier: bool, extractor_is_loaded: bool) -> None:
        self._llm = required(services.llm, 'extractor="llm"') if llm_tier else None
        self._services, self._backend, self._extractor = services, services.backend, services.extractor
        self._extractor_is_loaded = extractor_is_loaded
        self._has_warned = False

    def load_models(self) -> None:
        self._backend.topic_embedder()
        if not self._extractor_is_loaded:
            self._extractor.extract([Utterance(id="", text="I live here.", at=self._backend.now())])
            self._extractor_is_loaded = True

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
            retracted=outcome.retracted,
            to_forget=tuple(dict.fromkeys(outcome.withheld)),
            pending=len(intake.unread) if background else 0,
        )
        return result, intake.maintenance_is_due

    def reprocess(self, owner: Owner, progress: Callable[[int], object]) -> int:
        """Reads all of the owner's messages again, oldest first. Returns how many."""
        self.load_models()
        sizes, run = self._backend.read(partial(messages.rereadable, owner=owner)), new_id()
        for ids in batches(sizes, sizes.__getitem__):
            outcome = Outcome()
            # One that is still queued has no vectors yet.
            for rereading in (None, run):
                self.finish(owner, {uid: sizes[uid] for uid in ids}, outcome, rereading)
            if outcome.failures:
                raise next(iter(outcome.failures.values()))
            progress(len(ids))
        return len(sizes)

    def finish(
        self, owner: Owner, sizes: Mapping[str, int], outcome: Outcome, rereading: str | None = None
    ) -> None:
        """Embeds the messages with these ids and writes what they say, one batch while the next is read.

        One that a model fails on holds up no other.
        """
        declared = self._backend.read(types.load)
        hear = Hearing(owner, self._backend.policy.for_a_model, tuple(declared.entities))
        with ThreadPoolExecutor(1) as writer:
            written = writer.submit(lambda: None)
            for batch in self._unread(owner, hear, sizes, outcome, rereading):
                analyses, stopped = self._read(owner, batch, outcome)
                for part in _from_each_repair(analyses):
                    written.result()
                    settled = self._settled(owner, part, declared)
                    derived = self._derived(owner, settled)
                    written = writer.submit(copy_context().run, self._store, owner, settled, derived, outcome)
                if stopped:
                    written.result()
                    raise stopped
            written.result()

    def _settled(self, owner: Owner, analyses: list[Analysis], declared: Types) -> list[Analysis]:
        """What they mean, given all that was said before."""
        analyses[:1] = [self._repaired(owner, analyses[0])]
        analyses = with_known_values(self._backend, owner, analyses)
        # The LLM comes after the retries, so that they never multiply its calls.
        if self._llm is not None:
            analyses = with_llm(self._backend, self._llm, owner, analyses, declared)
        return conformed(self._backend, owner, declared, analyses) if declared else analyses

    def _unread(
        self, owner: Owner, hear: Hearing, sizes: Mapping[str, int], outcome: Outcome, rereading: str | None
    ) -> Iterator[list[Heard]]:
        for ids in batches(sizes, sizes.__getitem__):
            batch = self._backend.read(partial(messages.unread, owner=owner, ids=ids, rereading=rereading))
            outcome.done.update(set(ids) - {each.message.id for each in batch})
            self._warn_if_unreadable(batch)
            if batch:
                yield from [hear(batch)] if self._llm is None else one_call_each(hear(batch))

    def _warn_if_unreadable(self, batch: Sequence[QueuedMessage]) -> None:
        encoder = self._backend.embedder().name
        if self._has_warned or encoder not in ENGLISH_ONLY:
            return
        if any(each.message.role == "user" and is_mostly_not_latin(each.message.text) for each in batch):
            self._has_warned = True
            warnings.warn(
                f"This store's encoder, {encoder}, reads only English, so this text is found by its keywords "
                f"alone. Run `graphmem reembed {DEFAULT_MODELS['ko']}`, "
                "or make a new store with language='ko'.",
                stacklevel=2,
            )

    def _repaired(self, owner: Owner, analysis: Analysis) -> Analysis:
        said = analysis.utterance
        if said and may_repair(said) and not analysis.unread.is_reinstated:
            return Repairing(self._backend, owner, analysis, said).result()
        return analysis

    def _derived(self, owner: Owner, analyses: Sequence[Analysis]) -> list[Derive]:
        hooks = [kind.from_messages for kind in registered().values() if kind.from_messages]
        return [hook(self._services, owner, analyses) for hook in hooks]

    def _store(
        self, owner: Owner, analyses: Sequence[Analysis], derived: list[Derive], outcome: Outcome
    ) -> None:
        work = partial(write, analyses=analyses, derived=derived)
        if analyses and (written := self._backend.write_existing(owner, work)):
            outcome.note(written, {said.id for analysis in analyses for said in analysis.said})
        outcome.done.update([analysis.unread.message.id for analysis in analyses])

    def _read(
        self, owner: Owner, batch: Sequence[Heard], outcome: Outcome
    ) -> tuple[list[Analysis], ModelError | None]:
        """All at once, or failing that one by one. Also returns the error that made it give up."""
        embedder = self._backend.embedder()
        try:
            return analyse(owner, batch, embedder, self._extractor), None
        except ModelError as error:
            if retry_after(error) is not None:
                raise
            if len(batch) == 1:
                outcome.failures[batch[0].unread.message.id] = error
                return [], None
        analyses: list[Analysis] = []
        in_a_row = 0
        for each in batch:
            try:
                analyses += analyse(owner, [each], embedder, self._extractor)
                in_a_row = 0
            except ModelError as error:
                if retry_after(error) is not None:
                    return analyses, error
                outcome.failures[each.unread.message.id] = error
                in_a_row += 1
                if in_a_row == _FAILURES_IN_A_ROW:
                    return analyses, error
        return analyses, None


def _from_each_repair(analyses: Sequence[Analysis]) -> Iterator[list[Analysis]]:
    """A repair starts a write of its own, since what it refers to must be written first."""
    part: list[Analysis] = []
    for each in analyses:
        if part and each.utterance and may_repair(each.utterance):
            yield part
            part = []
        part.append(each)
    if part:
        yield part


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
