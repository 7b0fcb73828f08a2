"""Memory for LangGraph agents. It needs the `langgraph` extra."""

from graphmem.model.extras import needs_extra
from graphmem.model.namespaces import USER_NAMESPACES, user_label

with needs_extra("langgraph"):
    from graphmem.langgraph.runs import Context
    from graphmem.langgraph.saver import GraphMemSaver
    from graphmem.langgraph.store import GraphMemStore

__all__ = ["USER_NAMESPACES", "Context", "GraphMemSaver", "GraphMemStore", "user_label"]
