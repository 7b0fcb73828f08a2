"""What a caller can decide about a store's behaviour."""

from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, PositiveInt, ValidationError, field_validator

from graphmem.core.errors import InvalidInput, first_problem
from graphmem.core.records import Frozen
from graphmem.store.retention import Lifetimes, Retention
from graphmem.text.predicates import SINGLE_VALUED, normalise_predicate
from graphmem.text.secrets import masked

PositiveDuration = Annotated[timedelta, Field(gt=timedelta())]
_TTL: dict[Retention, timedelta | None] = {
    "session": timedelta(hours=24),
    "task": timedelta(days=30),
    "long_term": None,
    "pinned": None,
}


class Policy(Frozen):
    model_config = ConfigDict(extra="forbid")

    single_valued: frozenset[str] = SINGLE_VALUED
    """Predicates whose new value closes the old one, besides the built-in ones. `*` matches anything."""
    max_message_bytes: PositiveInt = 1024 * 1024
    # Ids are indexed, and Neo4j refuses a key over 8 kB.
    max_id_length: int = Field(default=512, ge=1, le=1500)
    max_metadata_depth: int = Field(default=32, ge=1, le=200)
    secrets: Literal["mask", "discard", "keep"] = "mask"
    """Keys, passwords and card numbers: masked for models, masked before storing too, or never."""
    llm_timeout: PositiveDuration = timedelta(minutes=10)
    """For one answer. A local model on a small machine takes minutes."""

    ttl: dict[Retention, PositiveDuration | None] = _TTL
    """By retention, counted from recording. Those left out keep their default."""
    grace: timedelta = Field(default=timedelta(days=7), ge=timedelta())
    """How long a message stays, ranked lower, once it is past its TTL."""
    after_task: PositiveDuration = timedelta(days=3)
    """The TTL that is left to a task's messages when it is completed."""
    max_messages: PositiveInt | None = None
    """The cap for each owner. Pinned messages are never taken to meet it."""
    max_remnants: PositiveInt | None = None
    """The cap, for each owner, on what is left of expired messages, and on unsearched tool calls."""
    consolidate: bool = False
    """Merge repeats, summarise sessions before they expire, and move originals to cold storage."""
    cold_storage: str | None = None
    """An fsspec URL. With it, what expires is archived. `consolidate` alone uses a folder of the store."""
    cold_storage_options: dict[str, Any] = Field(default_factory=dict, repr=False)
    """For fsspec: keys, an endpoint and the like. They are never stored."""
    bulky_bytes: PositiveInt = 8 * 1024
    """From this size on, `consolidate` moves a tool's output to cold storage."""
    maintain_every: PositiveInt | None = 1000
    """An owner is maintained in the background after this many new messages."""
    in_process_worker: bool = True
    """False leaves background work to `graphmem worker` and `flush`."""

    @classmethod
    def bounded(cls, **settings: Any) -> Self:
        """A memory that stops growing: a TTL of 180 days, a cap of 10,000 messages, and consolidation."""
        ttl = {"long_term": timedelta(days=180), **settings.pop("ttl", {})}
        caps = dict.fromkeys(("max_messages", "max_remnants"), settings.get("max_messages", 10_000))
        return cls(**{**caps, "consolidate": True, "ttl": ttl, **settings})

    def for_a_model(self, text: str) -> str:
        return text if self.secrets == "keep" else masked(text)

    def for_storing(self, text: str) -> str:
        return masked(text) if self.secrets == "discard" else text

    @property
    def archives(self) -> bool:
        return self.consolidate or self.cold_storage is not None

    @property
    def lifetimes(self) -> Lifetimes:
        tick = timedelta(microseconds=1)
        ttls: dict[str, int | None] = {name: ttl // tick if ttl else None for name, ttl in self.ttl.items()}
        return Lifetimes(ttls, self.after_task // tick, self.grace // tick)

    def __init__(self, **settings: Any) -> None:
        try:
            super().__init__(**settings)
        except ValidationError as error:
            raise InvalidInput(f"The policy is not valid: {first_problem(error)}.") from None

    @field_validator("single_valued")
    @classmethod
    def _with_built_in(cls, predicates: frozenset[str]) -> frozenset[str]:
        return SINGLE_VALUED | {normalise_predicate(predicate) for predicate in predicates}

    @field_validator("ttl")
    @classmethod
    def _with_defaults(cls, given: dict[Retention, timedelta | None]) -> dict[Retention, timedelta | None]:
        if given.get("pinned"):
            raise ValueError("what is pinned has no TTL")
        return _TTL | given

    @field_validator("cold_storage", mode="before")
    @classmethod
    def _as_url(cls, given: Any) -> Any:
        is_folder = isinstance(given, Path) or (isinstance(given, str) and given and ":" not in given)
        return str(Path(given).expanduser().resolve()) if is_folder else given or None
