"""Reading and writing memory for one run, as the middleware and the nodes both do."""

from collections.abc import Sequence
from datetime import datetime

from langchain_core.messages import BaseMessage

from graphmem.api.facade import backend_of
from graphmem.api.memory import GraphMemory
from graphmem.core.owners import Owner
from graphmem.kinds.sessions import store as summaries
from graphmem.langgraph.runs import Run, apart_from_the_run
from graphmem.langgraph.turns import earlier_questions, question, to_store
from graphmem.messages.records import Message
from graphmem.messages.store import id_of
from graphmem.store.checks import checked
from graphmem.text.fencing import Packer
from graphmem.text.tokens import count_tokens

DEFAULT_BUDGET = 2000
DEFAULT_WAIT = 2.0
_LONGEST_QUERY = 4000


def checked_wait(seconds: object) -> float:
    return float(checked(seconds, "wait", "a number of seconds, from 0 up", float, ge=0, allow_inf_nan=False))


class Conversation:
    def __init__(self, memory: GraphMemory, run: Run) -> None:
        self._memory = memory
        self.run = run
        self.user = memory.user(run.user_id)

    def recall(
        self,
        messages: Sequence[BaseMessage],
        in_prompt: Sequence[str],
        *,
        budget: int,
        wait: float,
        shared: Sequence[str],
    ) -> str:
        """Context for the last question, then whatever is still queued after `wait` seconds."""
        pending = self._unread(self.user.wait(timeout=wait), set(in_prompt), budget // 2)
        query = question(messages)
        if len(query) > _LONGEST_QUERY:
            # Around a long paste, the question stands at one end.
            query = f"{query[: _LONGEST_QUERY // 2]}\n{query[-_LONGEST_QUERY // 2 :]}"
        context = self.user.context(
            query,
            budget=max(budget - count_tokens(f"\n{pending}"), 0) if pending else budget,
            current_session=self.run.thread,
            in_prompt=in_prompt,
            project=self.run.project,
            shared=shared,
            previous_turns=earlier_questions(messages),
        )
        return "\n".join(filter(None, [context.text, pending]))

    def remember(
        self, messages: Sequence[BaseMessage], *, background: bool, at: datetime | None = None
    ) -> None:
        turn = to_store(messages, self._memory.policy)
        with apart_from_the_run():
            self.user.add(
                turn, session=self.run.thread, project=self.run.project, at=at, background=background
            )

    def summarize_all_but(self, in_prompt: Sequence[str]) -> None:
        """Sees to it that the session's summary covers every stored turn that is not in the prompt."""
        if (session := self.run.thread) is None:
            return
        owner = Owner("user", self.run.user_id)
        shown = [id_of(owner, session, id) for id in in_prompt]
        if backend_of(self._memory).read(lambda tx: summaries.uncovered(tx, owner, session, shown)):
            # It takes in the turns that are still shown too, and so is not due again until they have gone.
            with apart_from_the_run():
                self.user.session(session).summary()

    def _unread(self, pending: Sequence[Message], in_prompt: set[str], budget: int) -> str:
        wanted = [
            message
            for message in sorted(pending, key=lambda message: message.at)
            if message.role in ("user", "assistant")
            and message.text.strip()
            and self.run.project in (None, message.project)
            and not (message.session == self.run.thread and message.message_id in in_prompt)
        ]
        wanted.reverse()
        packer = Packer(budget)
        # Short of room, the user's own words come first, and of those the newest.
        for number, message in enumerate(sorted(wanted, key=lambda message: message.role != "user")):
            entry = f"[{message.at.date()} {message.name or message.role}] {message.text}"
            entry = self._memory.policy.for_a_model(entry)
            packer.add("Just stored, and not reflected above; newest first", entry, clipped=not number)
        return packer.text()
