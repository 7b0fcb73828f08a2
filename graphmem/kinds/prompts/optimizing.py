"""Writing a prompt's next version from the feedback on its current one."""

import json
from collections.abc import Sequence

from pydantic import BaseModel

from graphmem.core.errors import GraphMemError
from graphmem.core.ids import new_id
from graphmem.core.owners import EVERYONE
from graphmem.inference.llm import ChatModel, ask, required, unusable
from graphmem.kinds.prompts import store
from graphmem.kinds.prompts.records import Feedback, PromptVersion, next_version, placeholders
from graphmem.store.backend import Backend
from graphmem.store.owners import Locked
from graphmem.text.tokens import clip

ENOUGH_FEEDBACK = 3
_MOST_FEEDBACK = 50


def optimize_prompt(
    backend: Backend,
    llm: ChatModel | None,
    name: str,
    *,
    min_feedback: int = ENOUGH_FEEDBACK,
    dry_run: bool = False,
) -> PromptVersion | None:
    """None while the live version has too little feedback, or a version that waits has learned from it."""
    model = required(llm, "Optimizing a prompt")
    live, older = backend.read(lambda tx: (store.live(tx, name), store.current(tx, name)))
    feedback = backend.read(lambda tx: store.feedback_on(tx, name, live.version))
    if len(feedback) < min_feedback or feedback[-1].id in older.feedback:
        return None
    used = feedback[-max(_MOST_FEEDBACK, min_feedback) :]
    changes = {**improved(model, live, used), "feedback": tuple(each.id for each in used)}
    kept = live.model_dump(include={"system_prompt", "user_prompt", "parameters"})
    new = next_version(new_id(), name, older, backend.now(), kept | changes if live != older else changes)

    def write(locked: Locked) -> PromptVersion:
        current = store.current(locked.tx, name)
        if store.was_written(locked, new.id):
            return current
        if current.id != older.id:
            raise GraphMemError(
                f"The prompt {name!r:.60} got a new version while the LLM worked, so its proposal was "
                "dropped. Collect feedback on that version, and optimize again."
            )
        return store.write(locked, new, older)

    return new if dry_run else backend.write(EVERYONE, write)


_IMPROVE = """You improve a prompt from feedback on the answers that it produced.
Change what the feedback calls for and keep the rest. Keep every {placeholder} where it is, and add none.
The prompt serves all users, so copy nothing personal from the feedback into it.
Answer with JSON alone: {"system_prompt": "...", "user_prompt": "..."}. Use null for a part that stays."""
_TOKENS_OF_EACH_PART = 500


class _Prompt(BaseModel):
    system_prompt: str | None = None
    user_prompt: str | None = None


def improved(llm: ChatModel, prompt: PromptVersion, feedback: Sequence[Feedback]) -> dict[str, str]:
    """The parts of the prompt that change."""
    cases = [
        {
            key: clip(value, _TOKENS_OF_EACH_PART) if isinstance(value, str) else value
            for key, value in each.model_dump(include={"question", "answer", "text", "good"}).items()
            if value is not None
        }
        for each in feedback
    ]
    data = {
        "System prompt": prompt.system_prompt or "",
        "User prompt": prompt.user_prompt or "",
        "Answers, each with the feedback on it as text": json.dumps(cases, ensure_ascii=False, indent=1),
    }
    proposal = ask(llm, _IMPROVE, data, _Prompt)
    changes = {
        part: text for part, text in proposal if text and text.strip() and text != getattr(prompt, part)
    }
    if not changes:
        raise unusable("holds no new prompt")
    for part, text in changes.items():
        if dropped := set(placeholders(getattr(prompt, part))) - set(placeholders(text)):
            raise unusable(f"drops the placeholder {{{min(dropped)}}}")
        if added := set(placeholders(text)) - {*prompt.parameters, *prompt.placeholders}:
            raise unusable(f"adds the placeholder {{{min(added)}}}, which no caller fills")
    return changes
