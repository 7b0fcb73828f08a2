"""The base of the groups of methods that kinds offer, such as `user.tasks`."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, Protocol, TypeVar

from graphmem.core.errors import InvalidInput
from graphmem.core.owners import Owner
from graphmem.core.times import Time, optional_instant
from graphmem.db.database import Tx
from graphmem.extraction.records import Extractor
from graphmem.inference.llm import ChatModel
from graphmem.store.backend import Backend
from graphmem.store.owners import Locked

T = TypeVar("T")
G = TypeVar("G", bound="Group")


class Services(Protocol):
    """What an open store offers to a kind."""

    backend: Backend
    extractor: Extractor
    llm: ChatModel | None

    def work_soon(self) -> None: ...

    def queue_job(self, owner: Owner, job: str, **arguments: Any) -> None: ...


class Group:
    """The base of every group of methods on one owner's memory."""

    def __init__(self, services: Services, owner: Owner) -> None:
        self._services = services
        self._backend = services.backend
        self._checks = services.backend.checks
        self._owner = owner

    def _read(self, work: Callable[[Tx], T]) -> T:
        return self._backend.read(work)

    def _write(self, work: Callable[[Locked], T]) -> T:
        return self._backend.write(self._owner, work)

    def _time_or_now(self, value: Time | None, what: str) -> datetime:
        return optional_instant(value, what) or self._backend.now()

    def _not_in_future(self, value: Time | None, what: str) -> datetime:
        moment = self._time_or_now(value, what)
        if moment > self._backend.now():
            raise InvalidInput(
                f"{what} is in the future ({moment.isoformat()}). Pass now or an earlier time."
            )
        return moment


def group_of(group: type[G], memory: Group) -> G:
    """A kind's methods on a user or space that has no property for them."""
    return group(memory._services, memory._owner)
