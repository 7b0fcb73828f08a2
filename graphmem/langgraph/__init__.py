"""Memory for LangGraph agents. It needs the `langgraph` extra."""

from graphmem.core.errors import needs_extra
from graphmem.kinds.items.namespaces import USER_NAMESPACES, user_label

with needs_extra("langgraph"):
    from graphmem.langgraph.middleware import MemoryMiddleware
    from graphmem.langgraph.nodes import MemoryState, recall_node, remember_node
    from graphmem.langgraph.prefix import with_recalled
    from graphmem.langgraph.runs import Context
    from graphmem.langgraph.saver import GraphMemSaver
    from graphmem.langgraph.store import GraphMemStore
    from graphmem.langgraph.tools import memory_tools

__all__ = [
    "USER_NAMESPACES",
    "Context",
    "GraphMemSaver",
    "GraphMemStore",
    "MemoryMiddleware",
    "MemoryState",
    "memory_tools",
    "recall_node",
    "remember_node",
    "user_label",
    "with_recalled",
]
