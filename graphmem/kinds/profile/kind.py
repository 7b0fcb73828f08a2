"""The profile leads every context."""

from typing import Any

from graphmem.core.times import microseconds
from graphmem.db.database import Query, Tx
from graphmem.db.values import fields
from graphmem.extraction.records import USER
from graphmem.kinds.profile.prose import refresh_profile
from graphmem.knowledge import facts, profile
from graphmem.knowledge.profile_text import profile_facts, profile_text
from graphmem.knowledge.records import ProfileVersion
from graphmem.registry import forgetting
from graphmem.registry.kind import CoreMemory, CoreRequest, CoreSection, Exported, Kind, from_properties
from graphmem.store import nodes
from graphmem.store.owners import Locked
from graphmem.text.predicates import PERSONAL, PREFERENCES, is_among


def _forget(locked: Locked, uid: str) -> list[str]:
    if nodes.properties(locked.tx, locked.owner, [uid])[0]["automatic"]:
        raise forgetting.is_derived("profile")
    nodes.delete(locked, [uid])
    profile.chain(locked.owner).relink(locked.tx)
    return [uid]


def _query(asked: CoreRequest) -> Query:
    series = profile.chain(asked.owner).series
    return Query("profile.in_context", {"owner_uid": asked.owner.uid, "series": series, "as_of": asked.as_of})


def _sections(tx: Tx, asked: CoreRequest, rows: list[Any]) -> list[CoreSection]:
    if not rows or asked.owner.kind != "user":
        return []
    version, due = rows[0]["version"] and ProfileVersion(**fields(rows[0]["version"])), rows[0]["due"]
    if version and not version.automatic and not (asked.known_at and asked.known_at < version.recorded_at):
        # The caller's text may say nothing of allergies and tastes.
        preferences = CoreSection(30, "Preferences", _lines(tx, asked, PREFERENCES), 0.15)
        return [CoreSection(10, "Profile", [version.text], 0.25), preferences]
    if asked.known_at or (due is not None and due <= microseconds(asked.moment)):
        lines = _lines(tx, asked, PERSONAL)
    else:
        lines = version.text.splitlines() if version else []
    # Where there is room for only a few lines, an allergy must be among them.
    lines[1:] = sorted(lines[1:], key=lambda line: " allergic to " not in line)
    return [CoreSection(10, "Profile", lines, 0.1, at_least=50)]


def _lines(tx: Tx, asked: CoreRequest, predicates: frozenset[str]) -> list[str]:
    if asked.known_at:
        found = facts.find(tx, asked.owner, subject=USER, known_at=asked.known_at)
    else:
        found = facts.personal(tx, asked.owner)
    personal = [fact for fact in found if fact.valid_from and is_among(fact.predicate, predicates)]
    return profile_text(profile_facts(personal, asked.moment)).splitlines()


PROFILE = Kind(
    "profile",
    ("UserDescription",),
    load=from_properties(ProfileVersion),
    forget=_forget,
    core_memory=CoreMemory(_query, _sections),
    exported=Exported(chain_heads=("HAS_CURRENT_DESCRIPTION",), mend=profile.rewrite),
    jobs={"profile": refresh_profile},
)
