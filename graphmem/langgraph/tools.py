"""`memory_tools`"""

from typing import Any

from langchain_core.runnables import ensure_config
from langchain_core.tools import BaseTool, StructuredTool, ToolException

from graphmem.api.agent_tools import MISTAKES, TOOLS, Tool, ToolScope
from graphmem.api.facade import AnyMemory, synchronous
from graphmem.api.memory import GraphMemory
from graphmem.api.offloading import off_loop
from graphmem.langgraph.runs import Run, apart_from_the_run

_MARK = "graphmem_tool"


def memory_tools(memory: AnyMemory) -> list[BaseTool]:
    """Tools with which a model searches and edits the memory of the run's user."""
    return [_as_langchain(synchronous(memory), tool) for tool in TOOLS.values()]


def is_memory_tool(tool: BaseTool | None) -> bool:
    return tool is not None and _MARK in (tool.metadata or {})


def _as_langchain(memory: GraphMemory, tool: type[Tool]) -> BaseTool:
    def call(**arguments: Any) -> str:
        # A missing user is the application's fault, so that error does not go to the model.
        run = Run.of(ensure_config())
        scope = ToolScope(memory.user(run.user_id), run.project, run.thread)
        try:
            with apart_from_the_run():
                return tool(**arguments).run(scope)
        except MISTAKES as error:
            raise ToolException(str(error)) from error

    async def acall(**arguments: Any) -> str:
        return await off_loop(call, **arguments)

    return StructuredTool(
        name=tool.tool_name,
        description=tool.purpose(),
        args_schema=tool,
        func=call,
        coroutine=acall,
        metadata={_MARK: True},
        handle_tool_error=True,
        handle_validation_error=tool.explain,
    )
