"""What the operator's methods return."""

from datetime import datetime
from typing import TYPE_CHECKING

from pydantic import Field

from graphmem.core.records import Frozen, Record, Results

if TYPE_CHECKING:
    from pandas import DataFrame


class FailedWork(Record):
    """Queued work that was parked. `id` is the message's, or the job's."""

    owner: str
    task: str
    attempts: int
    error: str


class QueueState(Frozen):
    queued: int = 0
    """What waits or is being worked on. Parked work is not counted here."""
    parked: int = 0
    oldest_queued_at: datetime | None = None
    failures: tuple[FailedWork, ...] = ()


class Holding(Frozen):
    """The records of one kind in one tier: "hot" in Neo4j, or "cold". Hot bytes are an estimate."""

    kind: str
    tier: str
    records: int
    bytes: int


class Distribution(Frozen):
    """Of the last thousand calls on this `GraphMemory`."""

    count: int = 0
    p50: float | None = None
    p95: float | None = None


class LlmUsage(Frozen):
    """What the LLM tier has cost, over all owners. Tokens are estimated where the model reports none."""

    llm_calls: int = 0
    llm_input_tokens: int = 0
    llm_output_tokens: int = 0
    llm_unusable: int = 0
    """Answers that were refused, or were not the JSON that was asked for."""
    llm_dropped: int = 0
    """Proposals that were malformed, or whose words were not in their message."""


class Stats(QueueState, LlmUsage):
    queue_age_seconds: float = 0
    holdings: tuple[Holding, ...] = ()
    records: dict[str, int] = Field(default_factory=dict)
    """By kind, over both tiers."""
    add_ms: Distribution = Distribution()
    recall_ms: Distribution = Distribution()
    context_tokens: Distribution = Distribution()
    recalled: int = 0
    used: int = 0
    hit_rate: float | None = None
    """The share of recalled memories that were passed to `mark_used`."""

    def to_pandas(self) -> "DataFrame":
        """The holdings: one row for each kind in each tier."""
        return Results(self.holdings, Holding).to_pandas()


class MaintenanceReport(Frozen):
    """Counts of what was done or, in a dry run, would be."""

    dry_run: bool = False
    promoted: int = 0
    merged: int = 0
    archived: int = 0
    """Messages that left the graph for cold storage."""
    deleted: int = 0
    """Messages and store items that left with no copy."""
    over_cap: int = 0
    """How many of those two left for the cap, before their time."""
    distilled: int = 0
    """Tool outputs cut to a digest, and sessions summarised."""
    facts_dropped: int = 0
    unindexed: int = 0
    """Old summaries and tool calls that recall no longer searches."""


class Violation(Frozen):
    rule: str
    count: int
    examples: tuple[str, ...]
