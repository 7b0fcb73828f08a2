"""Having the LLM rewrite a block, a profile or a prompt."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from pydantic import BaseModel

from graphmem.language.llm import ask, unusable
from graphmem.language.terms import terms
from graphmem.model.prompts import Feedback, PromptVersion, placeholders
from graphmem.model.tokens import clip

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

_AS_TEXT = 'Keep the language of the original. Answer with JSON alone: {"text": "..."}'
_IMPROVE = """You improve a prompt from feedback on the answers that it produced.
Change what the feedback calls for and keep the rest. Keep every {placeholder} where it is, and add none.
The prompt serves all users, so copy nothing personal from the feedback into it.
Answer with JSON alone: {"system_prompt": "...", "user_prompt": "..."}. Use null for a part that stays."""
_TOKENS_OF_EACH_PART = 500


class _Text(BaseModel):
    text: str


class _Prompt(BaseModel):
    system_prompt: str | None = None
    user_prompt: str | None = None


def shortened(llm: "BaseChatModel", text: str, purpose: str) -> str:
    task = (
        f"Shorten these notes to at most {max(len(text) // 2, 1)} characters. Keep names, numbers and "
        "negations exact, and prefer later lines where two disagree."
    )
    short = _rewritten(llm, task, text, {"What the notes are for": purpose})
    if len(short) >= len(text):
        raise unusable("is no shorter than the block")
    return short


def profile_in_prose(llm: "BaseChatModel", facts: str) -> str:
    task = "Describe the user in one short paragraph from these facts. Add nothing, and keep every allergy."
    return _rewritten(llm, task, facts, {})


def improved(llm: "BaseChatModel", prompt: PromptVersion, feedback: Sequence[Feedback]) -> dict[str, str]:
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


def _rewritten(llm: "BaseChatModel", task: str, text: str, more: dict[str, str]) -> str:
    answer = ask(llm, f"{task} {_AS_TEXT}", more | {"Original": text}, _Text).text.strip()
    if set(terms(answer)).isdisjoint(terms(text)):
        raise unusable("has nothing in common with the original")
    return answer
