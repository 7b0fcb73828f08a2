"""Deleting a memory with all that was derived from it."""

from collections.abc import Collection

from graphmem.core.errors import InvalidInput
from graphmem.knowledge.results import ForgetResult
from graphmem.registry import lookup
from graphmem.registry.discovery import registered
from graphmem.store import nodes
from graphmem.store.owners import Locked


def forget(locked: Locked, uid: str) -> ForgetResult:
    kind = registered().get(nodes.kinds(locked.tx, locked.owner, [uid]).get(uid, ""))
    if kind is None or kind.forget is None:
        raise is_derived(lookup.kind_of(locked.tx, locked.owner, uid))
    gone = kind.forget(locked, uid)
    return gone if isinstance(gone, ForgetResult) else ForgetResult(others=tuple(gone))


def forget_derived(locked: Locked, sources: Collection[str]) -> list[str]:
    gone: list[str] = []
    for uid, name in nodes.derived_from(locked.tx, sources).items():
        if uid not in gone and name in registered() and (follow := registered()[name].forget_with_source):
            gone += follow(locked, uid)
    return gone


def is_derived(kind: str) -> InvalidInput:
    return InvalidInput(f"This {kind} is derived. Forget the messages or facts that it comes from.")
