"""`memory_tools`"""

from collections.abc import Iterable
from typing import Any

from langchain_core.runnables import ensure_config
from langchain_core.tools import BaseTool, StructuredTool, ToolException
from pydantic import ValidationError

from graphmem.api.agent_tools import MISTAKES, TOOLS, Tool, ToolScope
from graphmem.api.facade import AnyMemory, synchronous
from graphmem.api.memory import GraphMemory
from graphmem.api.offloading import off_loop
from graphmem.langgraph.runs import Run, apart_from_the_run
from graphmem.store.checks import several

_MARK = "graphmem_tool"


def memory_tools(
    memory: AnyMemory, *, shared: Iterable[str] = (), writable: Iterable[str] = ()
) -> list[BaseTool]:
    """Tools with which a model searches and edits the memory of the run's user.

    They also read the `shared` spaces, and write to the `writable` ones with the user as the author.
    """
    spaces = tuple(several(shared)), tuple(several(writable))
    return [_as_langchain(synchronous(memory), tool, *spaces) for tool in TOOLS.values()]


def is_memory_tool(tool: BaseTool | None) -> bool:
    return tool is not None and _MARK in (tool.metadata or {})


def _as_langchain(
    memory: GraphMemory, tool: type[Tool], shared: tuple[str, ...], writable: tuple[str, ...]
) -> BaseTool:
    def call(**arguments: Any) -> str:
        # A missing user is the application's fault, so that error does not go to the model.
        run = Run.of(ensure_config())
        scope = ToolScope(memory.user(run.user_id), run.project, run.thread, shared=shared, writable=writable)
        try:
            with apart_from_the_run():
                return tool(**arguments).run(scope)
        except ValidationError as error:
            raise ToolException(tool.explain(error)) from error
        except MISTAKES as error:
            raise ToolException(str(error)) from error

    async def acall(**arguments: Any) -> str:
        return await off_loop(call, **arguments)

    return StructuredTool(
        name=tool.tool_name,
        description=tool.purpose(),
        args_schema=tool.arguments_schema(with_project=True, with_space=bool(shared or writable)),
        func=call,
        coroutine=acall,
        metadata={_MARK: True},
        handle_tool_error=True,
    )
