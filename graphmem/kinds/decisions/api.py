"""`user.decisions`"""

import builtins
from collections.abc import Iterable, Mapping
from dataclasses import replace

from graphmem.core.errors import InvalidInput
from graphmem.core.ids import record_id
from graphmem.core.records import Record
from graphmem.core.times import Time, optional_instant
from graphmem.db.database import Tx
from graphmem.extraction.records import USER, Mention
from graphmem.kinds.decisions import store
from graphmem.kinds.decisions.records import Decision, DecisionList, Outcome
from graphmem.kinds.decisions.search import matching, on_the_same_matter, why
from graphmem.kinds.tasks import store as tasks
from graphmem.kinds.tasks.records import Task
from graphmem.knowledge import facts
from graphmem.messages import store as messages
from graphmem.recall.scope import RELEVANT, Scope
from graphmem.registry import indexing, lookup
from graphmem.registry.groups import Group
from graphmem.registry.indexing import IndexEntry, entry_for
from graphmem.registry.spaces import spaces_named
from graphmem.store import chunks, nodes
from graphmem.store.checks import fraction, optional_flag, page, several, whole_number
from graphmem.store.owners import Locked
from graphmem.text.names import name_key
from graphmem.text.tokens import clip

_MOST_FOUND = 1000
_WORDS_IN_A_NAME = 3
_LONGEST_NAME = 80
_HEADING_TOKENS = 40


class Decisions(Group):
    """What was decided and why, so that an agent can explain it later."""

    def record(
        self,
        decision: str,
        *,
        reasoning: str | None = None,
        constraints: str | Iterable[str] | None = None,
        alternatives: str | Iterable[str] | Mapping[str, str | None] | None = None,
        chosen_because: str | None = None,
        at: Time | None = None,
        project: str | None = None,
        task: str | Task | None = None,
        session: str | None = None,
        sources: str | Record | Iterable[str | Record] | None = None,
        supersedes: str | Decision | None = None,
    ) -> Decision:
        """`alternatives` may map each one to why it was rejected.

        `sources` are messages or facts: records, their ids, or your own ids of messages in `session`.
        Forgetting a source forgets the decision. With no `project`, it is in that of its task or of the
        decision that it supersedes. The result's `revisits` points out earlier ones on the same matter.
        """
        checks = self._checks
        reasons = alternatives.items() if isinstance(alternatives, Mapping) else None
        rejected = {
            checks.filled(text, "An alternative").strip(): checks.optional_text(reason, "A reason")
            for text, reason in (
                ((each, None) for each in several(alternatives)) if reasons is None else reasons
            )
        }
        cited = checks.ids(sources, "A source")
        concerned = None if task is None else self._read(lambda tx: self._task(tx, task))
        older = None if supersedes is None else self.get(supersedes)
        inherited = next((each.project for each in (concerned, older) if each and each.project), None)
        new = Decision(
            id=record_id(),
            text=checks.filled(decision, "The decision").strip(),
            at=self._time_or_now(at, "at"),
            reasoning=checks.optional_text(reasoning, "reasoning"),
            chosen_because=checks.optional_text(chosen_because, "chosen_because"),
            constraints=[checks.filled(each, "A constraint").strip() for each in several(constraints)],
            alternatives=list(rejected),
            rejected_because={text: reason for text, reason in rejected.items() if reason},
            project=checks.optional_name(project, "project") or inherited,
            session=checks.optional_name(session, "session"),
            task=concerned.id if concerned else None,
            supersedes=older.id if older else None,
            author=self._owner.author,
        )
        checks.text("\n".join(new.lines()), "The decision with all its parts")
        entry = self._entry(new)
        new = new.model_copy(
            update={"revisits": on_the_same_matter(self._backend, self._scope(new.project), new)}
        )

        def write(locked: Locked) -> Decision:
            if not indexing.exists(locked, new.id):
                if new.supersedes:
                    _check_order(self._get(locked.tx, new.supersedes), new)
                store.record(locked, new, self._sources(locked.tx, cited, new.session), entry)
            return self._get(locked.tx, new.id)

        return self._write(write)

    def supersede(self, id: str | Decision, by: str | Decision) -> Decision:
        """Makes a decision that was recorded already replace an earlier one. Returns the earlier."""
        old, new = self._checks.id(id), self._checks.id(by, "by")

        def write(locked: Locked) -> Decision:
            older, newer = self._get(locked.tx, old), self._get(locked.tx, new)
            if older.superseded_by != new:
                _check_order(older, newer)
                if locked.tx.value("decisions.leads_to", newer=old, older=new):
                    raise InvalidInput(
                        "A decision cannot be superseded by itself, or by one that it superseded."
                    )
                indexing.link(locked, new, "SUPERSEDES", [old])
            return self._get(locked.tx, old)

        return self._write(write)

    def revoke(self, id: str | Decision, because: str | None = None, *, at: Time | None = None) -> Decision:
        """It no longer stands from `at` (now), and nothing takes its place. It stays in history."""
        uid, moment = self._checks.id(id), self._not_in_future(at, "at")
        reason = self._checks.optional_text(because, "because")

        def write(locked: Locked) -> Decision:
            decision = self._get(locked.tx, uid)
            if moment < decision.at:
                raise InvalidInput(f"It was decided at {decision.at.isoformat()}. Pass an at from then on.")
            nodes.update(
                locked,
                uid,
                revoked_at=decision.revoked_at or moment,
                revoked_because=reason or decision.revoked_because,
            )
            return self._get(locked.tx, uid)

        return self._write(write)

    def add_outcome(
        self, id: str | Decision, text: str, success: bool | None = None, *, at: Time | None = None
    ) -> Decision:
        """Notes how it turned out. Returns the decision with all its outcomes."""
        outcome = Outcome(
            id=record_id(),
            text=self._checks.filled(text, "text").strip(),
            success=optional_flag(success, "success"),
            at=self._time_or_now(at, "at"),
            author=self._owner.author,
        )
        known = self.get(id)
        scope = {
            "heading": clip(known.text, _HEADING_TOKENS),
            "project": known.project,
            "session": known.session,
        }
        parts = chunks.chunks_of(outcome.id, "decision", outcome.line, outcome.at, **scope)
        found_by = [
            replace(chunk, record=known.id) for chunk in chunks.embedded(self._backend.embedder(), parts)
        ]

        def write(locked: Locked) -> Decision:
            store.add_outcome(locked, self._get(locked.tx, known.id).id, outcome, found_by)
            return self._get(locked.tx, known.id)

        return self._write(write)

    def why(
        self,
        question: str,
        k: int = 5,
        *,
        project: str | None = None,
        as_of: Time | None = None,
        min_relevance: float = RELEVANT,
        shared: str | Iterable[str] | None = None,
    ) -> DecisionList:
        """The decisions that answer the question, best first. A superseded one comes with its successor."""
        floor = fraction(min_relevance, "min_relevance")
        question, k = self._checks.text(question, "The question"), whole_number(k, "k", most=_MOST_FOUND)
        return DecisionList(why(self._backend, self._scope(project, as_of, shared), question, k, floor))

    def similar(
        self,
        situation: str,
        k: int = 5,
        *,
        project: str | None = None,
        shared: str | Iterable[str] | None = None,
    ) -> DecisionList:
        """Past decisions in situations like this one, each with its `outcomes`."""
        situation, k = self._checks.text(situation, "The situation"), whole_number(k, "k", most=_MOST_FOUND)
        return DecisionList(matching(self._backend, self._scope(project, None, shared), situation, k))

    def get(self, id: str | Decision) -> Decision:
        uid = self._checks.id(id)
        return self._read(lambda tx: self._get(tx, uid))

    def list(self, project: str | None = None, *, limit: int | None = None, offset: int = 0) -> DecisionList:
        """Oldest first, superseded ones too."""
        project = self._checks.optional_name(project, "project")
        found = self._read(lambda tx: store.list_all(tx, self._owner))
        return DecisionList([decision for decision in found if project in (None, decision.project)])[
            page(limit, offset)
        ]

    def _get(self, tx: Tx, uid: str) -> Decision:
        return lookup.one(store.load, tx, self._owner, uid, "decision")

    def _task(self, tx: Tx, task: str | Task) -> Task:
        return lookup.one(tasks.load, tx, self._owner, self._checks.id(task, "task"), "task")

    def _scope(self, project: str | None, as_of: Time | None = None, shared: object = None) -> Scope:
        return Scope(
            owner=self._owner,
            kinds=("decision",),
            spaces=spaces_named(self._backend, shared),
            now=self._backend.now(),
            project=self._checks.optional_name(project, "project"),
            as_of=optional_instant(as_of, "as_of"),
        )

    def _entry(self, decision: Decision) -> IndexEntry:
        options = [
            Mention(name=text)
            for text in decision.alternatives
            if len(text.split()) <= _WORDS_IN_A_NAME and len(text) <= _LONGEST_NAME and name_key(text) != USER
        ]
        entry = entry_for(self._services, "decision", decision)
        return replace(entry, mentions=[*entry.mentions, *options])

    def _sources(self, tx: Tx, cited: builtins.list[str], session: str | None) -> set[str]:
        """A fact brings its messages along, since its own node can be replaced."""
        as_own = {given: messages.id_of(self._owner, session, given) for given in cited}
        known = nodes.kinds(tx, self._owner, [*as_own, *as_own.values()]) if cited else {}
        ids = set()
        for given, own in as_own.items():
            uid = own if own in known else given
            if known.get(uid) not in ("message", "fact"):
                raise lookup.not_found(self._owner, given, "message or fact")
            ids.add(uid)
            if known[uid] == "fact":
                ids.update(source.id for source in facts.load(tx, self._owner, [uid])[0].sources)
        return ids


def _check_order(older: Decision, new: Decision) -> None:
    if older.superseded_by:
        raise InvalidInput(
            f"That decision was superseded already, by {older.superseded_by}. Supersede that one."
        )
    if new.at < older.at:
        raise InvalidInput(
            f"A decision cannot supersede a later one. Pass an at from {older.at.isoformat()} on."
        )
