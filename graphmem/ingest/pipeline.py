"""Text in. Raw messages are committed first, so that a model's failure loses nothing."""

import warnings
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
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
from graphmem.inference.embedding import ENGLISH_ONLY
from graphmem.inference.failures import retry_after
from graphmem.inference.llm import ChatModel, required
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
from graphmem.store import nodes, queue
from graphmem.store.owners import Locked
from graphmem.text.cues import is_mostly_not_latin

_FAILURES_IN_A_ROW = 3
RULINGS = "rulings"
"""The job in which the LLM reads messages that the rules have read."""


@dataclass
class Outcome:
    """What reading some messages came to."""

    facts: dict[str, Fact] = field(default_factory=dict)
    closed: dict[str, Fact] = field(default_factory=dict)
    done: set[str] = field(default_factory=set)
    failures: dict[str, ModelError] = field(default_factory=dict)
    retracted: list[Fact] = field(default_factory=list)
    withheld: list[str] = field(default_factory=list)
    llm_failure: ModelError | None = None
    without_llm: list[str] = field(default_factory=list)
    """The messages that were left to a job."""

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
                self.finish(
                    owner,
                    {uid: len(intake.stored[uid].text) for uid in intake.unread},
                    outcome,
                    llm=self._llm,
                )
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
        if failure := outcome.llm_failure:
            raise IncompleteWrite(
                f"The messages were stored and read by the rules, but {len(outcome.without_llm)} "
                f"of them wait for the LLM, which flush() retries. {failure}",
                list(intake.stored),
                outcome.without_llm,
            ) from failure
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
        sizes = self._backend.read(partial(messages.rereadable, owner=owner))
        for ids in batches(sizes, sizes.__getitem__):
            self._read_again(owner, {uid: sizes[uid] for uid in ids}, self._llm)
            progress(len(ids))
        return len(sizes)

    def rule_on(self, owner: Owner, uids: list[str]) -> None:
        """What the user has since asked to forget is not sent."""
        self.load_models()
        found = self._backend.read(lambda tx: nodes.properties(tx, owner, uids))
        sizes = {n["id"]: n["length"] for n in found if n["kind"] == "message" and "withheld_by" not in n}
        self._read_again(owner, sizes, required(self._services.llm, "This job"))

    def _read_again(self, owner: Owner, sizes: Mapping[str, int], llm: ChatModel | None) -> None:
        outcome = Outcome()
        # One that is still queued has no vectors yet.
        self.finish(owner, sizes, outcome)
        self.finish(owner, sizes, outcome, rereading=new_id(), llm=llm)
        if outcome.failures:
            raise next(iter(outcome.failures.values()))

    def finish(
        self,
        owner: Owner,
        sizes: Mapping[str, int],
        outcome: Outcome,
        *,
        rereading: str | None = None,
        llm: ChatModel | None = None,
    ) -> None:
        """Embeds the messages with these ids and writes what they say, one batch while the next is read.

        One that a model fails on holds up no other. If the LLM is not asked now, or fails, a job asks it.
        """
        declared = self._backend.read(types.load)
        hear = Hearing(owner, self._backend.policy.for_a_model, tuple(declared.entities))
        with ThreadPoolExecutor(1) as writer:
            written = writer.submit(lambda: None)
            for batch in self._unread(owner, hear, sizes, outcome, rereading, llm or self._llm):
                analyses, stopped = self._read(owner, batch, outcome)
                for part in _from_each_repair(analyses):
                    written.result()
                    part[0] = self._repaired(owner, part[0])
                    known = with_known_values(self._backend, owner, part)
                    ruled = self._ruled(owner, known, declared, outcome, llm) if llm else None
                    settled = (
                        conformed(self._backend, owner, declared, ruled or known)
                        if declared
                        else ruled or known
                    )
                    derived = self._derived(owner, settled)
                    if self._llm and ruled is None:
                        derived.append(_left_to_a_job(settled, outcome))
                    written = writer.submit(copy_context().run, self._store, owner, settled, derived, outcome)
                if stopped:
                    written.result()
                    raise stopped
            written.result()
        if outcome.without_llm:
            self._services.work_soon()

    def _ruled(
        self, owner: Owner, analyses: list[Analysis], declared: Types, outcome: Outcome, llm: ChatModel
    ) -> list[Analysis] | None:
        """None if the LLM has failed. To write a second reading without it would undo its rulings."""
        try:
            return None if outcome.llm_failure else with_llm(self._backend, llm, owner, analyses, declared)
        except ModelError as error:
            if analyses[0].unread.rereading:
                raise
            outcome.llm_failure = error
            return None

    def _unread(
        self,
        owner: Owner,
        hear: Hearing,
        sizes: Mapping[str, int],
        outcome: Outcome,
        rereading: str | None,
        llm: ChatModel | None,
    ) -> Iterator[list[Heard]]:
        for ids in batches(sizes, sizes.__getitem__):
            batch = self._backend.read(partial(messages.unread, owner=owner, ids=ids, rereading=rereading))
            outcome.done.update(set(ids) - {each.message.id for each in batch})
            self._warn_if_unreadable(batch)
            if batch:
                yield from [hear(batch)] if llm is None else one_call_each(llm, hear(batch))

    def _warn_if_unreadable(self, batch: Sequence[QueuedMessage]) -> None:
        encoder = self._backend.embedder().name
        if self._has_warned or encoder not in ENGLISH_ONLY:
            return
        if any(each.message.role == "user" and is_mostly_not_latin(each.message.text) for each in batch):
            self._has_warned = True
            warnings.warn(
                f"This store's encoder, {encoder}, reads only English, so this text is found by its keywords "
                "alone. Run `graphmem reembed multilingual`, or make a new store with language='ko'.",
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


def _left_to_a_job(analyses: Sequence[Analysis], outcome: Outcome) -> Derive:
    uids = [each.unread.message.id for each in analyses if each.utterance and not each.repair]
    outcome.without_llm += uids

    def write(locked: Locked, current: Collection[str]) -> None:
        if wanted := [uid for uid in uids if uid in current]:
            queue.add_job(locked, RULINGS, {"uids": wanted}, needs_llm=True)

    return write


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
