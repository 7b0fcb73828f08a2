"""The names that `graphmem` exports."""

from graphmem.api.asynchronous import AsyncGraphMemory, AsyncUserMemory
from graphmem.api.memory import GraphMemory
from graphmem.api.shared import SharedMemory
from graphmem.api.user import UserMemory
from graphmem.language.extraction import GlinerExtractor, SpacyExtractor
from graphmem.model.base import Record
from graphmem.model.blocks import Block, Evicted
from graphmem.model.decisions import Decision, DecisionList, Outcome
from graphmem.model.documents import Document, Section
from graphmem.model.errors import (
    ColdStorageError,
    GraphMemError,
    IncompatibleStore,
    IncompleteWrite,
    InvalidInput,
    LimitExceeded,
    ModelError,
    NotFound,
    QueryError,
    SetupError,
    Unavailable,
    WorkFailed,
)
from graphmem.model.examples import CypherAnswer, Example, FewShot
from graphmem.model.extraction import Claim, Extraction, Extractor, Mention, Utterance
from graphmem.model.facts import Entity, Fact, FactList, Neighbor, ProfileVersion
from graphmem.model.listing import Results, Rows
from graphmem.model.messages import Message, Session, Source
from graphmem.model.people import Event, Friendship
from graphmem.model.policy import Policy
from graphmem.model.prompts import Feedback, PromptDiff, PromptVersion, RenderedPrompt
from graphmem.model.reports import FailedWork, Holding, MaintenanceReport, Stats, Violation
from graphmem.model.results import AddResult, Context, ForgetResult, Hit, Hits, Step
from graphmem.model.summaries import Summary
from graphmem.model.tasks import Task
from graphmem.model.tool_calls import LedgerStats, ToolCall, ToolConflict, ToolStats
from graphmem.model.window import Window
from graphmem.view.graph_view import GraphView

__all__ = [
    "AddResult",
    "AsyncGraphMemory",
    "AsyncUserMemory",
    "Block",
    "Claim",
    "ColdStorageError",
    "Context",
    "CypherAnswer",
    "Decision",
    "DecisionList",
    "Document",
    "Entity",
    "Event",
    "Evicted",
    "Example",
    "Extraction",
    "Extractor",
    "Fact",
    "FactList",
    "FailedWork",
    "Feedback",
    "FewShot",
    "ForgetResult",
    "Friendship",
    "GlinerExtractor",
    "GraphMemError",
    "GraphMemory",
    "GraphView",
    "Hit",
    "Hits",
    "Holding",
    "IncompatibleStore",
    "IncompleteWrite",
    "InvalidInput",
    "LedgerStats",
    "LimitExceeded",
    "MaintenanceReport",
    "Mention",
    "Message",
    "ModelError",
    "Neighbor",
    "NotFound",
    "Outcome",
    "Policy",
    "ProfileVersion",
    "PromptDiff",
    "PromptVersion",
    "QueryError",
    "Record",
    "RenderedPrompt",
    "Results",
    "Rows",
    "Section",
    "Session",
    "SetupError",
    "SharedMemory",
    "Source",
    "SpacyExtractor",
    "Stats",
    "Step",
    "Summary",
    "Task",
    "ToolCall",
    "ToolConflict",
    "ToolStats",
    "Unavailable",
    "UserMemory",
    "Utterance",
    "Violation",
    "Window",
    "WorkFailed",
]
