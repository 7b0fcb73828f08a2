"""The hand-written base of the classes in `asynchronous.py`."""

from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeAlias, TypeVar, cast

from graphmem.api.memory import GraphMemory
from graphmem.api.offloading import off_loop
from graphmem.api.owned import OwnedMemory
from graphmem.core.errors import InvalidInput
from graphmem.core.forks import finish_before_fork
from graphmem.store.backend import Backend

P = ParamSpec("P")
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

    def _part(self, facade: type[F], pick: Callable[[S], object]) -> F:
        if not self._opening.done():
            return facade(self._opening, lambda: pick(self.sync))
        picked = pick(self.sync)
        return facade(self._opening, lambda: picked)


def awaited(
    method: Callable[Concatenate[S, P], T],
) -> Callable[Concatenate[Facade[S], P], Coroutine[Any, Any, T]]:
    """The same method, with its signature and docstring, run in a thread."""

    @wraps(method)
    async def call(self: Facade[S], /, *arguments: P.args, **keywords: P.kwargs) -> T:
        result: T = await off_loop(lambda: getattr(self.sync, method.__name__)(*arguments, **keywords))
        return result

    return call


def part(facade: type[F], pick: Callable[[Any], object]) -> F:
    """A property that gives a group's facade."""
    return cast(F, property(lambda self: self._part(facade, pick)))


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
        await off_loop(lambda: self.sync.close())


AnyMemory: TypeAlias = GraphMemory | MemoryFacade


def synchronous(memory: AnyMemory) -> GraphMemory:
    if not isinstance(memory, GraphMemory | MemoryFacade):
        raise InvalidInput(
            f"memory must be a GraphMemory or an AsyncGraphMemory, not {type(memory).__name__}."
        )
    return memory.sync if isinstance(memory, MemoryFacade) else memory


def backend_of(memory: AnyMemory | OwnedMemory) -> Backend:
    """For the ways in that keep nodes of their own, such as LangGraph's saver."""
    return (memory if isinstance(memory, OwnedMemory) else synchronous(memory))._backend
