"""Question-to-Cypher episodes."""

from datetime import datetime

from pydantic import computed_field

from graphmem.core.records import Frozen, Record, Results, Rows
from graphmem.text.fencing import as_data


class Example(Record):
    question: str
    cypher: str
    namespace: str | None = None
    good: bool | None = None
    """None while it waits for feedback. Only a good one is offered."""
    at: datetime
    problem: str | None = None
    """Why it is never offered: it does not parse, or it writes. Empty if it is sound, None if unchecked."""
    corrected_by: str | None = None
    """The id of the pair that has replaced it."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def text(self) -> str:
        return f"Question: {self.question}\nCypher: {self.cypher}"


class FewShot(Results[Example]):
    """Examples, nearest first."""

    _of = Example

    @property
    def text(self) -> str:
        """A few-shot block for a prompt, fenced as data."""
        return as_data("\n\n".join(example.text for example in self)) if self else ""


class CypherAnswer(Frozen):
    cypher: str
    rows: Rows
    truncated: bool
    example: Example
    """The stored pair. Give its id to `feedback`."""
    shown: list[Example]
    """The examples that the LLM saw."""
