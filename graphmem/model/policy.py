"""What a caller can decide about a store's behaviour."""

from typing import Any

from pydantic import ConfigDict, Field, PositiveInt, ValidationError, field_validator

from graphmem.model.base import Frozen
from graphmem.model.errors import InvalidInput
from graphmem.model.predicates import SINGLE_VALUED, normalise_predicate


class Policy(Frozen):
    model_config = ConfigDict(extra="forbid")

    single_valued: frozenset[str] = SINGLE_VALUED
    """Predicates whose new value closes the old one, besides the built-in ones. `*` matches anything."""
    max_message_bytes: PositiveInt = 1024 * 1024
    # Ids are indexed, and Neo4j refuses a key over 8 kB.
    max_id_length: int = Field(default=512, ge=1, le=1500)
    max_metadata_depth: int = Field(default=32, ge=1, le=200)

    def __init__(self, **settings: Any) -> None:
        try:
            super().__init__(**settings)
        except ValidationError as error:
            raise InvalidInput(f"The policy is not valid: {first_problem(error)}.") from None

    @field_validator("single_valued")
    @classmethod
    def _with_built_in(cls, predicates: frozenset[str]) -> frozenset[str]:
        return SINGLE_VALUED | {normalise_predicate(predicate) for predicate in predicates}


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    return f"{'.'.join(map(str, problem['loc'])) or 'value'}: {problem['msg']}"
