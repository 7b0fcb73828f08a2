"""What a user's memory and a shared space have in common."""

import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Any, TypedDict, Unpack

from graphmem.api.services import Services
from graphmem.core.caches import forget_cached_words
from graphmem.core.errors import InvalidInput
from graphmem.core.records import Record, Results
from graphmem.core.times import Time, optional_instant
from graphmem.ingest import writing
from graphmem.ingest.drafts import Defaults, MessageLike, drafts_of
from graphmem.kinds.blocks.api import Blocks
from graphmem.kinds.decisions.api import Decisions
from graphmem.kinds.documents.api import Documents
from graphmem.kinds.entities.api import MOST_HOPS, Entities
from graphmem.kinds.facts.api import Facts
from graphmem.kinds.sessions.api import SessionMemory
from graphmem.kinds.statements.api import Statements
from graphmem.kinds.tasks.api import Tasks
from graphmem.kinds.tool_calls.api import ToolCalls
from graphmem.kinds.typed.api import Records
from graphmem.knowledge.results import AddResult, ForgetResult
from graphmem.lifecycle import archive, exporting
from graphmem.messages import store as stored_messages
from graphmem.messages.records import Message, Session
from graphmem.recall.context import Composition, hits_for, reserved_places
from graphmem.recall.core_memory import core_memory
from graphmem.recall.question import is_follow_up, is_phatic, with_turns_before
from graphmem.recall.ranking.ranking import Ranking
from graphmem.recall.results import Context, ContextPreview, Hit, Hits
from graphmem.recall.scope import CHANNELS, RELEVANT, Method, Scope
from graphmem.recall.search import Search, recall
from graphmem.registry import forgetting, indexing, lookup
from graphmem.registry.discovery import searchable
from graphmem.registry.spaces import spaces_named
from graphmem.store import erasure, nodes
from graphmem.store.checks import checked, fraction, optional_flag, page, several, whole_number
from graphmem.store.filters import check_filter
from graphmem.store.owners import Locked
from graphmem.store.retention import ORDINARY_IMPORTANCE, RETENTIONS, Retention
from graphmem.view.graph_view import GraphView
from graphmem.view.scene import scene_of

_MOST_HITS = 1000
_NEAREST = 15
_LAST_TURNS = 12
_SEARCHABLE = 10_000
_MOST_DRAWN = 2000
_MOST_PENDING = 50
_POLL_SECONDS = 0.01
_LONGEST_TTL = timedelta(days=365_000)


class RecallOptions(TypedDict, total=False):
    """What narrows or tunes `recall` and `context`."""

    as_of: Time | None
    """What was true then: later messages are left out, and `outdated` is judged at that time."""
    known_at: Time | None
    """Only what had been learned by then."""
    since: Time | None
    until: Time | None
    """Only what was said in [since, until)."""
    kinds: Iterable[str] | None
    in_session: str | None
    project: str | None
    """Only that project's memories, and the user's personal facts."""
    shared: Iterable[str] | None
    """The shared spaces to read too, by name."""
    filter: Mapping[str, Any] | None
    """Over metadata: {"key": value}, or $eq, $ne, $gt, $gte, $lt, $lte, $in and $nin."""
    hops: int
    """How many entities away traversal goes. 0 is search alone."""
    channels: Iterable[str] | None
    """The indexes to ask: "vector", "keywords", or by default both."""
    rerank: bool
    """Has a cross-encoder read the best candidates: a little better, and many times slower."""
    min_relevance: float | None
    """Only hits whose `relevance` is at least this, from 0 to 1. For `recall` it is 0, and otherwise 0.3."""


class OwnedMemory(Documents):
    _services: Services

    @property
    def facts(self) -> Facts:
        return Facts(self._services, self._owner)

    @property
    def entities(self) -> Entities:
        return Entities(self._services, self._owner)

    @property
    def records(self) -> Records:
        return Records(self._services, self._owner)

    @property
    def statements(self) -> Statements:
        return Statements(self._services, self._owner)

    @property
    def decisions(self) -> Decisions:
        return Decisions(self._services, self._owner)

    @property
    def tasks(self) -> Tasks:
        return Tasks(self._services, self._owner)

    @property
    def tool_calls(self) -> ToolCalls:
        return ToolCalls(self._services, self._owner)

    @property
    def blocks(self) -> Blocks:
        return Blocks(self._services, self._owner)

    def sessions(
        self, *, newest_first: bool = False, limit: int | None = None, offset: int = 0
    ) -> Results[Session]:
        """By their start, or with `newest_first` by their last message."""
        order = ["newest_first"] if optional_flag(newest_first, "newest_first") else []
        wanted = page(limit, offset)
        return Results(
            self._read(lambda tx: stored_messages.sessions(tx, self._owner, wanted, order)), Session
        )

    def notes(self, *, limit: int | None = None, offset: int = 0) -> Results[Message]:
        """The messages of no session, newest first."""
        wanted = page(limit, offset)
        return Results(self._read(lambda tx: stored_messages.notes(tx, self._owner, wanted)), Message)

    def session(self, id: str) -> SessionMemory:
        return SessionMemory(self._services, self._owner, id)

    def projects(self, *, limit: int | None = None, offset: int = 0) -> list[str]:
        """The names of those that anything was stored in."""
        return sorted(
            node["name"]
            for node in self._read(lambda tx: indexing.all_of(tx, self._owner, "project", "Project"))
        )[page(limit, offset)]

    def add(
        self,
        messages: "MessageLike | Iterable[MessageLike]",
        *,
        session: str | None = None,
        project: str | None = None,
        task: str | None = None,
        at: Time | None = None,
        metadata: Mapping[str, Any] | None = None,
        retention: Retention = "long_term",
        ttl: timedelta | None = None,
        importance: float = ORDINARY_IMPORTANCE,
        background: bool = False,
    ) -> AddResult:
        """Remembers a string, or one or many OpenAI-style dicts or LangChain messages.

        A dict may carry its own `id`, `name`, `at`, `session`, `project` and `metadata`. A message with
        an id is stored once however often it is sent, and a changed one supersedes it.

        `importance`, from 0 to 1, shortens or lengthens the TTL.
        With `background`, the messages are committed and found by keyword, and the models run later.
        """
        defaults = Defaults(
            at=self._time_or_now(at, "at"),
            session=self._checks.optional_name(session, "session"),
            project=self._checks.optional_name(project, "project"),
            metadata=self._checks.metadata(metadata),
            keeping=_keeping(retention, ttl, importance) | {"task": self._task_id(task)},
        )
        services = self._services
        with services.metrics.timed("add"):
            drafts = drafts_of(messages, self._owner, defaults, self._checks)
            result, maintenance_is_due = services.pipeline.add(self._owner, drafts, background=background)
        if result.pending:
            services.work_soon()
        if maintenance_is_due:
            services.background.add_chore(self._owner, lambda: services.maintain([self._owner]))
        return result

    def wait(self, timeout: float = 2.0) -> list[Message]:
        """Waits up to `timeout` seconds for this memory's queued messages. Returns those still pending."""
        deadline = time.monotonic() + timeout
        while True:
            pending = self._read(lambda tx: stored_messages.pending(tx, self._owner, _MOST_PENDING))
            if all(has_failed for _, has_failed in pending) or time.monotonic() >= deadline:
                return [message for message, _ in pending]
            self._services.work_soon(urgent=True)
            time.sleep(_POLL_SECONDS)

    def recall(self, query: str, *, k: int = 10, **options: Unpack[RecallOptions]) -> Hits:
        """The `k` memories that best answer the query, each with its sources, path and explanation."""
        search = self._search(query, self._scope(options), method_of(options, floor=0.0))
        return self._recall(search, k)[0]

    def search(self, query: str, *, k: int = 10, **options: Unpack[RecallOptions]) -> Hits:
        """The same, for a person who is only looking: no hit counts as used."""
        search = self._search(query, self._scope(options), method_of(options, floor=0.0))
        return self._recall(search, k, is_a_use=False)[0]

    def context(
        self,
        query: str,
        *,
        budget: int = 2000,
        current_session: str | None = None,
        in_prompt: Iterable[str] | None = None,
        previous_turns: Iterable[str] | None = None,
        **options: Unpack[RecallOptions],
    ) -> Context:
        """Text for a prompt, within `budget` tokens, dated and fenced as data.

        It holds the standing instructions, the profile, the core blocks, the stored summary of
        `current_session`, then what is relevant to the query, which may be nothing.
        The messages of `current_session` are taken to be in the prompt already, and are left out. If only
        some are, name those by your own ids in `in_prompt`.
        A follow-up such as "and for Tuesday?" is read with `previous_turns`, the user's earlier turns, oldest
        first. By default they are those of `current_session`.
        """
        asked = budget, current_session, in_prompt, previous_turns
        context = self._composed(query, *asked, options, is_a_use=True).context()
        self._services.metrics.record("context_tokens", context.tokens)
        return context

    def preview(
        self,
        query: str,
        *,
        budget: int = 2000,
        current_session: str | None = None,
        previous_turns: Iterable[str] | None = None,
        **options: Unpack[RecallOptions],
    ) -> ContextPreview:
        """What `context` would give, line by line, with what just missed. No hit counts as used."""
        composed = self._composed(
            query, budget, current_session, None, previous_turns, options, is_a_use=False
        )
        return composed.preview(self.search(query, k=_NEAREST, **options | {"min_relevance": 0}))

    def _composed(
        self,
        query: str,
        budget: int,
        current_session: str | None,
        in_prompt: Iterable[str] | None,
        previous_turns: Iterable[str] | None,
        options: RecallOptions,
        *,
        is_a_use: bool,
    ) -> Composition:
        whole_number(budget, "budget", least=0)
        session = self._checks.optional_name(current_session, "current_session")
        scope = self._scope(options)
        named = [self._checks.name(id, "in_prompt") for id in several(in_prompt)]
        seen = {stored_messages.id_of(self._owner, session, id) for id in named}
        turns = [self._checks.text(turn, "previous_turns") for turn in several(previous_turns)]
        method = replace(method_of(options), reserved=reserved_places(budget))
        if is_follow_up(self._checks.text(query, "The query")):
            if session and previous_turns is None:
                stored = self._read(
                    lambda tx: stored_messages.in_session(tx, self._owner, session, _LAST_TURNS)
                )
                turns = [each.text for each in stored if each.role == "user"]
            query = with_turns_before(query, turns)
        search = self._search("" if method.floor and is_phatic(query) else query, scope, method)
        core, shown = self._read(
            lambda tx: core_memory(tx, scope, session, session_in_prompt=in_prompt is None)
        )
        hits, ranking = self._recall(search, hits_for(budget) + min(len(seen | shown), 50), is_a_use=is_a_use)
        requested = scope.kinds if options.get("kinds") or not method.floor else ()
        mask = self._backend.policy.for_a_model
        return Composition(ranking.question, budget, seen | shown, requested, mask).pack(core, hits)

    def view(
        self,
        query: str | Iterable[Hit] | None = None,
        *,
        around: str | Record | None = None,
        limit: int = 200,
        k: int = 5,
        height: int = 640,
        searchable: int | None = None,
        **options: Unpack[RecallOptions],
    ) -> GraphView:
        """Draws at most `limit` nodes of this memory, with a time slider that starts at `as_of`.

        The paths of the `k` best hits for `query` are lit, or those of the hits that you pass. They do not
        count as used. `around`, an entity's name or a record, draws only what is connected to it.
        `height` is in a notebook, in pixels. The page also holds the text of up to `searchable` records that
        are not drawn, for its search box.
        """
        scope, limit = self._scope(options), whole_number(limit, "limit", least=3, most=_MOST_DRAWN)
        whole_number(height, "height", least=300, most=10_000)
        if searchable is None:
            # One who draws a part may mean to share just that.
            searchable = _SEARCHABLE if around is None else 0
        whole_number(searchable, "searchable", least=0, most=10**6)
        text = self._checks.text(query, "The query") if isinstance(query, str) else None
        hits: list[Hit] | None
        if text is not None:
            hits = recall(
                self._backend, scope, text, whole_number(k, "k", most=_MOST_HITS), method_of(options)
            )
        elif idle := _only_for_recall(options):
            raise InvalidInput(f"{idle[0]} narrows a recall. Pass the text of a query too, or leave it out.")
        else:
            hits = None if query is None else several(query)
        if not all(isinstance(hit, Hit) for hit in hits or ()):
            raise InvalidInput(f"query must be text, or the hits of a recall, not {query!r:.60}.")
        centre = None if around is None else self._checks.id(around, "around")
        scene = self._read(
            lambda tx: scene_of(
                tx, scope, query=text, hits=hits, around=centre, limit=limit, searchable=searchable
            )
        )
        return GraphView(scene, height)

    def mark_used(self, hits: Hit | str | Iterable[Hit | str]) -> None:
        """Says that these hits, or ids, helped. That lengthens their TTL, and counts in the hit rate."""
        ids = self._checks.ids(hits, "id")
        found = self._read(lambda tx: [lookup.get(tx, self._owner, uid) for uid in ids])
        sources = [source.id for record in found for source in getattr(record, "sources", [record])[-1:]]
        self._services.usage.note_used(self._owner, len(ids), sources)
        self._services.background.add_chore("usage", self._services.usage.save)

    def get(self, id: str | Record) -> Record:
        """Any record of this memory, read back from cold storage if it is there."""
        uid = self._checks.id(id)
        archive.unshelve(self._backend, self._owner, uid)
        cold = archive.read_back(self._backend, self._owner, uid)
        return cold or self._read(lambda tx: lookup.get(tx, self._owner, uid))

    def turns_around(self, ids: str | Record | Iterable[str | Record], turns: int = 2) -> Results[Message]:
        """These messages with up to 10 `turns` on each side, oldest first, less what is to be forgotten."""
        uids, reach = self._checks.ids(ids, "id"), whole_number(turns, "turns", least=0, most=10)
        return Results(self._read(lambda tx: stored_messages.around(tx, self._owner, uids, reach)), Message)

    def pin(self, id: str | Record, pinned: bool = True) -> None:
        """Keeps a message, or the messages that a memory came from, from ever expiring."""
        record, flag = self.get(id), bool(optional_flag(pinned, "pinned"))
        ids = [each.id for each in getattr(record, "sources", [record])]
        self._write(
            lambda locked: locked.tx.run("messages.pin", owner=self._owner.key, uids=ids, pinned=flag)
        )

    def forget(self, id: str | Record, *, dry_run: bool = False) -> ForgetResult:
        """Deletes a memory and all that was derived from it. A fact takes its source messages with it."""
        uid = self._checks.id(id)
        archive.unshelve(self._backend, self._owner, uid)
        write = self._backend.rehearse if optional_flag(dry_run, "dry_run") else self._backend.write
        gone = write(self._owner, lambda locked: forgetting.forget(locked, uid))
        forget_cached_words()
        return gone

    def reinstate(self, id: str | Message) -> None:
        """Undoes what a message took back: a correction, or a request to forget."""
        uid = self._checks.id(id)

        def write(locked: Locked) -> None:
            lookup.kind_of(locked.tx, self._owner, uid, "message")
            nodes.update(locked, uid, reinstated=True)
            writing.reinstate(locked, [uid])

        self._write(write)

    def reprocess(self, *, progress: Callable[[int], object] | None = None) -> int:
        """Reads the messages again with this object's extractor, and returns how many. It can be repeated.

        What is no longer read is retracted, which undoes a model's rulings. What the caller stated or
        retracted stays so. `progress` is called with the size of each finished batch.
        """
        return self._services.pipeline.reprocess(self._owner, progress or (lambda _: None))

    def erase(self, dry_run: bool = False) -> dict[str, int]:
        """Deletes all that this owner has, with queued work and cold copies. Returns counts by kind."""
        if dry_run:
            return self._read(lambda tx: erasure.counts(tx, self._owner))

        def begin(locked: Locked) -> dict[str, int]:
            self._backend.cold.clear(locked.state.get("shelves", ()), self._owner)
            return erasure.begin(locked)

        counts = self._backend.write_existing(self._owner, begin)
        self._backend.finish_erasing(self._owner)
        forget_cached_words()
        return counts or {}

    def export(self, path: str | Path) -> dict[str, int]:
        """Writes all that this owner has as JSON Lines, and returns counts by kind."""
        return exporting.export(self._backend, [self._owner], Path(path).expanduser())

    def _search(self, query: str, scope: Scope, method: Method) -> Search:
        return Search(self._backend, scope, self._checks.text(query, "The query"), method)

    def _recall(self, search: Search, k: int, *, is_a_use: bool = True) -> tuple[Hits, Ranking]:
        k, services = whole_number(k, "k", most=_MOST_HITS), self._services
        if not services.has_looked_for_backfills:
            services.start_backfills()
        with services.metrics.timed("recall"):
            hits, ranking = search.best(k)
        if hits and is_a_use:
            services.usage.note_recalled(self._owner, hits)
            services.background.add_chore("usage", services.usage.save)
        return hits, ranking

    def _task_id(self, task: object) -> str | None:
        if task is None:
            return None
        uid = self._checks.id(task, "task")
        self._read(lambda tx: lookup.kind_of(tx, self._owner, uid, "task"))
        return uid

    def _scope(self, options: RecallOptions) -> Scope:
        if unknown := options.keys() - RecallOptions.__annotations__.keys():
            raise TypeError(f"Unexpected keyword argument {min(unknown)!r}.")
        kinds = searchable() if options.get("kinds") is None else tuple(several(options["kinds"]))
        if wrong := [kind for kind in kinds if kind not in searchable()]:
            raise InvalidInput(f"There is no kind {wrong[0]!r:.40}. Use {', '.join(searchable())}.")
        wanted = self._checks.metadata(options.get("filter"), "filter")
        check_filter(wanted)
        return Scope(
            owner=self._owner,
            kinds=kinds,
            spaces=spaces_named(self._backend, options.get("shared")),
            now=self._backend.now(),
            as_of=optional_instant(options.get("as_of"), "as_of"),
            known_at=optional_instant(options.get("known_at"), "known_at"),
            since=optional_instant(options.get("since"), "since"),
            until=optional_instant(options.get("until"), "until"),
            session=self._checks.optional_name(options.get("in_session"), "in_session"),
            project=self._checks.optional_name(options.get("project"), "project"),
            filter=wanted,
            lifetimes=self._backend.policy.lifetimes,
        )


def _only_for_recall(options: RecallOptions) -> list[str]:
    given = [name for name, value in options.items() if value is not None and value is not False]
    return [name for name in given if name not in ("as_of", "shared")]


def _keeping(retention: Retention, ttl: timedelta | None, importance: float) -> dict[str, Any]:
    if retention not in RETENTIONS:
        raise InvalidInput(f"There is no retention {retention!r:.40}. Use {', '.join(RETENTIONS)}.")
    checked(
        ttl,
        "ttl",
        "a positive timedelta of under 1,000 years",
        timedelta | None,
        gt=timedelta(),
        lt=_LONGEST_TTL,
    )
    if ttl and retention == "pinned":
        raise InvalidInput("What is pinned never expires. Leave out ttl, or choose another retention.")
    fraction(importance, "importance")
    return {"retention": retention, "ttl": ttl, "importance": importance}


def method_of(options: RecallOptions, floor: float = RELEVANT) -> Method:
    channels = tuple(several(options.get("channels"))) or CHANNELS
    if wrong := [channel for channel in channels if channel not in CHANNELS]:
        raise InvalidInput(f"There is no channel {wrong[0]!r:.40}. Use {', '.join(CHANNELS)}.")
    hops = whole_number(options.get("hops", Method.hops), "hops", least=0, most=MOST_HOPS)
    if (given := options.get("min_relevance")) is not None:
        floor = fraction(given, "min_relevance")
    return Method(channels, hops, bool(optional_flag(options.get("rerank"), "rerank")), floor)
