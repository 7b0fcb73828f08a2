"""Asking a chat model for a JSON object, with what it cost."""

import json
import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ValidationError

from graphmem.inference.failures import as_model_error, is_about_the_text, may_be_the_format
from graphmem.inference.llm import ChatModel, first_object, prompt_for
from graphmem.text.tokens import count_tokens


@dataclass(frozen=True)
class Reply:
    value: object
    """Not checked against the shape. None if the answer held no JSON."""
    input_tokens: int
    output_tokens: int


def ask_once(llm: ChatModel, task: str, data: Mapping[str, str], shape: type[BaseModel]) -> Reply:
    """Uses the model's structured output if the server takes it, so `task` must describe the shape too."""
    prompt = llm.prompt(*prompt_for(task, data))
    try:
        if llm.takes_schemas:
            try:
                return _reply(llm, _constrained(llm, shape), prompt)
            except Exception as error:
                if not (isinstance(error, NotImplementedError) or may_be_the_format(error)):
                    raise
        reply = _reply(llm, llm.client, prompt)
    except Exception as error:
        raise as_model_error(error) from error
    llm.takes_schemas = False
    return reply


def _constrained(llm: ChatModel, shape: type[BaseModel]) -> Any:
    from langchain_core.utils.json_schema import dereference_refs

    schema = dereference_refs(shape.model_json_schema())
    schema.pop("$defs", None)
    # langchain-anthropic warns that the answer may come as text, which is read here too.
    with warnings.catch_warnings(action="ignore"):
        return llm.client.with_structured_output(schema, include_raw=True)


def _reply(llm: ChatModel, model: Any, prompt: list[tuple[str, str]]) -> Reply:
    from langchain_core.callbacks import BaseCallbackHandler
    from langchain_core.exceptions import OutputParserException
    from langchain_core.runnables.config import ensure_config, merge_configs

    # A parser that fails raises before it hands over the message.
    class Listener(BaseCallbackHandler):
        message: Any = None

        def on_llm_end(self, response: Any, **_: Any) -> None:
            self.message = response.generations[0][0].message

    heard, value, usage = Listener(), None, {}
    config = merge_configs(ensure_config(), {"callbacks": [heard]})
    try:
        answer = llm.in_time(lambda: model.invoke(prompt, config))
        value = answer.get("parsed") if isinstance(answer, dict) else None
    except (OutputParserException, ValidationError, json.JSONDecodeError):
        pass
    except Exception as error:
        # OpenAI's client raises on an answer that was cut off, and keeps it in the error.
        if spent := getattr(getattr(error, "completion", None), "usage", None):
            usage = {"input_tokens": spent.prompt_tokens, "output_tokens": spent.completion_tokens}
        elif not (is_about_the_text(error) or "FinishReason" in type(error).__name__):
            raise
    text = str(getattr(heard.message, "text", ""))
    usage = getattr(heard.message, "usage_metadata", None) or usage
    with suppress(ValueError, RecursionError):
        value = value or first_object(text)
    # A parser may complete JSON that was cut off, whose last value is then half of one.
    endings = map(
        getattr(heard.message, "response_metadata", {}).get, ("done_reason", "finish_reason", "stop_reason")
    )
    return Reply(
        None if {"length", "max_tokens"}.intersection(endings) else value,
        usage.get("input_tokens") or count_tokens("".join(content for _, content in prompt)),
        usage.get("output_tokens") or count_tokens(text or str(value or "")),
    )
