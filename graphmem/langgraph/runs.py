"""Who a LangGraph run is for. That comes from the application, and never from the model."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar
from uuid import UUID

from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import var_child_runnable_config
from langgraph.runtime import Runtime

from graphmem.core.errors import InvalidInput

T = TypeVar("T")
ANY_USER = "graphmem:any_user"
_STUDIO = "langgraph-studio-user"


@dataclass(frozen=True)
class Context:
    """A ready-made `context_schema`. Any object or dict with a `user_id` serves as well."""

    user_id: str
    project: str | None = None


@dataclass(frozen=True)
class Run:
    user_id: str
    thread: str | None
    project: str | None

    @classmethod
    def of(cls, config: RunnableConfig) -> "Run":
        if (user_id := user_of(config)) is None:
            raise InvalidInput(
                "This run has no user id. Pass context=Context(user_id=...) to invoke, "
                'or {"configurable": {"user_id": ...}} in its config.'
            )
        return cls(user_id, thread_of(config), setting(config, "project"))


def user_of(config: RunnableConfig) -> Any:
    """On LangGraph's server the client writes the context, so whom the server has signed in comes first."""
    named, given = setting(config, "user_id"), config.get("configurable", {})
    signed_in = given.get("langgraph_auth_user_id")
    if signed_in in (None, "", _STUDIO) or ANY_USER in (given.get("langgraph_auth_permissions") or ()):
        return signed_in or None if named is None else named
    if named not in (None, signed_in):
        raise InvalidInput(
            f"This run is signed in as another user than its user_id {named!r:.60}. Leave that out."
        )
    return signed_in


def thread_of(config: RunnableConfig) -> str | None:
    thread = config.get("configurable", {}).get("thread_id")
    return None if thread is None else str(thread)


def setting(config: RunnableConfig, name: str) -> Any:
    """From the run's context, or else from `configurable`."""
    runtime = carried(config, Runtime)
    context = runtime.context if runtime else None
    values = (
        context.get(name) if isinstance(context, Mapping) else getattr(context, name, None),
        config.get("configurable", {}).get(name),
    )
    given = [str(value) if type(value) in (int, UUID) else value for value in values if value is not None]
    if given and given[0] != given[-1]:
        raise InvalidInput(
            f"The run's context and its configurable give different values for {name}. Pass one."
        )
    return given[0] if given else None


def carried(config: RunnableConfig, kind: type[T]) -> T | None:
    """LangGraph hands a run's runtime and checkpointer along in its config, under private keys."""
    return next((each for each in config.get("configurable", {}).values() if isinstance(each, kind)), None)


@contextmanager
def apart_from_the_run() -> Iterator[None]:
    """Keeps the tokens of the memory's own LLM out of the agent's stream."""
    token = var_child_runnable_config.set(None)
    try:
        yield
    finally:
        var_child_runnable_config.reset(token)
