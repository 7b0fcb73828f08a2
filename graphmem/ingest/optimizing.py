"""Writing a prompt's next version from the feedback on its current one."""

from typing import TYPE_CHECKING

from graphmem.language.llm import required
from graphmem.language.rewriting import improved
from graphmem.model.errors import GraphMemError
from graphmem.model.ids import new_id
from graphmem.model.owners import EVERYONE
from graphmem.model.prompts import PromptVersion, next_version
from graphmem.store import prompts
from graphmem.store.backend import Backend
from graphmem.store.owners import Locked

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

ENOUGH_FEEDBACK = 3
_MOST_FEEDBACK = 50


def optimize_prompt(
    backend: Backend,
    llm: "BaseChatModel | None",
    name: str,
    *,
    min_feedback: int = ENOUGH_FEEDBACK,
    dry_run: bool = False,
) -> PromptVersion | None:
    """None while the current version has too little feedback."""
    model = required(llm, "Optimizing a prompt")
    older = backend.read(lambda tx: prompts.current(tx, name))
    feedback = backend.read(lambda tx: prompts.feedback_on(tx, name, older.version))
    if len(feedback) < min_feedback:
        return None
    used = feedback[-max(_MOST_FEEDBACK, min_feedback) :]
    changes = {**improved(model, older, used), "feedback": tuple(each.id for each in used)}
    new = next_version(new_id(), name, older, backend.now(), changes)

    def write(locked: Locked) -> PromptVersion:
        current = prompts.current(locked.tx, name)
        if prompts.was_written(locked, new.id):
            return current
        if current.id != older.id:
            raise GraphMemError(
                f"The prompt {name!r:.60} got a new version while the LLM worked, so its proposal was "
                "dropped. Collect feedback on that version, and optimize again."
            )
        return prompts.write(locked, new, older)

    return new if dry_run else backend.write(EVERYONE, write)
