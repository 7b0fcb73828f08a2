"""The tools that a model gets, through LangGraph or MCP."""

from graphmem.api.tools.base import MISTAKES as MISTAKES
from graphmem.api.tools.base import Tool as Tool
from graphmem.api.tools.base import ToolScope as ToolScope
from graphmem.api.tools.editing import CorrectFact, EditBlock, Forget, Remember
from graphmem.api.tools.reading import OpenMemory, ReadContext, SearchMemory
from graphmem.api.tools.work import (
    AskWhy,
    LookUpToolCall,
    ManageTasks,
    RecordDecision,
    RecordToolCall,
    UpdateDecision,
)

TOOLS: dict[str, type[Tool]] = {
    tool.tool_name: tool
    for tool in (
        SearchMemory,
        Remember,
        CorrectFact,
        Forget,
        EditBlock,
        RecordDecision,
        AskWhy,
        LookUpToolCall,
        ReadContext,
        OpenMemory,
        RecordToolCall,
        UpdateDecision,
        ManageTasks,
    )
}
