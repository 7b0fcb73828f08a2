"""The names that `graphmem` exports."""

from graphmem.api.memory import GraphMemory
from graphmem.api.user import UserMemory
from graphmem.model.base import Record
from graphmem.model.errors import (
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
)
from graphmem.model.extraction import Claim, Extraction, Extractor, Mention, Utterance
from graphmem.model.facts import Entity, Fact, Neighbor, ProfileVersion
from graphmem.model.messages import Message, Session, Source
from graphmem.model.policy import Policy
from graphmem.model.results import AddResult, Context, ForgetResult, Hit, Hits, Step

__all__ = [
    "AddResult",
    "Claim",
    "Context",
    "Entity",
    "Extraction",
    "Extractor",
    "Fact",
    "ForgetResult",
    "GraphMemError",
    "GraphMemory",
    "Hit",
    "Hits",
    "IncompatibleStore",
    "IncompleteWrite",
    "InvalidInput",
    "LimitExceeded",
    "Mention",
    "Message",
    "ModelError",
    "Neighbor",
    "NotFound",
    "Policy",
    "ProfileVersion",
    "QueryError",
    "Record",
    "Session",
    "SetupError",
    "Source",
    "Step",
    "Unavailable",
    "UserMemory",
    "Utterance",
]
