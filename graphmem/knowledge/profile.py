"""The user's profile: set by the caller, or until then written from the personal facts."""

from datetime import datetime
from typing import Any

from graphmem.core.owners import Owner
from graphmem.core.times import DISTANT_PAST, microseconds
from graphmem.db.database import Tx
from graphmem.knowledge import facts
from graphmem.knowledge.derivation import Changes
from graphmem.knowledge.profile_text import change_points, profile_facts, profile_text
from graphmem.knowledge.records import Fact, ProfileVersion
from graphmem.store import nodes
from graphmem.store.owners import Locked
from graphmem.store.versions import Chain


def chain(owner: Owner) -> Chain:
    return Chain(owner.uid, "HAS_CURRENT_DESCRIPTION", "UserDescription")


def get(tx: Tx, owner: Owner, as_of: datetime | None) -> ProfileVersion | None:
    version = chain(owner).at(tx, as_of)
    return None if version is None else ProfileVersion(**version)


def history(tx: Tx, owner: Owner) -> list[ProfileVersion]:
    return [ProfileVersion(**version) for version in chain(owner).history(tx)]


def is_behind(tx: Tx, owner: Owner, now: datetime) -> bool:
    """Whether a fact that was dated in the future has begun or ended since the last version."""
    due = tx.value("owners.profile_due", uid=owner.uid)
    return due is not None and due <= microseconds(now)


def set_text(locked: Locked, uid: str, text: str, at: datetime) -> ProfileVersion:
    version = locked.node("profile", uid, text=text, valid_from=at, recorded_at=locked.now, automatic=False)
    chain(locked.owner).insert(locked.tx, [version])
    locked.update(profile_is_set=True, profile_due=None)
    return ProfileVersion(**nodes.properties(locked.tx, locked.owner, [uid])[0])


def refresh(locked: Locked) -> None:
    """From now on the profile follows the facts again."""
    if locked.state.get("profile_is_set"):
        locked.update(profile_is_set=False, profile_follows_since=locked.now)
    rewrite(locked)


def follow(locked: Locked, changes: Changes) -> None:
    if changes.personal and not locked.state.get("profile_is_set"):
        # A fact that only closed changes nothing before its end.
        ends = {fact.id: fact.valid_to for fact in changes.closed}
        moments = [ends.get(each.fact.id, each.fact.valid_from) for each in changes.written if each.personal]
        whole = changes.removed or locked.state.get("profile_due")
        rewrite(locked, None if whole else min(filter(None, moments), default=None))


def rewrite(locked: Locked, since: datetime | None = None) -> None:
    """Makes the automatic versions from `since` on equal to what the facts say."""
    if locked.owner.kind != "user":
        return
    personal = [fact for fact in facts.personal(locked.tx, locked.owner) if fact.valid_from]
    history = chain(locked.owner).history(locked.tx, since)
    start = since or DISTANT_PAST
    stale = {v["id"]: v for v in history if v["automatic"] and v["valid_from"] >= start}
    earlier = [v["text"] for v in history if v["valid_from"] < start]
    moments = {moment for moment in _moments(locked, personal, history) if moment >= start}
    by_caller = [v["valid_from"] for v in history if not v["automatic"]]

    new, sources = [], {}
    last_text, last_moment = earlier[-1] if earlier else "", DISTANT_PAST
    for moment in sorted(moments):
        used = profile_facts(personal, moment)
        text = profile_text(used)
        if text != last_text or any(last_moment <= at <= moment for at in by_caller):
            version = _automatic(locked, text, moment, used)
            if not stale.pop(version["uid"], None):
                new.append(version)
                sources[version["uid"]] = [fact.id for fact in used]
        last_text, last_moment = text, moment
    if new or stale:
        nodes.delete(locked, stale)
        chain(locked.owner).insert(locked.tx, new)
        nodes.derive(locked, sources)
    coming = [microseconds(moment) for moment in change_points(personal) if moment > locked.now]
    due = None if locked.state.get("profile_is_set") else min(coming, default=None)
    if due != locked.state.get("profile_due"):
        locked.update(profile_due=due)


def _moments(locked: Locked, personal: list[Fact], history: list[dict[str, Any]]) -> list[datetime]:
    """While the caller's text stood, no version is added, but those from before are kept true."""
    kept = [version["valid_from"] for version in history if version["automatic"]]
    if locked.state.get("profile_is_set"):
        return kept
    points = [moment for moment in change_points(personal) if moment <= locked.now]
    if resumed := locked.state.get("profile_follows_since"):
        return [*(m for m in kept if m < resumed), resumed, *(m for m in points if m > resumed)]
    return points


def _automatic(locked: Locked, text: str, moment: datetime, used: list[Fact]) -> dict[str, Any]:
    resumed = locked.state.get("profile_follows_since") == moment
    uid = locked.owner.id_for("profile", microseconds(moment), resumed, text, [fact.id for fact in used])
    return locked.node("profile", uid, text=text, valid_from=moment, recorded_at=locked.now, automatic=True)
