"""The async API. Do not edit: `python -m scripts.generate_async` writes it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from neo4j import Driver

from graphmem.api.facade import Facade, MemoryFacade, awaited
from graphmem.api.memory import GraphMemory
from graphmem.api.offloading import in_thread
from graphmem.api.shared import SharedMemory
from graphmem.api.user import UserMemory
from graphmem.core.times import Clock, system_clock
from graphmem.extraction.records import Extractor
from graphmem.kinds.blocks.api import Blocks
from graphmem.kinds.decisions.api import Decisions
from graphmem.kinds.entities.api import Entities
from graphmem.kinds.examples.api import Examples
from graphmem.kinds.facts.api import Facts
from graphmem.kinds.people.api import Events, Friends
from graphmem.kinds.profile.api import Profile
from graphmem.kinds.prompts.api import Prompts
from graphmem.kinds.sessions.api import SessionMemory
from graphmem.kinds.tasks.api import Tasks
from graphmem.kinds.tool_calls.api import ToolCalls
from graphmem.store.policy import Policy

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings
    from langchain_core.language_models import BaseChatModel


class AsyncGraphMemory(MemoryFacade):
    """`GraphMemory` for asyncio, with the same arguments. Every call runs in a thread.

    The store opens in the background. `async with`, or the first awaited call, waits for that and raises
    what went wrong.
    """

    warm_up = awaited(GraphMemory.warm_up)
    flush = awaited(GraphMemory.flush)
    work = awaited(GraphMemory.work)
    maintain = awaited(GraphMemory.maintain)
    stats = awaited(GraphMemory.stats)
    check = awaited(GraphMemory.check)
    export = awaited(GraphMemory.export)
    restore = awaited(GraphMemory.restore)
    reembed = awaited(GraphMemory.reembed)
    spaces = awaited(GraphMemory.spaces)
    users = awaited(GraphMemory.users)
    cypher = awaited(GraphMemory.cypher)
    close = awaited(GraphMemory.close)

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

    def user(self, id: str) -> AsyncUserMemory:
        return self._part(AsyncUserMemory, lambda sync: sync.user(id))


class AsyncPrompts(Facade[Prompts]):
    """Versioned prompts. They are the same for every user, and are never recalled."""

    set = awaited(Prompts.set)
    get = awaited(Prompts.get)
    render = awaited(Prompts.render)
    list = awaited(Prompts.list)
    history = awaited(Prompts.history)
    diff = awaited(Prompts.diff)
    revert = awaited(Prompts.revert)
    feedback = awaited(Prompts.feedback)
    list_feedback = awaited(Prompts.list_feedback)
    optimize = awaited(Prompts.optimize)


class AsyncExamples(Facade[Examples]):
    """Questions with the Cypher that answers them. A namespace keeps those for one graph apart."""

    add = awaited(Examples.add)
    feedback = awaited(Examples.feedback)
    similar = awaited(Examples.similar)
    list = awaited(Examples.list)
    delete = awaited(Examples.delete)
    ask = awaited(Examples.ask)


class AsyncSharedMemory(Facade[SharedMemory]):
    """Knowledge that any user reads by naming it in `shared=`."""

    add = awaited(SharedMemory.add)
    wait = awaited(SharedMemory.wait)
    recall = awaited(SharedMemory.recall)
    view = awaited(SharedMemory.view)
    mark_used = awaited(SharedMemory.mark_used)
    get = awaited(SharedMemory.get)
    forget = awaited(SharedMemory.forget)
    erase = awaited(SharedMemory.erase)
    export = awaited(SharedMemory.export)
    add_document = awaited(SharedMemory.add_document)
    documents = awaited(SharedMemory.documents)

    @property
    def facts(self) -> AsyncFacts:
        return self._part(AsyncFacts, lambda sync: sync.facts)

    @property
    def entities(self) -> AsyncEntities:
        return self._part(AsyncEntities, lambda sync: sync.entities)

    @property
    def name(self) -> str:
        return self.sync.name


class AsyncUserMemory(Facade[UserMemory]):
    """One user's memory. Nothing of another user's can be reached through it."""

    add = awaited(UserMemory.add)
    wait = awaited(UserMemory.wait)
    recall = awaited(UserMemory.recall)
    view = awaited(UserMemory.view)
    mark_used = awaited(UserMemory.mark_used)
    get = awaited(UserMemory.get)
    forget = awaited(UserMemory.forget)
    erase = awaited(UserMemory.erase)
    export = awaited(UserMemory.export)
    sessions = awaited(UserMemory.sessions)
    context = awaited(UserMemory.context)

    @property
    def facts(self) -> AsyncFacts:
        return self._part(AsyncFacts, lambda sync: sync.facts)

    @property
    def entities(self) -> AsyncEntities:
        return self._part(AsyncEntities, lambda sync: sync.entities)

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

    def session(self, id: str) -> AsyncSessionMemory:
        return self._part(AsyncSessionMemory, lambda sync: sync.session(id))


class AsyncFacts(Facade[Facts]):
    add = awaited(Facts.add)
    list = awaited(Facts.list)
    history = awaited(Facts.history)
    end = awaited(Facts.end)
    retract = awaited(Facts.retract)


class AsyncEntities(Facade[Entities]):
    list = awaited(Entities.list)
    neighbors = awaited(Entities.neighbors)
    merge = awaited(Entities.merge)
    unmerge = awaited(Entities.unmerge)
    retype = awaited(Entities.retype)


class AsyncProfile(Facade[Profile]):
    """A versioned description of the user. It is written from the facts until `set` is called."""

    set = awaited(Profile.set)
    get = awaited(Profile.get)
    history = awaited(Profile.history)
    refresh = awaited(Profile.refresh)


class AsyncDecisions(Facade[Decisions]):
    """What was decided and why, so that an agent can explain it later."""

    record = awaited(Decisions.record)
    add_outcome = awaited(Decisions.add_outcome)
    why = awaited(Decisions.why)
    similar = awaited(Decisions.similar)
    get = awaited(Decisions.get)
    list = awaited(Decisions.list)


class AsyncTasks(Facade[Tasks]):
    """Projects' tasks, with subtasks and dependencies. What would make a cycle is refused."""

    add = awaited(Tasks.add)
    depend = awaited(Tasks.depend)
    complete = awaited(Tasks.complete)
    reopen = awaited(Tasks.reopen)
    get = awaited(Tasks.get)
    list = awaited(Tasks.list)
    ready = awaited(Tasks.ready)


class AsyncToolCalls(Facade[ToolCalls]):
    """An append-only ledger of tool calls, so that an agent need not make one twice."""

    record = awaited(ToolCalls.record)
    record_many = awaited(ToolCalls.record_many)
    lookup = awaited(ToolCalls.lookup)
    history = awaited(ToolCalls.history)
    conflicts = awaited(ToolCalls.conflicts)
    stats = awaited(ToolCalls.stats)


class AsyncBlocks(Facade[Blocks]):
    """Short, versioned texts that `context` always holds. A limit counts characters."""

    set = awaited(Blocks.set)
    append = awaited(Blocks.append)
    replace = awaited(Blocks.replace)
    compress = awaited(Blocks.compress)
    evict = awaited(Blocks.evict)
    split = awaited(Blocks.split)
    get = awaited(Blocks.get)
    list = awaited(Blocks.list)
    history = awaited(Blocks.history)
    delete = awaited(Blocks.delete)


class AsyncFriends(Facade[Friends]):
    """Whom this user counts as friends. It shows nothing of their memory, and nothing in it."""

    add = awaited(Friends.add)
    end = awaited(Friends.end)
    list = awaited(Friends.list)
    history = awaited(Friends.history)


class AsyncEvents(Facade[Events]):
    add = awaited(Events.add)
    list = awaited(Events.list)


class AsyncSessionMemory(Facade[SessionMemory]):
    messages = awaited(SessionMemory.messages)
    window = awaited(SessionMemory.window)
    summary = awaited(SessionMemory.summary)
    summaries = awaited(SessionMemory.summaries)

    @property
    def name(self) -> str:
        return self.sync.name
