"""The async API. Do not edit: `python -m scripts.generate_async` writes it from the synchronous classes."""

from __future__ import annotations

import builtins
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from neo4j import Driver

from graphmem.api.entities import Entities
from graphmem.api.facade import Facade, MemoryFacade
from graphmem.api.facts import Facts
from graphmem.api.memory import GraphMemory
from graphmem.api.offloading import in_thread
from graphmem.api.owned import RecallOptions
from graphmem.api.profile import Profile
from graphmem.api.sessions import SessionMemory
from graphmem.api.user import UserMemory
from graphmem.ingest.drafts import MessageLike
from graphmem.model.base import Record
from graphmem.model.extraction import Extractor
from graphmem.model.facts import Entity, Fact, Neighbor, ProfileVersion
from graphmem.model.messages import Message, Session
from graphmem.model.policy import Policy
from graphmem.model.results import AddResult, Context, ForgetResult, Hits
from graphmem.model.times import Clock, Time, system_clock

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

    @property
    def policy(self) -> Policy:
        return self.sync.policy

    @property
    def language(self) -> str:
        return self.sync.language

    def user(self, id: str) -> AsyncUserMemory:
        return self._part(AsyncUserMemory, lambda sync: sync.user(id))

    async def users(self) -> list[str]:
        """The ids of the users who have stored anything."""
        return await self._run(lambda sync: sync.users())

    async def cypher(
        self, query: str, params: Mapping[str, Any] | None = None, *, timeout: float | None = None
    ) -> list[dict[str, Any]]:
        """Runs a read-only query over the whole database. For the operator: never give it to a model."""
        return await self._run(lambda sync: sync.cypher(query, params, timeout=timeout))

    async def close(self, stop_server: bool = False) -> None:
        """A caller's own driver stays open. `stop_server` stops a managed local server at once."""
        return await self._run(lambda sync: sync.close(stop_server))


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
        at: Time | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> AddResult:
        """Remembers a string, or one or many OpenAI-style dicts or LangChain messages.

        A dict may carry its own `id`, `name`, `at`, `session`, `project` and `metadata`. A message with
        an id is stored once however often it is sent, and a changed one supersedes it.
        """
        return await self._run(
            lambda sync: sync.add(messages, session=session, project=project, at=at, metadata=metadata)
        )

    async def recall(self, query: str, *, k: int = 10, **options: Unpack[RecallOptions]) -> Hits:
        """The `k` memories that best answer the query, each with its sources, path and explanation."""
        return await self._run(lambda sync: sync.recall(query, k=k, **options))

    async def get(self, id: str) -> Record:
        return await self._run(lambda sync: sync.get(id))

    async def forget(self, id: str) -> ForgetResult:
        """Deletes a memory and all that was derived from it. A fact takes its source messages with it."""
        return await self._run(lambda sync: sync.forget(id))

    @property
    def user_id(self) -> str:
        return self.sync.user_id

    @property
    def profile(self) -> AsyncProfile:
        return self._part(AsyncProfile, lambda sync: sync.profile)

    async def sessions(self) -> list[Session]:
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
        """Text for a prompt, within `budget` tokens: the profile, then the hits, dated and fenced as data.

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
    ) -> builtins.list[Fact]:
        """The facts that hold at `as_of` (now), by what had been learned by `known_at` (now)."""
        return await self._run(
            lambda sync: sync.list(subject, predicate, as_of=as_of, known_at=known_at, project=project)
        )

    async def history(
        self, subject: str | None = None, predicate: str | None = None, *, project: str | None = None
    ) -> builtins.list[Fact]:
        """Closed facts too, oldest first."""
        return await self._run(lambda sync: sync.history(subject, predicate, project=project))

    async def end(self, id: str, at: Time | None = None) -> Fact:
        """The fact stopped being true at that time (now). It stays in history."""
        return await self._run(lambda sync: sync.end(id, at))

    async def retract(self, id: str) -> None:
        """The fact was never true. It leaves history, though an earlier `known_at` still shows it."""
        return await self._run(lambda sync: sync.retract(id))


class AsyncEntities(Facade[Entities]):
    async def list(self, type: str | None = None) -> builtins.list[Entity]:
        """By name. The entity that stands for the user is left out."""
        return await self._run(lambda sync: sync.list(type))

    async def neighbors(self, name: str, hops: int = 1, as_of: Time | None = None) -> builtins.list[Neighbor]:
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

    async def history(self) -> list[ProfileVersion]:
        return await self._run(lambda sync: sync.history())

    async def refresh(self) -> ProfileVersion | None:
        """Writes the profile from the facts now, and keeps doing so until the next `set`."""
        return await self._run(lambda sync: sync.refresh())


class AsyncSessionMemory(Facade[SessionMemory]):
    @property
    def name(self) -> str:
        return self.sync.name

    async def messages(self) -> list[Message]:
        """In the order in which they were said."""
        return await self._run(lambda sync: sync.messages())
