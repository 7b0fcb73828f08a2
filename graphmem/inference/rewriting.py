"""Having the LLM rewrite a text."""

from pydantic import BaseModel

from graphmem.inference.llm import ChatModel, ask, unusable
from graphmem.text.terms import terms

_AS_TEXT = 'Keep the language of the original. Answer with JSON alone: {"text": "..."}'


class _Text(BaseModel):
    text: str


def shortened(llm: ChatModel, text: str, purpose: str) -> str:
    task = (
        f"Shorten these notes to at most {max(len(text) // 2, 1)} characters. Keep names, numbers and "
        "negations exact, and prefer later lines where two disagree."
    )
    short = rewritten(llm, task, text, {"What the notes are for": purpose})
    if len(short) >= len(text):
        raise unusable("is no shorter than the block")
    return short


def rewritten(llm: ChatModel, task: str, text: str, more: dict[str, str]) -> str:
    answer = ask(llm, f"{task} {_AS_TEXT}", more | {"Original": text}, _Text).text.strip()
    if set(terms(answer)).isdisjoint(terms(text)):
        raise unusable("has nothing in common with the original")
    return answer
