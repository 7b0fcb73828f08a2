"""Deleting a memory with all that was derived from it."""

from collections.abc import Collection

from graphmem.model.errors import InvalidInput
from graphmem.model.results import ForgetResult
from graphmem.store import claims, entities, messages, nodes, profile, records, timelines
from graphmem.store.owners import Locked


def forget(locked: Locked, uid: str) -> ForgetResult:
    tx = locked.tx
    kind = records.kind_of(tx, locked.owner, uid)
    if kind == "message":
        return forget_messages(locked, [uid])
    if kind == "fact":
        support = claims.supporting(tx, uid)
        return forget_messages(locked, {message for message in support.values() if message}, support)
    if kind == "session":
        name = messages.load_sessions(tx, locked.owner, [uid])[0].name
        gone = forget_messages(
            locked, [message.id for message in messages.in_session(tx, locked.owner, name)]
        )
        return gone.model_copy(update={"others": (*gone.others, uid)})
    if kind == "profile" and not nodes.properties(tx, locked.owner, [uid])[0]["automatic"]:
        nodes.delete(locked, [uid])
        profile.chain(locked.owner).relink(tx)
        return ForgetResult(others=(uid,))
    raise InvalidInput(f"This {kind} is derived. Forget the messages or facts that it comes from.")


def forget_messages(locked: Locked, ids: Collection[str], also_claims: Collection[str] = ()) -> ForgetResult:
    touched, named = claims.delete(locked, [*claims.of_messages(locked.tx, ids), *also_claims])
    mentioned = entities.unmention(locked, ids)
    messages.delete(locked, ids)
    changes = timelines.recompute(locked, touched)
    # Even a retracted fact may stand in a version from before the caller set the profile.
    if touched.series:
        profile.rewrite(locked)
    entities.prune(locked, [*named, *mentioned])
    return ForgetResult(messages=tuple(ids), facts=tuple(changes.removed))
