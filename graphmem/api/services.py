"""What the public classes of one `GraphMemory` share."""

from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING, TypeVar

from graphmem.graph.database import Tx
from graphmem.ingest.pipeline import Pipeline
from graphmem.model.errors import InvalidInput
from graphmem.model.extraction import Extractor
from graphmem.model.owners import Owner
from graphmem.model.times import Time, optional_instant
from graphmem.store.backend import Backend
from graphmem.store.owners import Locked

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

T = TypeVar("T")


class Services:
    def __init__(self, backend: Backend, extractor: str | Extractor, llm: "BaseChatModel | None") -> None:
        self.backend = backend
        self.llm = llm
        self.pipeline = Pipeline(backend, extractor)

    def close(self, *, stop_server: bool) -> None:
        self.backend.database.close(stop_server=stop_server)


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
