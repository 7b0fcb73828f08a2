"""neomodel classes for browsing the graph, and for linking a host's own models to it."""

from graphmem.core.errors import needs_extra

with needs_extra("ogm"):
    from graphmem.ogm.base import GraphMemNode
    from graphmem.ogm.connecting import connect
    from graphmem.ogm.nodes import *

__all__ = [
    "Alternative",
    "Block",
    "Claim",
    "Constraint",
    "CypherQuery",
    "Decision",
    "DeclaredType",
    "Document",
    "DocumentVersion",
    "Entity",
    "Event",
    "Fact",
    "Feedback",
    "Friendship",
    "GraphMemNode",
    "Message",
    "Outcome",
    "Project",
    "Prompt",
    "Question",
    "Section",
    "Session",
    "Space",
    "Statement",
    "Summary",
    "SystemPromptDetails",
    "Task",
    "ToolCall",
    "User",
    "UserDescription",
    "UserPromptDetails",
    "connect",
]
