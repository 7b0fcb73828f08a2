"""Surviving `fork`, which copies sockets and held locks but no threads."""

import ctypes
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from importlib import import_module
from typing import Any, Generic, TypeVar, cast
from weakref import WeakSet

T = TypeVar("T")
_LONGEST_WAIT_SECONDS = 120

_descriptors: "WeakSet[per_process[Any]]" = WeakSet()
_under_way: dict[Future[Any], int | None] = {}
"""What a fork waits for, each with the thread that does it."""


class per_process(Generic[T]):
    """A cached property that a forked child makes again."""

    def __init__(self, make: Callable[[Any], T]) -> None:
        self._make = make
        self._holders: WeakSet[object] = WeakSet()
        _descriptors.add(self)

    def __set_name__(self, _owner: type, name: str) -> None:
        self._name, self._lock_name = name, f"{name} lock"

    def __get__(self, holder: object, _owner: type | None = None) -> T:
        if holder is None:
            return cast(T, self)
        made: Future[None] = Future()
        self._holders.add(holder)
        with vars(holder).setdefault(self._lock_name, threading.RLock()):
            if self._name not in vars(holder):
                # A module that is half imported at a fork stays locked in the child.
                finish_before_fork(made, threading.get_ident())
                try:
                    vars(holder)[self._name] = self._make(holder)
                finally:
                    made.set_result(None)
        return cast(T, vars(holder)[self._name])

    def disinherit(self) -> None:
        for holder in list(self._holders):
            vars(holder).pop(self._lock_name, None)
            # It is never freed, since a native destructor would wait for threads that are gone.
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(vars(holder).pop(self._name, None)))


def finish_before_fork(work: Future[T], thread: int | None = None) -> Future[T]:
    _under_way[work] = thread
    work.add_done_callback(lambda done: _under_way.pop(done, None))
    return work


def at_fork(**hooks: Callable[[], object]) -> None:
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(**hooks)


def _wait_for_others() -> None:
    """One model's loading is often followed by the next one's."""
    me = threading.get_ident()
    while others := [work for work, thread in _under_way.copy().items() if thread != me and not work.done()]:
        if wait(others, _LONGEST_WAIT_SECONDS).not_done:
            return


def _start_afresh() -> None:
    _under_way.clear()
    for descriptor in list(_descriptors):
        descriptor.disinherit()


# The hook registered last runs first. Theirs take locks that the awaited work needs.
for _module in ("logging", "concurrent.futures.thread", "filelock"):
    import_module(_module)
at_fork(before=_wait_for_others, after_in_child=_start_afresh)
