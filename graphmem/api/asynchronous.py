"""The async API. Do not edit: `python -m scripts.generate_async` writes it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Unpack

from neo4j import Driver

from graphmem.api.blocks import Blocks
from graphmem.api.decisions import Decisions
from graphmem.api.entities import Entities
from graphmem.api.examples import Examples
from graphmem.api.facade import Facade, MemoryFacade
from graphmem.api.facts import Facts
from graphmem.api.memory import GraphMemory
from graphmem.api.offloading import in_thread
from graphmem.api.owned import RecallOptions
from graphmem.api.people import Events, Friends
from graphmem.api.profile import Profile
from graphmem.api.prompts import Prompts
from graphmem.api.sessions import SessionMemory
from graphmem.api.shared import SharedMemory
from graphmem.api.tasks import Tasks
from graphmem.api.tool_calls import ToolCalls
from graphmem.api.user import UserMemory
from graphmem.ingest.drafts import MessageLike
from graphmem.ingest.optimizing import ENOUGH_FEEDBACK
from graphmem.model.base import Record
from graphmem.model.blocks import Block
from graphmem.model.decisions import Decision, DecisionList
from graphmem.model.documents import Document
from graphmem.model.examples import CypherAnswer, Example, FewShot
from graphmem.model.extraction import Extractor
from graphmem.model.facts import Entity, Fact, FactList, Neighbor, ProfileVersion
from graphmem.model.listing import Results, Rows
from graphmem.model.messages import Message, Session
from graphmem.model.people import Event, Friendship
from graphmem.model.policy import Policy
from graphmem.model.prompts import Feedback, PromptDiff, PromptVersion, RenderedPrompt
from graphmem.model.reports import MaintenanceReport, Stats, Violation
from graphmem.model.results import AddResult, Context, ForgetResult, Hit, Hits
from graphmem.model.retention import ORDINARY_IMPORTANCE, Retention
from graphmem.model.summaries import Summary
from graphmem.model.tasks import Task
from graphmem.model.times import Clock, Time, system_clock
from graphmem.model.tool_calls import LedgerStats, ToolCall, ToolConflict
from graphmem.model.window import Window
from graphmem.view.graph_view import GraphView

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings
    from langchain_core.language_models import BaseChatModel


class AsyncGraphMemory(MemoryFacade):
    """`GraphMemory` for asyncio, with the same arguments. Every call runs in a thread.

    The store opens in the background. `async with`, or the first awaited call, waits for that and raises
    what went wrong.
    """

    def __init__(
        self,
        uri: str | None = None,
        *,
        auth: Any = None,
        database: str | None = None,
        driver: Driver | None = None,
        path: str | Path | None = None,
        language: str | None = None,
        embedder: str | Path | Embeddings | None = None,
        extractor: str | Extractor = "spacy",
        llm: BaseChatModel | None = None,
        policy: Policy | None = None,
        clock: Clock = system_clock,
    ) -> None:
        super().__init__(
            in_thread(
                GraphMemory,
                uri,
                auth=auth,
                database=database,
                driver=driver,
                path=path,
                language=language,
                embedder=embedder,
                extractor=extractor,
                llm=llm,
                policy=policy,
                clock=clock,
            )
        )

    async def warm_up(self) -> None:
        """Loads the models now, so that the first `add` or `recall` is quick."""
        return await self._run(lambda sync: sync.warm_up())

    async def flush(self) -> None:
        """Drains the whole store's queue, and tries parked work again. Raises `WorkFailed` if any fails."""
        return await self._run(lambda sync: sync.flush())

    async def work(self, stop: threading.Event | None = None) -> None:
        """Serves the queue until `stop` is set, as `graphmem worker` does."""
        return await self._run(lambda sync: sync.work(stop))

    async def maintain(self, dry_run: bool = False) -> MaintenanceReport:
        """Promotes, merges, archives and deletes as the policy says, for every owner."""
        return await self._run(lambda sync: sync.maintain(dry_run))

    async def stats(self) -> Stats:
        """Counts the whole store. Latencies are those of this object's own calls."""
        return await self._run(lambda sync: sync.stats())

    async def check(self) -> Results[Violation]:
        """The graph's invariants that do not hold. Empty for a sound store."""
        return await self._run(lambda sync: sync.check())

    async def export(self, path: str | Path) -> dict[str, int]:
        """Writes the whole store as JSON Lines, and returns counts by kind."""
        return await self._run(lambda sync: sync.export(path))

    async def restore(self, path: str | Path) -> dict[str, int]:
        """Adds what an export holds and the store lacks, and returns counts by kind. Ids stay the same."""
        return await self._run(lambda sync: sync.restore(path))

    async def reembed(
        self, embedder: str | Path | Embeddings, *, progress: Callable[[int], object] | None = None
    ) -> int:
        """Changes the store's embedder, and returns how many chunks it embedded. Call it again to resume.

        Nothing is extracted again. `progress` is called with the size of each finished batch.
        """
        return await self._run(lambda sync: sync.reembed(embedder, progress=progress))

    @property
    def policy(self) -> Policy:
        return self.sync.policy

    @property
    def language(self) -> str:
        return self.sync.language

    @property
    def prompts(self) -> AsyncPrompts:
        return self._part(AsyncPrompts, lambda sync: sync.prompts)

    @property
    def examples(self) -> AsyncExamples:
        """Those curated for everyone."""
        return self._part(AsyncExamples, lambda sync: sync.examples)

    def shared(self, name: str) -> AsyncSharedMemory:
        return self._part(AsyncSharedMemory, lambda sync: sync.shared(name))

    async def spaces(self) -> list[str]:
        """The names of the shared spaces that hold anything."""
        return await self._run(lambda sync: sync.spaces())

    def user(self, id: str) -> AsyncUserMemory:
        return self._part(AsyncUserMemory, lambda sync: sync.user(id))

    async def users(self) -> list[str]:
        """The ids of the users who have stored anything."""
        return await self._run(lambda sync: sync.users())

    async def cypher(
        self, query: str, params: Mapping[str, Any] | None = None, *, timeout: float | None = None
    ) -> Rows:
        """Runs a read-only query over the whole database. For the operator: never give it to a model."""
        return await self._run(lambda sync: sync.cypher(query, params, timeout=timeout))

    async def close(self, stop_server: bool = False) -> None:
        """A caller's own driver stays open. `stop_server` stops a managed local server at once."""
        return await self._run(lambda sync: sync.close(stop_server))


class AsyncPrompts(Facade[Prompts]):
    """Versioned prompts. They are the same for every user, and are never recalled."""

    async def set(
        self,
        name: str,
        system_prompt: str | None = None,
        user_prompt: str | None = None,
        parameters: Iterable[str] | Mapping[str, Any] | None = None,
    ) -> PromptVersion:
        """Adds a version, unless nothing changes. What is left out carries over.

        `parameters` are names, or names with default values. Without it they are the `{placeholders}`.
        """
        return await self._run(lambda sync: sync.set(name, system_prompt, user_prompt, parameters))

    async def get(self, name: str, as_of: Time | None = None, *, version: int | None = None) -> PromptVersion:
        """The current version, the one that held at `as_of`, or the one with that number."""
        return await self._run(lambda sync: sync.get(name, as_of, version=version))

    async def render(self, name: str, /, **values: Any) -> RenderedPrompt:
        """The current version with its placeholders filled."""
        return await self._run(lambda sync: sync.render(name, **values))

    async def list(self) -> Results[PromptVersion]:
        """The current version of each prompt, by name."""
        return await self._run(lambda sync: sync.list())

    async def history(self, name: str) -> Results[PromptVersion]:
        return await self._run(lambda sync: sync.history(name))

    async def diff(self, name: str, old: int | None = None, new: int | None = None) -> PromptDiff:
        """A unified diff. `new` is the current version by default, and `old` the one before `new`."""
        return await self._run(lambda sync: sync.diff(name, old, new))

    async def revert(self, name: str, version: int) -> PromptVersion:
        """Adds a version that reads as that one did."""
        return await self._run(lambda sync: sync.revert(name, version))

    async def feedback(
        self,
        name: str,
        answer: str,
        feedback: str,
        *,
        version: int | None = None,
        question: str | None = None,
        good: bool | None = None,
        user: str | None = None,
    ) -> Feedback:
        """Stores feedback on an answer of that version (the current one). It is erased with its `user`."""
        return await self._run(
            lambda sync: sync.feedback(
                name, answer, feedback, version=version, question=question, good=good, user=user
            )
        )

    async def list_feedback(self, name: str, version: int | None = None) -> Results[Feedback]:
        """Oldest first, from every user: on all versions, or on one."""
        return await self._run(lambda sync: sync.list_feedback(name, version))

    async def optimize(
        self,
        name: str,
        *,
        min_feedback: int = ENOUGH_FEEDBACK,
        dry_run: bool = False,
        background: bool = False,
    ) -> PromptVersion | None:
        """Has the LLM write the next version from the feedback on the current one.

        Returns None until there is `min_feedback` of it. A dry run returns the version without storing it.
        With `background` the work is queued for a worker that has an LLM, and None is returned.
        """
        return await self._run(
            lambda sync: sync.optimize(
                name, min_feedback=min_feedback, dry_run=dry_run, background=background
            )
        )


class AsyncExamples(Facade[Examples]):
    """Questions with the Cypher that answers them. A namespace keeps those for one graph apart."""

    async def add(
        self, question: str, cypher: str, namespace: str | None = None, *, good: bool | None = None
    ) -> Example:
        """The pair waits for feedback, unless `good` gives it. Adding it again changes nothing."""
        return await self._run(lambda sync: sync.add(question, cypher, namespace, good=good))

    async def feedback(self, id: str | Example, good: bool) -> Example:
        """Good feedback offers the pair from now on, and bad feedback withdraws it."""
        return await self._run(lambda sync: sync.feedback(id, good))

    async def similar(self, question: str, k: int = 3, namespace: str | None = None) -> FewShot:
        """The approved pairs with the nearest questions, one for each query, curated ones included.

        The result's `text` is a few-shot block.
        """
        return await self._run(lambda sync: sync.similar(question, k, namespace))

    async def list(self, namespace: str | None = None, *, waiting: bool = False) -> Results[Example]:
        """Oldest first: of one namespace or all, and with `waiting` only those that have no feedback."""
        return await self._run(lambda sync: sync.list(namespace, waiting=waiting))

    async def delete(self, id: str | Example) -> None:
        return await self._run(lambda sync: sync.delete(id))

    async def ask(
        self,
        question: str,
        driver: Driver,
        *,
        database: str | None = None,
        namespace: str | None = None,
        prompt: str | None = None,
        schema: str | None = None,
        k: int = 3,
        timeout: float = 10,
        max_rows: int = 1000,
    ) -> CypherAnswer:
        """Has the LLM write Cypher for the question, runs it, and leaves the pair waiting for feedback.

        `driver` opens your own graph, which must hold none of graphmem's nodes. `prompt` names a stored
        prompt, by default "text_to_cypher" if that exists. `schema` is read from the graph if not given.
        """
        return await self._run(
            lambda sync: sync.ask(
                question,
                driver,
                database=database,
                namespace=namespace,
                prompt=prompt,
                schema=schema,
                k=k,
                timeout=timeout,
                max_rows=max_rows,
            )
        )


class AsyncSharedMemory(Facade[SharedMemory]):
    """Knowledge that any user reads by naming it in `shared=`."""

    @property
    def facts(self) -> AsyncFacts:
        return self._part(AsyncFacts, lambda sync: sync.facts)

    @property
    def entities(self) -> AsyncEntities:
        return self._part(AsyncEntities, lambda sync: sync.entities)

    async def add(
        self,
        messages: MessageLike | Iterable[MessageLike],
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
        return await self._run(
            lambda sync: sync.add(
                messages,
                session=session,
                project=project,
                task=task,
                at=at,
                metadata=metadata,
                retention=retention,
                ttl=ttl,
                importance=importance,
                background=background,
            )
        )

    async def wait(self, timeout: float = 2.0) -> list[Message]:
        """Waits up to `timeout` seconds for this memory's queued messages. Returns those still pending."""
        return await self._run(lambda sync: sync.wait(timeout))

    async def recall(self, query: str, *, k: int = 10, **options: Unpack[RecallOptions]) -> Hits:
        """The `k` memories that best answer the query, each with its sources, path and explanation."""
        return await self._run(lambda sync: sync.recall(query, k=k, **options))

    async def view(
        self,
        query: str | Iterable[Hit] | None = None,
        *,
        around: str | Record | None = None,
        limit: int = 200,
        k: int = 5,
        height: int = 640,
        **options: Unpack[RecallOptions],
    ) -> GraphView:
        """Draws at most `limit` nodes of this memory, with a time slider that starts at `as_of`.

        The paths of the `k` best hits for `query` are lit, or those of the hits that you pass. They do not
        count as used. `around`, an entity's name or a record, draws only what is connected to it.
        `height` is in a notebook, in pixels.
        """
        return await self._run(
            lambda sync: sync.view(query, around=around, limit=limit, k=k, height=height, **options)
        )

    async def mark_used(self, hits: Hit | str | Iterable[Hit | str]) -> None:
        """Says that these hits, or ids, helped. That lengthens their TTL, and counts in the hit rate."""
        return await self._run(lambda sync: sync.mark_used(hits))

    async def get(self, id: str | Record) -> Record:
        """Any record of this memory, read back from cold storage if it is there."""
        return await self._run(lambda sync: sync.get(id))

    async def forget(self, id: str | Record) -> ForgetResult:
        """Deletes a memory and all that was derived from it. A fact takes its source messages with it."""
        return await self._run(lambda sync: sync.forget(id))

    async def erase(self, dry_run: bool = False) -> dict[str, int]:
        """Deletes all that this owner has, with queued work and cold copies. Returns counts by kind."""
        return await self._run(lambda sync: sync.erase(dry_run))

    async def export(self, path: str | Path) -> dict[str, int]:
        """Writes all that this owner has as JSON Lines, and returns counts by kind."""
        return await self._run(lambda sync: sync.export(path))

    @property
    def name(self) -> str:
        return self.sync.name

    async def add_document(
        self,
        path: str | PathLike[str] | None = None,
        *,
        content: str | bytes | None = None,
        name: str | None = None,
        format: Literal["markdown", "text", "html", "pdf"] | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> Document:
        """Adds a file, or `content` under a `name`, cut into sections.

        It replaces the document of that `name`, or with no name the one from that path. The format comes
        from the extension; content with none is Markdown.
        """
        return await self._run(
            lambda sync: sync.add_document(path, content=content, name=name, format=format, metadata=metadata)
        )

    async def documents(self) -> Results[Document]:
        """By name. `forget(id)` removes one."""
        return await self._run(lambda sync: sync.documents())


class AsyncUserMemory(Facade[UserMemory]):
    """One user's memory. Nothing of another user's can be reached through it."""

    @property
    def facts(self) -> AsyncFacts:
        return self._part(AsyncFacts, lambda sync: sync.facts)

    @property
    def entities(self) -> AsyncEntities:
        return self._part(AsyncEntities, lambda sync: sync.entities)

    async def add(
        self,
        messages: MessageLike | Iterable[MessageLike],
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
        return await self._run(
            lambda sync: sync.add(
                messages,
                session=session,
                project=project,
                task=task,
                at=at,
                metadata=metadata,
                retention=retention,
                ttl=ttl,
                importance=importance,
                background=background,
            )
        )

    async def wait(self, timeout: float = 2.0) -> list[Message]:
        """Waits up to `timeout` seconds for this memory's queued messages. Returns those still pending."""
        return await self._run(lambda sync: sync.wait(timeout))

    async def recall(self, query: str, *, k: int = 10, **options: Unpack[RecallOptions]) -> Hits:
        """The `k` memories that best answer the query, each with its sources, path and explanation."""
        return await self._run(lambda sync: sync.recall(query, k=k, **options))

    async def view(
        self,
        query: str | Iterable[Hit] | None = None,
        *,
        around: str | Record | None = None,
        limit: int = 200,
        k: int = 5,
        height: int = 640,
        **options: Unpack[RecallOptions],
    ) -> GraphView:
        """Draws at most `limit` nodes of this memory, with a time slider that starts at `as_of`.

        The paths of the `k` best hits for `query` are lit, or those of the hits that you pass. They do not
        count as used. `around`, an entity's name or a record, draws only what is connected to it.
        `height` is in a notebook, in pixels.
        """
        return await self._run(
            lambda sync: sync.view(query, around=around, limit=limit, k=k, height=height, **options)
        )

    async def mark_used(self, hits: Hit | str | Iterable[Hit | str]) -> None:
        """Says that these hits, or ids, helped. That lengthens their TTL, and counts in the hit rate."""
        return await self._run(lambda sync: sync.mark_used(hits))

    async def get(self, id: str | Record) -> Record:
        """Any record of this memory, read back from cold storage if it is there."""
        return await self._run(lambda sync: sync.get(id))

    async def forget(self, id: str | Record) -> ForgetResult:
        """Deletes a memory and all that was derived from it. A fact takes its source messages with it."""
        return await self._run(lambda sync: sync.forget(id))

    async def erase(self, dry_run: bool = False) -> dict[str, int]:
        """Deletes all that this owner has, with queued work and cold copies. Returns counts by kind."""
        return await self._run(lambda sync: sync.erase(dry_run))

    async def export(self, path: str | Path) -> dict[str, int]:
        """Writes all that this owner has as JSON Lines, and returns counts by kind."""
        return await self._run(lambda sync: sync.export(path))

    @property
    def user_id(self) -> str:
        return self.sync.user_id

    @property
    def profile(self) -> AsyncProfile:
        return self._part(AsyncProfile, lambda sync: sync.profile)

    @property
    def decisions(self) -> AsyncDecisions:
        return self._part(AsyncDecisions, lambda sync: sync.decisions)

    @property
    def tasks(self) -> AsyncTasks:
        return self._part(AsyncTasks, lambda sync: sync.tasks)

    @property
    def tool_calls(self) -> AsyncToolCalls:
        return self._part(AsyncToolCalls, lambda sync: sync.tool_calls)

    @property
    def blocks(self) -> AsyncBlocks:
        return self._part(AsyncBlocks, lambda sync: sync.blocks)

    @property
    def examples(self) -> AsyncExamples:
        return self._part(AsyncExamples, lambda sync: sync.examples)

    @property
    def friends(self) -> AsyncFriends:
        return self._part(AsyncFriends, lambda sync: sync.friends)

    @property
    def events(self) -> AsyncEvents:
        return self._part(AsyncEvents, lambda sync: sync.events)

    async def sessions(self) -> Results[Session]:
        """Oldest first."""
        return await self._run(lambda sync: sync.sessions())

    def session(self, id: str) -> AsyncSessionMemory:
        return self._part(AsyncSessionMemory, lambda sync: sync.session(id))

    async def context(
        self,
        query: str,
        *,
        budget: int = 2000,
        current_session: str | None = None,
        in_prompt: Iterable[str] | None = None,
        **options: Unpack[RecallOptions],
    ) -> Context:
        """Text for a prompt, within `budget` tokens, dated and fenced as data.

        It holds the profile, the core blocks, the stored summary of `current_session`, then the hits.
        The messages of `current_session` are taken to be in the prompt already, and are left out. If only
        some are, name those by your own ids in `in_prompt`.
        """
        return await self._run(
            lambda sync: sync.context(
                query, budget=budget, current_session=current_session, in_prompt=in_prompt, **options
            )
        )


class AsyncFacts(Facade[Facts]):
    async def add(
        self,
        subject: str,
        predicate: str,
        object: str,
        *,
        negated: bool = False,
        valid_from: Time | None = None,
        valid_to: Time | None = None,
        project: str | None = None,
    ) -> Fact:
        """States a fact. The user is the subject "user". With no `valid_from` it starts now."""
        return await self._run(
            lambda sync: sync.add(
                subject,
                predicate,
                object,
                negated=negated,
                valid_from=valid_from,
                valid_to=valid_to,
                project=project,
            )
        )

    async def list(
        self,
        subject: str | None = None,
        predicate: str | None = None,
        *,
        as_of: Time | None = None,
        known_at: Time | None = None,
        project: str | None = None,
    ) -> FactList:
        """The facts that hold at `as_of` (now), by what had been learned by `known_at` (now)."""
        return await self._run(
            lambda sync: sync.list(subject, predicate, as_of=as_of, known_at=known_at, project=project)
        )

    async def history(
        self, subject: str | None = None, predicate: str | None = None, *, project: str | None = None
    ) -> FactList:
        """Closed facts too, oldest first."""
        return await self._run(lambda sync: sync.history(subject, predicate, project=project))

    async def end(self, id: str | Fact, at: Time | None = None) -> Fact:
        """The fact stopped being true at that time (now). It stays in history."""
        return await self._run(lambda sync: sync.end(id, at))

    async def retract(self, id: str | Fact) -> None:
        """The fact was never true. It leaves history, though an earlier `known_at` still shows it."""
        return await self._run(lambda sync: sync.retract(id))


class AsyncEntities(Facade[Entities]):
    async def list(self, type: str | None = None) -> Results[Entity]:
        """By name. The entity that stands for the user is left out."""
        return await self._run(lambda sync: sync.list(type))

    async def neighbors(self, name: str, hops: int = 1, as_of: Time | None = None) -> Results[Neighbor]:
        """The entities that facts holding at `as_of` (now) join to this one, nearest first."""
        return await self._run(lambda sync: sync.neighbors(name, hops, as_of))

    async def merge(self, a: str, b: str) -> Entity:
        """Makes `b` another name of `a`. Their facts join one timeline."""
        return await self._run(lambda sync: sync.merge(a, b))

    async def unmerge(self, alias: str) -> Entity:
        """Undoes a merge: the alias is an entity again, with all that was said under that name."""
        return await self._run(lambda sync: sync.unmerge(alias))

    async def retype(self, name: str, type: str) -> Entity:
        return await self._run(lambda sync: sync.retype(name, type))


class AsyncProfile(Facade[Profile]):
    """A versioned description of the user. It is written from the facts until `set` is called."""

    async def set(self, text: str, at: Time | None = None) -> ProfileVersion:
        """Adds a version. One that is back-dated takes its place in the chain."""
        return await self._run(lambda sync: sync.set(text, at))

    async def get(self, as_of: Time | None = None) -> ProfileVersion | None:
        return await self._run(lambda sync: sync.get(as_of))

    async def history(self) -> Results[ProfileVersion]:
        return await self._run(lambda sync: sync.history())

    async def refresh(self, *, background: bool = False) -> ProfileVersion | None:
        """Writes the profile from the facts now, and keeps doing so until the next `set`.

        With an LLM this version is prose. The next change of a fact brings back the plain list.
        With `background` the work is queued, and the profile is returned as it stands.
        """
        return await self._run(lambda sync: sync.refresh(background=background))


class AsyncDecisions(Facade[Decisions]):
    """What was decided and why, so that an agent can explain it later."""

    async def record(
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
        decision that it supersedes.
        """
        return await self._run(
            lambda sync: sync.record(
                decision,
                reasoning=reasoning,
                constraints=constraints,
                alternatives=alternatives,
                chosen_because=chosen_because,
                at=at,
                project=project,
                task=task,
                session=session,
                sources=sources,
                supersedes=supersedes,
            )
        )

    async def add_outcome(
        self, id: str | Decision, text: str, success: bool | None = None, *, at: Time | None = None
    ) -> Decision:
        """Notes how it turned out. Returns the decision with all its outcomes."""
        return await self._run(lambda sync: sync.add_outcome(id, text, success, at=at))

    async def why(
        self, question: str, k: int = 5, *, project: str | None = None, as_of: Time | None = None
    ) -> DecisionList:
        """The decisions that answer the question, best first. A superseded one comes with its successor."""
        return await self._run(lambda sync: sync.why(question, k, project=project, as_of=as_of))

    async def similar(self, situation: str, k: int = 5, *, project: str | None = None) -> DecisionList:
        """Past decisions in situations like this one, each with its `outcomes`."""
        return await self._run(lambda sync: sync.similar(situation, k, project=project))

    async def get(self, id: str | Decision) -> Decision:
        return await self._run(lambda sync: sync.get(id))

    async def list(self, project: str | None = None) -> DecisionList:
        """Oldest first, superseded ones too."""
        return await self._run(lambda sync: sync.list(project))


class AsyncTasks(Facade[Tasks]):
    """Projects' tasks, with subtasks and dependencies. What would make a cycle is refused."""

    async def add(
        self,
        title: str,
        parent: str | Task | None = None,
        depends_on: str | Task | Iterable[str | Task] | None = None,
        project: str | None = None,
    ) -> Task:
        """A subtask is in its parent's project unless it names another."""
        return await self._run(lambda sync: sync.add(title, parent, depends_on, project))

    async def depend(self, id: str | Task, on: str | Task | Iterable[str | Task]) -> Task:
        """Makes a task wait for others."""
        return await self._run(lambda sync: sync.depend(id, on))

    async def complete(self, id: str | Task, at: Time | None = None) -> Task:
        """A task that is done already keeps its time."""
        return await self._run(lambda sync: sync.complete(id, at))

    async def reopen(self, id: str | Task) -> Task:
        return await self._run(lambda sync: sync.reopen(id))

    async def get(self, id: str | Task) -> Task:
        return await self._run(lambda sync: sync.get(id))

    async def list(self, project: str | None = None) -> Results[Task]:
        """Oldest first, those that are done too."""
        return await self._run(lambda sync: sync.list(project))

    async def ready(self, project: str | None = None) -> Results[Task]:
        """The open tasks with no open subtask, and no open dependency of their own or of a parent's."""
        return await self._run(lambda sync: sync.ready(project))


class AsyncToolCalls(Facade[ToolCalls]):
    """An append-only ledger of tool calls, so that an agent need not make one twice."""

    async def record(
        self,
        tool: str,
        args: Any,
        result: Any = None,
        *,
        error: str | BaseException | None = None,
        call_id: str | None = None,
        at: Time | None = None,
        project: str | None = None,
        session: str | None = None,
    ) -> ToolCall:
        """`args` is a dict or its JSON text, and `result` a string or any JSON value of up to 32 MiB.

        The same call under the same `call_id` is a replay, and changes nothing.
        """
        return await self._run(
            lambda sync: sync.record(
                tool, args, result, error=error, call_id=call_id, at=at, project=project, session=session
            )
        )

    async def record_many(self, calls: Iterable[Mapping[str, Any]]) -> Results[ToolCall]:
        """Each is a dict of `record`'s arguments. All are checked before any is written."""
        return await self._run(lambda sync: sync.record_many(calls))

    async def lookup(
        self, tool: str, args: Any, *, max_age: timedelta | float | None = None, project: str | None = None
    ) -> ToolCall | None:
        """The newest success of exactly this call in this project. A number as `max_age` is seconds."""
        return await self._run(lambda sync: sync.lookup(tool, args, max_age=max_age, project=project))

    async def history(
        self,
        tool: str | None = None,
        args: Any = None,
        *,
        project: str | None = None,
        session: str | None = None,
        since: Time | None = None,
        limit: int | None = None,
    ) -> Results[ToolCall]:
        """Oldest first, failures too. `limit` keeps the newest so many."""
        return await self._run(
            lambda sync: sync.history(tool, args, project=project, session=session, since=since, limit=limit)
        )

    async def conflicts(
        self, tool: str | None = None, *, project: str | None = None
    ) -> Results[ToolConflict]:
        """The calls that gave different results for the same arguments."""
        return await self._run(lambda sync: sync.conflicts(tool, project=project))

    async def stats(self, *, project: str | None = None) -> LedgerStats:
        return await self._run(lambda sync: sync.stats(project=project))


class AsyncBlocks(Facade[Blocks]):
    """Short, versioned texts that `context` always holds. A limit counts characters."""

    async def set(
        self, label: str, value: str, limit: int | None = None, description: str | None = None
    ) -> Block:
        """Makes a block or a new version of it. Its limit (at first 2,000) and description carry over."""
        return await self._run(lambda sync: sync.set(label, value, limit, description))

    async def append(self, label: str, text: str) -> Block:
        """Adds a line. Appends that run at the same time all arrive."""
        return await self._run(lambda sync: sync.append(label, text))

    async def replace(self, label: str, old: str, new: str) -> Block:
        """Replaces a text that stands exactly once in the block."""
        return await self._run(lambda sync: sync.replace(label, old, new))

    async def compress(self, label: str) -> Block:
        """Roughly halves a block. The LLM rewrites it; without one, its oldest lines are evicted."""
        return await self._run(lambda sync: sync.compress(label))

    async def evict(self, label: str, text: str | None = None, *, lines: int | None = None) -> Block:
        """Moves `text`, or the oldest `lines`, or else everything to where `recall` finds it."""
        return await self._run(lambda sync: sync.evict(label, text, lines=lines))

    async def split(self, label: str, into: str) -> Block:
        """Moves the older half of a block to the new block `into`, which gets the same limit."""
        return await self._run(lambda sync: sync.split(label, into))

    async def get(self, label: str, as_of: Time | None = None) -> Block:
        return await self._run(lambda sync: sync.get(label, as_of))

    async def list(self, as_of: Time | None = None) -> Results[Block]:
        """By label."""
        return await self._run(lambda sync: sync.list(as_of))

    async def history(self, label: str) -> Results[Block]:
        return await self._run(lambda sync: sync.history(label))

    async def delete(self, label: str) -> None:
        """Deletes the block with its history. What was evicted from it stays."""
        return await self._run(lambda sync: sync.delete(label))


class AsyncFriends(Facade[Friends]):
    """Whom this user counts as friends. It shows nothing of their memory, and nothing in it."""

    async def add(self, user: str, since: Time | None = None) -> Friendship:
        """A friendship that is open already stays as it is."""
        return await self._run(lambda sync: sync.add(user, since))

    async def end(self, user: str, at: Time | None = None) -> Friendship:
        return await self._run(lambda sync: sync.end(user, at))

    async def list(self, as_of: Time | None = None) -> Results[Friendship]:
        """Those that hold at `as_of` (now)."""
        return await self._run(lambda sync: sync.list(as_of))

    async def history(self) -> Results[Friendship]:
        return await self._run(lambda sync: sync.history())


class AsyncEvents(Facade[Events]):
    async def add(self, name: str, at: Time | None = None, *, description: str | None = None) -> Event:
        """The user attended it at that time (now). The same again changes nothing."""
        return await self._run(lambda sync: sync.add(name, at, description=description))

    async def list(self, since: Time | None = None, until: Time | None = None) -> Results[Event]:
        """Oldest first, within [since, until)."""
        return await self._run(lambda sync: sync.list(since, until))


class AsyncSessionMemory(Facade[SessionMemory]):
    @property
    def name(self) -> str:
        return self.sync.name

    async def messages(self) -> Results[Message]:
        """In the order in which they were said."""
        return await self._run(lambda sync: sync.messages())

    async def window(self, budget: int = 2000) -> Window:
        """Input for a chat model, within `budget` tokens: a summary of the older turns, then the newest.

        A tool call and its results are kept or dropped together. The newest stored system prompt leads,
        if it takes at most a third of the budget.
        """
        return await self._run(lambda sync: sync.window(budget))

    async def summary(self, *, background: bool = False) -> Summary | None:
        """The summary of all turns so far. New turns are folded in first, by the LLM if there is one.

        With `background` that work is queued, and the summary is returned as it stands.
        """
        return await self._run(lambda sync: sync.summary(background=background))

    async def summaries(self) -> Results[Summary]:
        """Every version of the summary, oldest first."""
        return await self._run(lambda sync: sync.summaries())
