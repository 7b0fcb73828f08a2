"""The names that `graphmem` exports."""

import sys

from graphmem.api.asynchronous import AsyncGraphMemory, AsyncUserMemory
from graphmem.api.memory import GraphMemory
from graphmem.api.shared import SharedMemory
from graphmem.api.user import UserMemory
from graphmem.core.deadlines import deadline
from graphmem.core.errors import (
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
from graphmem.core.records import Record, Results, Rows
from graphmem.extraction.gliner_tier import GlinerExtractor
from graphmem.extraction.records import Claim, Extraction, Extractor, Mention, Utterance
from graphmem.extraction.spacy_tier import SpacyExtractor
from graphmem.kinds.blocks.records import Block, Evicted
from graphmem.kinds.decisions.records import Decision, DecisionList, EarlierDecision, Outcome
from graphmem.kinds.documents.records import Document, DocumentVersion, Section
from graphmem.kinds.examples.records import CypherAnswer, Example, FewShot
from graphmem.kinds.people.records import Event, Friendship
from graphmem.kinds.prompts.records import Feedback, PromptDiff, PromptVersion, RenderedPrompt
from graphmem.kinds.sessions.records import Summary
from graphmem.kinds.sessions.window import Window
from graphmem.kinds.statements.records import Statement
from graphmem.kinds.tasks.records import Task
from graphmem.kinds.tool_calls.records import LedgerStats, ToolCall, ToolConflict, ToolStats
from graphmem.kinds.typed.api import UpsertResult
from graphmem.knowledge.declarations import DeclaredField, DeclaredType, EntityType, RelationType
from graphmem.knowledge.records import (
    Duplicate,
    Entity,
    EntityRecord,
    Fact,
    Neighbor,
    ProfileVersion,
    RecordList,
    Ruling,
)
from graphmem.knowledge.results import AddResult, FactList, ForgetResult
from graphmem.messages.records import Message, Session, Source
from graphmem.recall.results import Context, ContextLine, ContextPreview, Hit, Hits, MissedHit, Step
from graphmem.store.policy import Policy
from graphmem.store.reports import Distribution as Distribution
from graphmem.store.reports import FailedWork, Holding, MaintenanceReport, QueueState, Stats, Violation
from graphmem.view.graph_view import GraphView

# Pickles and LangGraph checkpoints name a record by the module that its class was in when they were written.
_FORMER_MODULES = "base blocks decisions documents errors examples extraction facts listing messages people"
_FORMER_MODULES += " policy prompts reports results summaries tasks tool_calls window"
sys.modules.update({f"graphmem.model.{name}": sys.modules[__name__] for name in _FORMER_MODULES.split()})

__all__ = [
    "AddResult",
    "AsyncGraphMemory",
    "AsyncUserMemory",
    "Block",
    "Claim",
    "ColdStorageError",
    "Context",
    "ContextLine",
    "ContextPreview",
    "CypherAnswer",
    "Decision",
    "DecisionList",
    "DeclaredField",
    "DeclaredType",
    "Document",
    "DocumentVersion",
    "Duplicate",
    "EarlierDecision",
    "Entity",
    "EntityRecord",
    "EntityType",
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
    "MissedHit",
    "ModelError",
    "Neighbor",
    "NotFound",
    "Outcome",
    "Policy",
    "ProfileVersion",
    "PromptDiff",
    "PromptVersion",
    "QueryError",
    "QueueState",
    "Record",
    "RecordList",
    "RelationType",
    "RenderedPrompt",
    "Results",
    "Rows",
    "Ruling",
    "Section",
    "Session",
    "SetupError",
    "SharedMemory",
    "Source",
    "SpacyExtractor",
    "Statement",
    "Stats",
    "Step",
    "Summary",
    "Task",
    "ToolCall",
    "ToolConflict",
    "ToolStats",
    "Unavailable",
    "UpsertResult",
    "UserMemory",
    "Utterance",
    "Violation",
    "Window",
    "WorkFailed",
    "deadline",
]
