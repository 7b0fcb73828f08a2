"""`memory.user(id)`"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Unpack

from graphmem.api.owned import OwnedMemory, RecallOptions, method_of
from graphmem.core.records import Results
from graphmem.kinds.blocks.api import Blocks
from graphmem.kinds.decisions.api import Decisions
from graphmem.kinds.examples.api import Examples
from graphmem.kinds.people.api import Events, Friends
from graphmem.kinds.profile.api import Profile
from graphmem.kinds.sessions.api import SessionMemory
from graphmem.kinds.statements.api import Statements
from graphmem.kinds.tasks.api import Tasks
from graphmem.kinds.tool_calls.api import ToolCalls
from graphmem.messages import store as messages
from graphmem.messages.records import Session
from graphmem.recall.context import Composition, hits_for, reserved_places
from graphmem.recall.core_memory import core_memory
from graphmem.recall.question import is_follow_up, with_turns_before
from graphmem.recall.results import Context
from graphmem.store.checks import several, whole_number

_LAST_TURNS = 12


class UserMemory(OwnedMemory):
    """One user's memory. Nothing of another user's can be reached through it."""

    @property
    def user_id(self) -> str:
        return self._owner.name

    @property
    def profile(self) -> Profile:
        return Profile(self._services, self._owner)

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
        whole_number(budget, "budget", least=0)
        session = self._checks.optional_name(current_session, "current_session")
        scope = self._scope(options)
        named = [self._checks.name(id, "in_prompt") for id in several(in_prompt)]
        seen = {messages.id_of(self._owner, session, id) for id in named}
        core, shown = self._read(
            lambda tx: core_memory(tx, scope, session, session_in_prompt=in_prompt is None)
        )
        turns = [self._checks.text(turn, "previous_turns") for turn in several(previous_turns)]
        if is_follow_up(self._checks.text(query, "The query")):
            if session and previous_turns is None:
                stored = self._read(lambda tx: messages.in_session(tx, self._owner, session, _LAST_TURNS))
                turns = [each.text for each in stored if each.role == "user"]
            query = with_turns_before(query, turns)
        method = replace(method_of(options), reserved=reserved_places(budget))
        hits, ranking = self._recall(query, hits_for(budget) + min(len(seen | shown), 50), scope, method)
        requested = scope.kinds if options.get("kinds") or not method.floor else ()
        mask = self._backend.policy.for_a_model
        context = Composition(ranking.question, budget, seen | shown, requested, mask).pack(core, hits)
        self._services.metrics.record("context_tokens", context.tokens)
        return context

    def __repr__(self) -> str:
        return f"UserMemory({self.user_id!r})"
