"""Deleting a memory with all that was derived from it."""

from collections.abc import Callable, Collection

from graphmem.model.errors import InvalidInput
from graphmem.model.results import ForgetResult
from graphmem.store import (
    blocks,
    claims,
    decisions,
    documents,
    entities,
    examples,
    kinds,
    messages,
    naming,
    nodes,
    people,
    profile,
    records,
    summaries,
    timelines,
    tool_calls,
)
from graphmem.store.owners import Locked


def _alone(locked: Locked, uid: str) -> list[str]:
    return kinds.delete(locked, [uid])


# Each returns the ids of the records that went.
_FORGETTERS: dict[str, Callable[[Locked, str], list[str]]] = {
    "decision": decisions.forget,
    "outcome": decisions.forget_outcome,
    "tool_call": tool_calls.forget,
    "block": blocks.forget,
    "summary": lambda locked, uid: summaries.forget_from(locked, [uid]),
    "example": examples.forget,
    "friendship": people.forget_friendship,
    "document": documents.forget,
    **dict.fromkeys(("task", "event", "feedback"), _alone),
}


def forget(locked: Locked, uid: str) -> ForgetResult:
    tx = locked.tx
    if nodes.kinds(tx, locked.owner, [uid]).get(uid) == "expired":
        return forget_messages(locked, [uid])
    kind = records.kind_of(tx, locked.owner, uid)
    if kind in _FORGETTERS:
        return ForgetResult(others=tuple(_FORGETTERS[kind](locked, uid)))
    if kind == "message":
        return forget_messages(locked, [uid])
    if kind == "fact":
        support = claims.supporting(tx, uid)
        derived = _forget_derived(locked, [uid])
        gone = forget_messages(locked, {message for message in support.values() if message}, support)
        return gone.model_copy(update={"others": (*derived, *gone.others)})
    if kind == "session":
        name = messages.load_sessions(tx, locked.owner, [uid])[0].name
        # A summary can outlive the turns that it was written from.
        derived = summaries.forget_from(
            locked, [each.id for each in summaries.history(tx, locked.owner, name)]
        )
        expired = tx.column("ageing.expired_in_session", owner=locked.owner.key, session=name)
        gone = forget_messages(locked, [*messages.ids_in_session(tx, locked.owner, name), *expired])
        nodes.delete(locked, [uid])
        return gone.model_copy(update={"others": (*derived, *gone.others, uid)})
    if kind == "profile" and not nodes.properties(tx, locked.owner, [uid])[0]["automatic"]:
        nodes.delete(locked, [uid])
        profile.chain(locked.owner).relink(tx)
        return ForgetResult(others=(uid,))
    raise InvalidInput(f"This {kind} is derived. Forget the messages or facts that it comes from.")


def forget_messages(locked: Locked, ids: Collection[str], also_claims: Collection[str] = ()) -> ForgetResult:
    ids = messages.with_repeats(locked.tx, ids)
    derived = _forget_derived(locked, ids)
    touched, named = claims.delete(locked, [*claims.of_messages(locked.tx, ids), *also_claims])
    mentioned = entities.unmention(locked, ids)
    messages.delete(locked, ids)
    changes = timelines.recompute(locked, touched)
    # Even a retracted fact may stand in a version from before the caller set the profile.
    if touched.series:
        profile.rewrite(locked)
    naming.prune(locked, [*named, *mentioned])
    return ForgetResult(messages=tuple(ids), facts=tuple(changes.removed), others=tuple(derived))


def _forget_derived(locked: Locked, sources: Collection[str]) -> list[str]:
    """The summaries and decisions that rest on these. The profile is rewritten instead."""
    derived = nodes.derived_from(locked.tx, sources)
    gone = summaries.forget_from(locked, [uid for uid, kind in derived.items() if kind == "summary"])
    for uid in (uid for uid, kind in derived.items() if kind == "decision"):
        gone += decisions.forget(locked, uid)
    return gone
