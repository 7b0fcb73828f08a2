"""`user.session(id)`"""

from graphmem.core.owners import Owner
from graphmem.core.records import Results
from graphmem.kinds.sessions import store
from graphmem.kinds.sessions.records import Summary
from graphmem.kinds.sessions.rolling import summarize
from graphmem.kinds.sessions.window import (
    MESSAGE_OVERHEAD,
    Window,
    cost,
    exchanges,
    masked_turn,
    newest_turns,
)
from graphmem.messages import store as messages
from graphmem.messages.records import Message
from graphmem.registry.groups import Group, Services
from graphmem.store.checks import page, whole_number

_SHARE_OF_SUMMARY = 3
_SHARE_OF_SYSTEM_PROMPT = 3
_LONGEST_RECAP = 800
_SHORTEST_RECAP = 50


class SessionMemory(Group):
    def __init__(self, services: Services, owner: Owner, name: str) -> None:
        super().__init__(services, owner)
        self.name = self._checks.name(name, "session")

    def messages(self, *, limit: int | None = None, offset: int = 0) -> Results[Message]:
        """In the order in which they were said."""
        wanted = page(limit, offset)
        return Results(
            self._read(lambda tx: messages.page_of_session(tx, self._owner, self.name, wanted)), Message
        )

    def window(self, budget: int = 2000) -> Window:
        """Input for a chat model, within `budget` tokens: a summary of the older turns, then the newest.

        A tool call and its results are kept or dropped together. The newest stored system prompt leads,
        if it takes at most a third of the budget.
        """
        most = min(whole_number(budget, "budget", least=0), 10**9) // MESSAGE_OVERHEAD + 100
        stored = self._read(lambda tx: messages.in_session(tx, self._owner, self.name, most))
        recent = [masked_turn(message, self._backend.policy.for_a_model) for message in stored]
        system = [message for message in recent if message.role == "system" and message.text.strip()][-1:]
        system = system if cost(system) <= budget // _SHARE_OF_SYSTEM_PROMPT else []
        room, found = budget - cost(system), exchanges(recent)
        turns = newest_turns(found, room)
        if len(recent) < most and turns == [message for exchange in found for message in exchange]:
            return Window([*system, *turns])
        reserved = min(max(room // _SHARE_OF_SUMMARY, _SHORTEST_RECAP), _LONGEST_RECAP)
        fewer = newest_turns(found, room - reserved)
        # The newest turn matters more than the summary does.
        turns = fewer if fewer[-1:] == turns[-1:] else turns
        # A call that still waits for its result is neither shown nor old.
        newest = recent[[message.id for message in recent].index(found[-1][-1].id) + 1 :] if found else []
        summary = self._summarize([message.id for message in (*turns, *newest)])
        recap = (
            summary.fenced(room - cost(turns) - MESSAGE_OVERHEAD, mask=self._backend.policy.for_a_model)
            if summary
            else ""
        )
        return Window([*system, *turns], summary, recap)

    def summary(self, *, background: bool = False) -> Summary | None:
        """The summary of all turns so far. New turns are folded in first, by the LLM if there is one.

        With `background` that work is queued, and the summary is returned as it stands.
        """
        if not background:
            return self._summarize([])
        self._services.queue_job(self._owner, "summary", session=self.name)
        return next(reversed(self.summaries()), None)

    def summaries(self, *, limit: int | None = None, offset: int = 0) -> Results[Summary]:
        """Every version of the summary, oldest first."""
        return Results(self._read(lambda tx: store.history(tx, self._owner, self.name)), Summary)[
            page(limit, offset)
        ]

    def _summarize(self, leaving: list[str]) -> Summary | None:
        return summarize(self._services, self._owner, self.name, leaving)
