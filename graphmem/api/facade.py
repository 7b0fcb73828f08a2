"""The hand-written base of the classes in `asynchronous.py`."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Generic, Self, TypeAlias, TypeVar

from graphmem.api.memory import GraphMemory
from graphmem.api.offloading import off_loop
from graphmem.model.errors import InvalidInput
from graphmem.model.forks import finish_before_fork

S = TypeVar("S")
T = TypeVar("T")
F = TypeVar("F", bound="Facade[Any]")


class Facade(Generic[S]):
    """Stands for a synchronous object of a store that may still be opening. It belongs to no loop."""

    def __init__(self, opening: Future[GraphMemory], resolve: Callable[[], S]) -> None:
        self._opening = opening
        self._resolve = resolve

    @property
    def sync(self) -> S:
        """The synchronous object. This waits if the store is still opening."""
        return self._resolve()

    async def _run(self, call: Callable[[S], T]) -> T:
        return await off_loop(lambda: call(self.sync))

    def _part(self, facade: type[F], pick: Callable[[S], object]) -> F:
        if not self._opening.done():
            return facade(self._opening, lambda: pick(self.sync))
        picked = pick(self.sync)
        return facade(self._opening, lambda: picked)


class MemoryFacade(Facade[GraphMemory]):
    def __init__(self, opening: Future[GraphMemory]) -> None:
        super().__init__(finish_before_fork(opening), opening.result)

    @classmethod
    def wrapping(cls, memory: GraphMemory) -> Self:
        """The async face of an open memory. Closing either closes both."""
        opened: Future[GraphMemory] = Future()
        opened.set_result(synchronous(memory))
        facade = cls.__new__(cls)
        MemoryFacade.__init__(facade, opened)
        return facade

    async def __aenter__(self) -> Self:
        await off_loop(self._opening.result)
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._run(lambda memory: memory.close())


AnyMemory: TypeAlias = GraphMemory | MemoryFacade


def synchronous(memory: AnyMemory) -> GraphMemory:
    if not isinstance(memory, GraphMemory | MemoryFacade):
        raise InvalidInput(
            f"memory must be a GraphMemory or an AsyncGraphMemory, not {type(memory).__name__}."
        )
    return memory.sync if isinstance(memory, MemoryFacade) else memory
