"""The async API. Do not edit: `python -m scripts.generate_async` writes it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from neo4j import Driver

from graphmem.api.facade import Facade, MemoryFacade, awaited, part
from graphmem.api.memory import GraphMemory
from graphmem.api.offloading import in_thread
from graphmem.api.shared import SharedMemory
from graphmem.api.user import UserMemory
from graphmem.core.times import Clock, system_clock
from graphmem.db.database import DEFAULT_TIMEOUT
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
from graphmem.kinds.statements.api import Statements
from graphmem.kinds.tasks.api import Tasks
from graphmem.kinds.tool_calls.api import ToolCalls
from graphmem.kinds.typed.api import Records
from graphmem.kinds.typed.declaring import DeclaredTypes
from graphmem.store.policy import Policy

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings
    from langchain_core.language_models import BaseChatModel


class AsyncEvents(Facade[Events]):
    add = awaited(Events.add)
    list = awaited(Events.list)


class AsyncFriends(Facade[Friends]):
    add = awaited(Friends.add)
    end = awaited(Friends.end)
    list = awaited(Friends.list)
    history = awaited(Friends.history)


class AsyncProfile(Facade[Profile]):
    set = awaited(Profile.set)
    get = awaited(Profile.get)
    history = awaited(Profile.history)
    refresh = awaited(Profile.refresh)


class AsyncSessionMemory(Facade[SessionMemory]):
    messages = awaited(SessionMemory.messages)
    window = awaited(SessionMemory.window)
    summary = awaited(SessionMemory.summary)
    summaries = awaited(SessionMemory.summaries)

    @property
    def name(self) -> str:
        return self.sync.name


class AsyncBlocks(Facade[Blocks]):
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


class AsyncToolCalls(Facade[ToolCalls]):
    record = awaited(ToolCalls.record)
    record_many = awaited(ToolCalls.record_many)
    lookup = awaited(ToolCalls.lookup)
    history = awaited(ToolCalls.history)
    conflicts = awaited(ToolCalls.conflicts)
    stats = awaited(ToolCalls.stats)


class AsyncTasks(Facade[Tasks]):
    add = awaited(Tasks.add)
    depend = awaited(Tasks.depend)
    complete = awaited(Tasks.complete)
    reopen = awaited(Tasks.reopen)
    get = awaited(Tasks.get)
    list = awaited(Tasks.list)
    ready = awaited(Tasks.ready)


class AsyncDecisions(Facade[Decisions]):
    record = awaited(Decisions.record)
    supersede = awaited(Decisions.supersede)
    revoke = awaited(Decisions.revoke)
    add_outcome = awaited(Decisions.add_outcome)
    why = awaited(Decisions.why)
    similar = awaited(Decisions.similar)
    get = awaited(Decisions.get)
    list = awaited(Decisions.list)


class AsyncStatements(Facade[Statements]):
    add = awaited(Statements.add)
    history = awaited(Statements.history)
    upcoming = awaited(Statements.upcoming)
    list = awaited(Statements.list)
    retract = awaited(Statements.retract)
    reinstate = awaited(Statements.reinstate)


class AsyncRecords(Facade[Records]):
    upsert = awaited(Records.upsert)
    get = awaited(Records.get)
    find = awaited(Records.find)


class AsyncEntities(Facade[Entities]):
    list = awaited(Entities.list)
    neighbors = awaited(Entities.neighbors)
    path = awaited(Entities.path)
    duplicates = awaited(Entities.duplicates)
    merge = awaited(Entities.merge)
    unmerge = awaited(Entities.unmerge)
    retype = awaited(Entities.retype)


class AsyncFacts(Facade[Facts]):
    add = awaited(Facts.add)
    list = awaited(Facts.list)
    history = awaited(Facts.history)
    end = awaited(Facts.end)
    retract = awaited(Facts.retract)
    correct = awaited(Facts.correct)
    reinstate = awaited(Facts.reinstate)
    rulings = awaited(Facts.rulings)


class AsyncDeclaredTypes(Facade[DeclaredTypes]):
    declare = awaited(DeclaredTypes.declare)
    get = awaited(DeclaredTypes.get)
    list = awaited(DeclaredTypes.list)
    remove = awaited(DeclaredTypes.remove)


class AsyncExamples(Facade[Examples]):
    add = awaited(Examples.add)
    feedback = awaited(Examples.feedback)
    similar = awaited(Examples.similar)
    list = awaited(Examples.list)
    delete = awaited(Examples.delete)
    ask = awaited(Examples.ask)


class AsyncPrompts(Facade[Prompts]):
    set = awaited(Prompts.set)
    get = awaited(Prompts.get)
    render = awaited(Prompts.render)
    label = awaited(Prompts.label)
    unlabel = awaited(Prompts.unlabel)
    list = awaited(Prompts.list)
    history = awaited(Prompts.history)
    diff = awaited(Prompts.diff)
    revert = awaited(Prompts.revert)
    feedback = awaited(Prompts.feedback)
    list_feedback = awaited(Prompts.list_feedback)
    optimize = awaited(Prompts.optimize)


class AsyncUserMemory(Facade[UserMemory]):
    add_document = awaited(UserMemory.add_document)
    documents = awaited(UserMemory.documents)
    document_versions = awaited(UserMemory.document_versions)
    read_document = awaited(UserMemory.read_document)
    facts = part(AsyncFacts, lambda sync: sync.facts)
    entities = part(AsyncEntities, lambda sync: sync.entities)
    records = part(AsyncRecords, lambda sync: sync.records)
    statements = part(AsyncStatements, lambda sync: sync.statements)
    decisions = part(AsyncDecisions, lambda sync: sync.decisions)
    tasks = part(AsyncTasks, lambda sync: sync.tasks)
    tool_calls = part(AsyncToolCalls, lambda sync: sync.tool_calls)
    blocks = part(AsyncBlocks, lambda sync: sync.blocks)
    sessions = awaited(UserMemory.sessions)
    notes = awaited(UserMemory.notes)
    projects = awaited(UserMemory.projects)
    add = awaited(UserMemory.add)
    wait = awaited(UserMemory.wait)
    recall = awaited(UserMemory.recall)
    search = awaited(UserMemory.search)
    context = awaited(UserMemory.context)
    preview = awaited(UserMemory.preview)
    view = awaited(UserMemory.view)
    mark_used = awaited(UserMemory.mark_used)
    get = awaited(UserMemory.get)
    turns_around = awaited(UserMemory.turns_around)
    pin = awaited(UserMemory.pin)
    forget = awaited(UserMemory.forget)
    reinstate = awaited(UserMemory.reinstate)
    reprocess = awaited(UserMemory.reprocess)
    erase = awaited(UserMemory.erase)
    export = awaited(UserMemory.export)
    profile = part(AsyncProfile, lambda sync: sync.profile)
    examples = part(AsyncExamples, lambda sync: sync.examples)
    friends = part(AsyncFriends, lambda sync: sync.friends)
    events = part(AsyncEvents, lambda sync: sync.events)

    def session(self, id: str) -> AsyncSessionMemory:
        return self._part(AsyncSessionMemory, lambda sync: sync.session(id))

    @property
    def user_id(self) -> str:
        return self.sync.user_id

    def in_space(self, name: str) -> AsyncSharedMemory:
        """That shared space, with this user as the author."""
        return self._part(AsyncSharedMemory, lambda sync: sync.in_space(name))


class AsyncSharedMemory(Facade[SharedMemory]):
    add_document = awaited(SharedMemory.add_document)
    documents = awaited(SharedMemory.documents)
    document_versions = awaited(SharedMemory.document_versions)
    read_document = awaited(SharedMemory.read_document)
    facts = part(AsyncFacts, lambda sync: sync.facts)
    entities = part(AsyncEntities, lambda sync: sync.entities)
    records = part(AsyncRecords, lambda sync: sync.records)
    statements = part(AsyncStatements, lambda sync: sync.statements)
    decisions = part(AsyncDecisions, lambda sync: sync.decisions)
    tasks = part(AsyncTasks, lambda sync: sync.tasks)
    tool_calls = part(AsyncToolCalls, lambda sync: sync.tool_calls)
    blocks = part(AsyncBlocks, lambda sync: sync.blocks)
    sessions = awaited(SharedMemory.sessions)
    notes = awaited(SharedMemory.notes)
    projects = awaited(SharedMemory.projects)
    add = awaited(SharedMemory.add)
    wait = awaited(SharedMemory.wait)
    recall = awaited(SharedMemory.recall)
    search = awaited(SharedMemory.search)
    context = awaited(SharedMemory.context)
    preview = awaited(SharedMemory.preview)
    view = awaited(SharedMemory.view)
    mark_used = awaited(SharedMemory.mark_used)
    get = awaited(SharedMemory.get)
    turns_around = awaited(SharedMemory.turns_around)
    pin = awaited(SharedMemory.pin)
    forget = awaited(SharedMemory.forget)
    reinstate = awaited(SharedMemory.reinstate)
    reprocess = awaited(SharedMemory.reprocess)
    erase = awaited(SharedMemory.erase)
    export = awaited(SharedMemory.export)

    def session(self, id: str) -> AsyncSessionMemory:
        return self._part(AsyncSessionMemory, lambda sync: sync.session(id))

    @property
    def name(self) -> str:
        return self.sync.name


class AsyncGraphMemory(MemoryFacade):
    """`GraphMemory` for asyncio, with the same arguments. Every call runs in a thread.

    The store opens in the background. `async with`, or the first awaited call, waits for that and raises
    what went wrong.
    """

    prompts = part(AsyncPrompts, lambda sync: sync.prompts)
    examples = part(AsyncExamples, lambda sync: sync.examples)
    types = part(AsyncDeclaredTypes, lambda sync: sync.types)
    spaces = awaited(GraphMemory.spaces)
    users = awaited(GraphMemory.users)
    cypher = awaited(GraphMemory.cypher)
    warm_up = awaited(GraphMemory.warm_up)
    flush = awaited(GraphMemory.flush)
    work = awaited(GraphMemory.work)
    maintain = awaited(GraphMemory.maintain)
    queue = awaited(GraphMemory.queue)
    stats = awaited(GraphMemory.stats)
    check = awaited(GraphMemory.check)
    export = awaited(GraphMemory.export)
    restore = awaited(GraphMemory.restore)
    reembed = awaited(GraphMemory.reembed)
    reprocess = awaited(GraphMemory.reprocess)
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
        timeout: float = DEFAULT_TIMEOUT,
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
                timeout=timeout,
            )
        )

    @property
    def policy(self) -> Policy:
        return self.sync.policy

    @property
    def language(self) -> str:
        return self.sync.language

    def shared(self, name: str, *, author: str | None = None) -> AsyncSharedMemory:
        """What is written through the result keeps `author`."""
        return self._part(AsyncSharedMemory, lambda sync: sync.shared(name, author=author))

    def user(self, id: str) -> AsyncUserMemory:
        return self._part(AsyncUserMemory, lambda sync: sync.user(id))
