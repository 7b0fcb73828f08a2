"""What goes into a context whatever is asked."""

from dataclasses import dataclass, field
from datetime import UTC

from graphmem.graph.database import Tx
from graphmem.graph.values import fields
from graphmem.model.blocks import Block
from graphmem.model.extraction import USER
from graphmem.model.facts import Fact, ProfileVersion
from graphmem.model.predicates import PERSONAL, PREFERENCES, is_among
from graphmem.model.profile import profile_facts, profile_text
from graphmem.model.summaries import Summary
from graphmem.model.times import microseconds
from graphmem.recall.scope import Scope
from graphmem.store import blocks, facts, messages, profile, summaries
from graphmem.store.backend import Backend


@dataclass(frozen=True)
class Section:
    heading: str
    entries: list[str]
    share: float
    """The most of the budget that it may take."""
    keeps_all: bool = False
    """Short of room, its longest entries are clipped so that none is dropped."""


@dataclass(frozen=True)
class Standing:
    sections: list[Section] = field(default_factory=list)
    shown: set[str] = field(default_factory=set)
    """The ids of the records that a hit would only repeat."""


def standing(backend: Backend, scope: Scope, session: str | None, *, session_in_prompt: bool) -> Standing:
    return backend.read(lambda tx: _standing(tx, scope, session, session_in_prompt))


def _standing(tx: Tx, scope: Scope, session: str | None, session_in_prompt: bool) -> Standing:
    owner = scope.owner
    as_of, known_at = (moment and moment.astimezone(UTC) for moment in (scope.as_of, scope.known_at))
    blocks_at = min(filter(None, (as_of, known_at)), default=None)
    rows = tx.run(
        "standing.all",
        ["blocks_at"] if blocks_at else [],
        owner=owner.key,
        owner_uid=owner.uid,
        profile=profile.chain(owner).series,
        summary=session and summaries.chain(owner, session).series,
        in_prompt=messages.session_id(owner, session) if session and session_in_prompt else None,
        as_of=as_of,
        known_at=known_at,
        blocks_at=blocks_at,
    )
    if not rows:
        return Standing()
    [row] = rows
    version = row["profile"] and ProfileVersion(**fields(row["profile"]))
    is_behind = row["profile_due"] is not None and row["profile_due"] <= microseconds(scope.moment)
    about, *preferences = _about_the_user(tx, scope, version, is_behind)
    held = [blocks.as_block(fields(node)) for node in row["blocks"]]
    sections = [about, Section("Core blocks", [*map(_block_entry, held)], 0.75, keeps_all=True), *preferences]
    shown = {*row["in_prompt"], *(block.id for block in held)}
    if row["summary"]:
        summary = Summary(**fields(row["summary"]))
        points = [f"{heading}: {text}" for heading, text in summary.entries()]
        sections.append(Section("Earlier in this chat", points, 0.2))
        shown.add(summary.id)
    return Standing(sections, shown)


def _block_entry(block: Block) -> str:
    return f"{block.label}{f' ({block.description})' if block.description else ''}: {block.text}"


def _about_the_user(tx: Tx, scope: Scope, version: ProfileVersion | None, is_behind: bool) -> list[Section]:
    if version and not version.automatic and not (scope.known_at and scope.known_at < version.recorded_at):
        # The caller's text may say nothing of allergies and tastes.
        preferences = _lines(_personal(tx, scope, PREFERENCES), scope)
        return [Section("Profile", [version.text], 0.25), Section("Preferences", preferences, 0.15)]
    if scope.known_at or is_behind:
        return [Section("Profile", _lines(_personal(tx, scope, PERSONAL), scope), 0.3)]
    return [Section("Profile", version.text.splitlines() if version else [], 0.3)]


def _personal(tx: Tx, scope: Scope, predicates: frozenset[str]) -> list[Fact]:
    if scope.known_at:
        found = facts.find(tx, scope.owner, subject=USER, known_at=scope.known_at)
    else:
        found = facts.personal(tx, scope.owner)
    return [fact for fact in found if fact.valid_from and is_among(fact.predicate, predicates)]


def _lines(personal: list[Fact], scope: Scope) -> list[str]:
    return profile_text(profile_facts(personal, scope.moment)).splitlines()
