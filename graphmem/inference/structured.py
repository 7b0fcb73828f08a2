"""Exactly one call to a chat model for a JSON object, with what it cost."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ValidationError

from graphmem.core.errors import ModelError
from graphmem.inference.llm import ChatModel, first_object, prompt_for
from graphmem.text.tokens import count_tokens

# A content filter or a small context window refuses the same request however often it is sent.
_REFUSALS = (400, 413, 422)


@dataclass(frozen=True)
class Reply:
    value: object
    """Not checked against the shape. None if the answer held no JSON."""
    input_tokens: int
    output_tokens: int


def ask_once(llm: ChatModel, task: str, data: Mapping[str, str], shape: type[BaseModel]) -> Reply:
    """Uses the model's structured output if it has any, so `task` must describe the shape too."""
    from langchain_core.exceptions import OutputParserException
    from langchain_core.utils.json_schema import dereference_refs

    system, material = prompt_for(task, data)
    schema = {
        key: part for key, part in dereference_refs(shape.model_json_schema()).items() if key != "$defs"
    }
    answer: Any = None
    try:
        model: Any = llm.client
        with suppress(NotImplementedError):
            model = llm.client.with_structured_output(schema, include_raw=True)
        answer = model.invoke(llm.prompt(system, material))
    except (OutputParserException, ValidationError, json.JSONDecodeError):
        pass
    except Exception as error:
        name = type(error).__name__
        if getattr(error, "status_code", None) not in _REFUSALS and "FinishReason" not in name:
            raise ModelError(f"The LLM failed: {name}: {' '.join(str(error).split()):.300}") from error
    message, value = (answer.get("raw"), answer.get("parsed")) if isinstance(answer, dict) else (answer, None)
    text = str(getattr(message, "text", ""))
    usage = getattr(message, "usage_metadata", None) or {}
    with suppress(ValueError, RecursionError):
        value = value or first_object(text)
    return Reply(
        value,
        usage.get("input_tokens") or count_tokens(system + material),
        usage.get("output_tokens") or count_tokens(text or str(value or "")),
    )
