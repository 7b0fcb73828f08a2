"""`memory.user(id)`"""

from collections.abc import Iterable
from typing import Unpack

from graphmem.api.owned import OwnedMemory, RecallOptions
from graphmem.core.records import Results
from graphmem.kinds.blocks.api import Blocks
from graphmem.kinds.decisions.api import Decisions
from graphmem.kinds.examples.api import Examples
from graphmem.kinds.people.api import Events, Friends
from graphmem.kinds.profile.api import Profile
from graphmem.kinds.sessions.api import SessionMemory
from graphmem.kinds.tasks.api import Tasks
from graphmem.kinds.tool_calls.api import ToolCalls
from graphmem.messages import store as messages
from graphmem.messages.records import Session
from graphmem.recall.context import hits_for, pack
from graphmem.recall.core_memory import core_memory
from graphmem.recall.results import Context
from graphmem.store.checks import several, whole_number


class UserMemory(OwnedMemory):
    """One user's memory. Nothing of another user's can be reached through it."""

    @property
    def user_id(self) -> str:
        return self._owner.name

    @property
    def profile(self) -> Profile:
        return Profile(self._services, self._owner)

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

    @property
    def examples(self) -> Examples:
        return Examples(self._services, self._owner)

    @property
    def friends(self) -> Friends:
        return Friends(self._services, self._owner)

    @property
    def events(self) -> Events:
        return Events(self._services, self._owner)

    def sessions(self) -> Results[Session]:
        """Oldest first."""
        return Results(self._read(lambda tx: messages.sessions(tx, self._owner)), Session)

    def session(self, id: str) -> SessionMemory:
        return SessionMemory(self._services, self._owner, id)

    def context(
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
        whole_number(budget, "budget", least=0)
        session = self._checks.optional_name(current_session, "current_session")
        scope = self._scope(options)
        named = [self._checks.name(id, "in_prompt") for id in several(in_prompt)]
        seen = {messages.id_of(self._owner, session, id) for id in named}
        core, shown = self._read(
            lambda tx: core_memory(tx, scope, session, session_in_prompt=in_prompt is None)
        )
        hits = self._recall(query, hits_for(budget) + min(len(seen | shown), 50), scope, options)
        context = pack(query, budget, core, hits, seen | shown)
        self._services.metrics.record("context_tokens", context.tokens)
        return context

    def __repr__(self) -> str:
        return f"UserMemory({self.user_id!r})"
