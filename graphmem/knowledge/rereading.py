"""Putting a new reading of stored messages in the place of the old."""

from collections.abc import Sequence
from typing import Any

from graphmem.db.values import fields
from graphmem.knowledge import claims, entities, updates
from graphmem.knowledge.claims import SourcedClaim
from graphmem.store.owners import Locked
from graphmem.text.names import name_key


def reconcile(
    locked: Locked, messages: Sequence[str], said: Sequence[SourcedClaim]
) -> tuple[list[SourcedClaim], list[str]]:
    """Retracts what is no longer read. Returns the claims that are new, and the entities to prune after.

    What is read as before stays as it is, and so does what the caller or the speaker took back.
    """
    old = [fields(node) for node in locked.tx.column("claims.read_before", uids=list(messages))]
    taken_back = {_words(each) for each in old if "retracted_at" in each and each.get("ruling") != "rejected"}
    new = {_reading(_as_stored(each)): each for each in said if _words(_as_stored(each)) not in taken_back}
    stale = [each for each in old if new.pop(_reading(each), None) is None]
    updates.retract(locked, [each["id"] for each in stale if "retracted_at" not in each], claims.BY_REREADING)
    rejected = [{"uid": each["id"], "ruling": None} for each in stale if each.get("ruling") == "rejected"]
    locked.tx.run("records.update", nodes=rejected)
    return list(new.values()), entities.unmention(locked, messages)


def _as_stored(said: SourcedClaim) -> dict[str, Any]:
    own = {"message": said.source and said.source.id, "model": said.model, "ruling": said.ruling}
    return said.claim.model_dump() | own | claims.marks_of(said)


def _words(claim: dict[str, Any]) -> tuple[object, ...]:
    return (
        claim["message"],
        name_key(claim["subject"]),
        claim["predicate"],
        name_key(claim["object"]),
        claim["stance"],
    )


def _reading(claim: dict[str, Any]) -> tuple[object, ...]:
    details = "valid_from valid_to additive measure tentative counts is_news model ruling".split()
    return *_words(claim), *(claim.get(name) or None for name in details)
