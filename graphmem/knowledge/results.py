"""What writes return, and the list in which facts come."""

from typing import TYPE_CHECKING

from pydantic import Field

from graphmem.core.records import Frozen, Results
from graphmem.knowledge.records import Fact
from graphmem.messages.records import Message
from graphmem.store.checks import whole_number

if TYPE_CHECKING:
    from graphmem.knowledge.plot import TimelinePlot


class FactList(Results[Fact]):
    _of = Fact

    def plot(self, limit: int = 60) -> "TimelinePlot":
        """Draws when each fact held, for at most `limit` facts. The user's own come first."""
        from graphmem.knowledge.plot import TimelinePlot

        return TimelinePlot(self, whole_number(limit, "limit", most=10**6))


class AddResult(Frozen):
    messages: Results[Message] = Field(default_factory=Results)
    """Each message given, as it is stored. One that was forgotten earlier is left out."""
    facts: FactList = Field(default_factory=FactList)
    """The facts that these messages opened or supported."""
    closed: FactList = Field(default_factory=FactList)
    """The facts that they closed."""
    retracted: FactList = Field(default_factory=FactList)
    """The facts that they corrected, or asked to forget."""
    to_forget: tuple[str, ...] = ()
    """The ids of the messages that a request to forget has hidden, itself included. `forget` erases each."""
    pending: int = 0
    """How many of the messages wait in the queue."""


class ForgetResult(Frozen):
    """The ids of all that went. Forgetting a fact also forgets the messages that stated it."""

    messages: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()
    others: tuple[str, ...] = ()
