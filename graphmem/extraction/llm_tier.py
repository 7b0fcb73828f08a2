"""The LLM tier: one call for a batch of messages, whose answer adds to what the tier below found."""

import json
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ValidationError

from graphmem.extraction.proposals import Answer, Grounding, ProposedClaim, ProposedDecision
from graphmem.extraction.records import Extraction, Utterance
from graphmem.inference.llm import ChatModel
from graphmem.inference.structured import ask_once
from graphmem.store.reports import LlmUsage
from graphmem.text.predicates import PERSONAL
from graphmem.text.tokens import clip, count_tokens

BATCH_TOKENS = 4000
_ASSISTANT_TOKENS = 500
_CONTEXT_TOKENS = 100
_TOKENS_AROUND_A_MESSAGE = 40
_FOUND_SHOWN = 12

_TASK = f"""You keep the long-term memory of an assistant. From the numbered messages, take only what will \
still matter in later conversations. Small talk, questions, requests and hypotheticals give nothing.
Answer with one JSON object: {{"claims": [...], "decisions": [...]}}. Either list may be empty.
A claim is {{"message": its number, "subject": "user" for the speaker or else a name, \
"predicate": snake_case, \
"object": the value, "object_type": "person", "place", "organization", "thing" or "value", \
"stance": "assert", "deny" (it is not so) or "end" (it is no longer so), "when": words that date it, or ""}}.
A decision is a choice that was made: {{"message": its number, "text": what was chosen, \
"because": why, or "", \
"alternatives": [what was rejected], "constraints": [what limited the choice]}}.
Copy each name, object, date and part of a decision word for word from its message, in its language.
Reuse the predicates of the known facts, or these: {", ".join(sorted(PERSONAL))}.
Leave out what a message's "found" already lists. When a known fact changes, only assert the new value."""


@dataclass(frozen=True)
class Addition:
    """What the model adds to one message."""

    extraction: Extraction
    decisions: list[ProposedDecision]


def cost_of(role: str, text: str) -> int:
    """A message's share of `BATCH_TOKENS`."""
    return count_tokens(_shown(role, text)) + _TOKENS_AROUND_A_MESSAGE if role in ("user", "assistant") else 0


def propose(
    llm: ChatModel, messages: Sequence[Utterance], found: Sequence[Extraction], known: Sequence[str]
) -> tuple[list[Addition], LlmUsage]:
    """A call that fails raises `ModelError`. An answer that is of no use only adds nothing."""
    data = {"Known facts": "\n".join(known) or "None.", "Messages": _listing(messages, found)}
    reply = ask_once(llm, _TASK, data, Answer)
    claims, decisions = (_listed(reply.value, key) for key in ("claims", "decisions"))
    if unusable := claims is None and decisions is None:
        warnings.warn(
            "The LLM's answer was refused or is not the JSON that was asked for, so these messages have "
            "only the facts that the rules found. stats().llm_unusable counts such answers.",
            stacklevel=2,
        )
    grounds = {n: Grounding(*each) for n, each in enumerate(zip(messages, found, strict=True), 1)}
    dropped = 0
    for shape, proposals in ((ProposedClaim, claims), (ProposedDecision, decisions)):
        for each in proposals or ():
            proposal = _valid(shape, each)
            dropped += not (
                proposal and proposal.message in grounds and grounds[proposal.message].take(proposal)
            )
    usage = LlmUsage(
        llm_calls=1,
        llm_input_tokens=reply.input_tokens,
        llm_output_tokens=reply.output_tokens,
        llm_unusable=unusable,
        llm_dropped=dropped,
    )
    additions = [
        Addition(Extraction(entities=tuple(each.entities), claims=tuple(each.claims)), each.decisions)
        for each in grounds.values()
    ]
    return additions, usage


def _shown(role: str, text: str) -> str:
    return clip(text, _ASSISTANT_TOKENS if role == "assistant" else BATCH_TOKENS - _TOKENS_AROUND_A_MESSAGE)


def _listing(messages: Sequence[Utterance], found: Sequence[Extraction]) -> str:
    """JSON, so that no message can pass itself off as another."""
    listed = {message.id for message in messages}
    lines = []
    for number, (message, extraction) in enumerate(zip(messages, found, strict=True), 1):
        before = message.previous
        shown = {
            "message": number,
            "speaker": message.speaker or message.role,
            "after": before and before.id not in listed and clip(before.text, _CONTEXT_TOKENS),
            "text": _shown(message.role, message.text),
            "found": [f"{c.stance} {c.subject} {c.predicate} {c.object:.80}" for c in extraction.claims][
                :_FOUND_SHOWN
            ],
        }
        lines.append(json.dumps({key: value for key, value in shown.items() if value}, ensure_ascii=False))
    return "\n".join(lines)


def _listed(answer: object, key: str) -> list[Any] | None:
    value = answer.get(key) if isinstance(answer, Mapping) else None
    return value if isinstance(value, list) else None


def _valid(shape: type[BaseModel], proposal: object) -> Any:
    """One bad proposal must not cost the good ones beside it."""
    if not isinstance(proposal, Mapping):
        return None
    try:
        return shape.model_validate({key: value for key, value in proposal.items() if value is not None})
    except ValidationError:
        return None
