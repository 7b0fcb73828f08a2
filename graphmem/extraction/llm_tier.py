"""The LLM tier: one call for a batch of messages, whose answer may overrule what the tier below found."""

import json
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, ValidationError

from graphmem.extraction import control
from graphmem.extraction.proposals import (
    Grounding,
    ProposedClaim,
    ProposedDecision,
    Superseded,
    Verdict,
    answer_with,
)
from graphmem.extraction.records import USER, Claim, Extraction, Utterance
from graphmem.inference.llm import ChatModel
from graphmem.inference.structured import ask_once
from graphmem.store.reports import LlmUsage
from graphmem.text.predicates import PERSONAL
from graphmem.text.tokens import clip, count_tokens

BATCH_TOKENS = 4000
_TASK_TOKENS = 1500
_ASSISTANT_TOKENS = 500
_CONTEXT_TOKENS = 100
_TOKENS_AROUND_A_MESSAGE = 40
_FOUND_SHOWN = 12
_PARTS: dict[str, type[BaseModel]] = {
    "verdicts": Verdict,
    "claims": ProposedClaim,
    "superseded": Superseded,
    "decisions": ProposedDecision,
}

_TASK = f"""You keep the long-term memory of an assistant. From the numbered messages, take only what will \
still matter in later conversations. Small talk, questions, requests and hypotheticals give nothing.
Answer with one JSON object: {{"verdicts": [...], "claims": [...], "superseded": [...], "decisions": [...]}}.
Rules have read each message, and its "found" lists their claims by number. Give a verdict on every one: \
{{"message": its number, "found": the claim's number, "verdict": "confirm" if the message says it, \
"reject" if it does not or it is about someone else, "reword" if it is garbled or cut short}}. \
With "reword", add the right "predicate" and "object".
"claims" are those that the rules missed. The other lists may be empty.
A claim is {{"message": its number, "subject": "user" for the speaker or else a name, \
"predicate": snake_case, \
"object": the value, "object_type": "person", "place", "organization", "thing" or "value", \
"stance": "assert", "deny" (it is not so) or "end" (it is no longer so), "when": words that date it, or ""}}.
If a message shows that a known fact no longer holds, list {{"message": its number, "fact": its line}} \
under "superseded".
A decision is a choice that was made: {{"message": its number, "text": what was chosen, \
"because": why, or "", \
"alternatives": [what was rejected], "constraints": [what limited the choice]}}.
Keep to the words of the message, in its language. Copy names, numbers, dates and decisions exactly.
Reuse the predicates of the known facts, or these: {", ".join(sorted(PERSONAL))}."""
_WITH_TYPES = """The application has its own types, listed under "Types", with their fields and relations \
indented. Use their names as "subject_type" and "object_type", a field's or relation's name as the \
predicate, and one of the listed values where there are any."""


def batch_tokens(llm: ChatModel) -> int:
    """Half of what the task leaves of the window is for the answer."""
    return max(min(BATCH_TOKENS, (llm.window - _TASK_TOKENS) // 2), _ASSISTANT_TOKENS)


def cost_of(role: str, text: str) -> int:
    """A message's share of `BATCH_TOKENS`."""
    return (
        count_tokens(_shown(role, text, BATCH_TOKENS)) + _TOKENS_AROUND_A_MESSAGE
        if role in ("user", "assistant")
        else 0
    )


def propose(
    llm: ChatModel,
    messages: Sequence[Utterance],
    found: Sequence[Extraction],
    known: Mapping[str, Claim],
    types: str = "",
) -> tuple[list[Grounding], LlmUsage]:
    """`known` holds each known fact's line, with the claim that would end it.
    `types` describes the declared ones.

    A call that fails raises `ModelError`. An answer that is of no use only changes nothing.
    """
    controls = control.claims_for(messages[0].text)
    lines = [
        _line(control.NUMBER, speaker=USER, text=control.TEXT, claims=controls),
        *_listing(messages, found, batch_tokens(llm)),
    ]
    data = {"Known facts": "\n".join(known) or "None.", "Messages": "\n".join(lines)}
    task, data = (f"{_TASK}\n{_WITH_TYPES}", {"Types": types} | data) if types else (_TASK, data)
    to_judge = len(controls) + sum(len(each.claims[:_FOUND_SHOWN]) for each in found)
    shape = answer_with(messages[0].entity_types, messages=len(messages), found=to_judge, known=len(known))
    reply = ask_once(llm, task, data, shape)
    listed = {shape: _listed(reply.value, key) for key, shape in _PARTS.items()}
    proposals = [_valid(shape, each) for shape, some in listed.items() for each in some or ()]
    trusted = control.is_passed(controls, [each for each in proposals if isinstance(each, Verdict)])
    if unusable := _fault(listed, trusted=trusted):
        warnings.warn(
            f"The LLM's answer {unusable}, so these messages have only the facts that the rules found. "
            "stats().llm_unusable counts such answers.",
            stacklevel=2,
        )
    grounds = {
        n: Grounding(*each, known, trusted=trusted)
        for n, each in enumerate(zip(messages, found, strict=True), 1)
    }
    wanted = [] if unusable else [each for each in proposals if not each or each.message != control.NUMBER]
    usage = LlmUsage(
        llm_calls=1,
        llm_input_tokens=reply.input_tokens,
        llm_output_tokens=reply.output_tokens,
        llm_unusable=bool(unusable),
        llm_dropped=sum(
            not (each and each.message in grounds and grounds[each.message].take(each)) for each in wanted
        ),
    )
    return list(grounds.values()), usage


def _fault(listed: Mapping[type[BaseModel], list[Any] | None], *, trusted: bool) -> str:
    if all(some is None for some in listed.values()):
        return "was refused or is not the JSON that was asked for"
    return "misjudged claims whose truth is known" if listed[Verdict] and not trusted else ""


def _shown(role: str, text: str, most: int) -> str:
    return clip(text, _ASSISTANT_TOKENS if role == "assistant" else most - _TOKENS_AROUND_A_MESSAGE)


def _listing(messages: Sequence[Utterance], found: Sequence[Extraction], most: int) -> Iterator[str]:
    listed = {message.id for message in messages}
    for number, (message, extraction) in enumerate(zip(messages, found, strict=True), 1):
        before = message.previous
        yield _line(
            number,
            speaker=message.speaker or ("a character" if message.role == "user" else message.role),
            after=before and before.id not in listed and clip(before.text, _CONTEXT_TOKENS),
            text=_shown(message.role, message.text, most),
            claims=extraction.claims[:_FOUND_SHOWN],
        )


def _line(number: int, claims: Sequence[Claim], **parts: object) -> str:
    """JSON, so that no message can pass itself off as another."""
    found = {n: f"{c.stance} {c.subject} {c.predicate} {c.object:.80}" for n, c in enumerate(claims, 1)}
    shown = {key: value for key, value in (parts | {"found": found}).items() if value}
    return json.dumps({"message": number} | shown, ensure_ascii=False)


def _listed(answer: object, key: str) -> list[Any] | None:
    value = answer.get(key) if isinstance(answer, Mapping) else None
    if isinstance(value, str):
        # In a tool call, models often send a list as its JSON text.
        with suppress(ValueError, RecursionError):
            value = json.loads(value, strict=False)
    return value if isinstance(value, list) else None


def _valid(shape: type[BaseModel], proposal: object) -> Any:
    """One bad proposal must not cost the good ones beside it."""
    if not isinstance(proposal, Mapping):
        return None
    try:
        return shape.model_validate({key: value for key, value in proposal.items() if value is not None})
    except ValidationError:
        return None
