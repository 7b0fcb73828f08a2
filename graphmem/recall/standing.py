"""What goes into a context whatever is asked."""

from dataclasses import dataclass

from graphmem.graph.database import Tx
from graphmem.model.extraction import USER
from graphmem.model.facts import Fact
from graphmem.model.predicates import PERSONAL, PREFERENCES, is_among
from graphmem.model.profile import profile_facts, profile_text
from graphmem.recall.scope import Scope
from graphmem.store import facts, profile
from graphmem.store.backend import Backend


@dataclass(frozen=True)
class Standing:
    heading: str
    entries: list[str]
    share: float
    """The most of the budget that it may take."""


def standing(backend: Backend, scope: Scope) -> list[Standing]:
    return backend.read(lambda tx: _about_the_user(tx, scope))


def _about_the_user(tx: Tx, scope: Scope) -> list[Standing]:
    version = profile.get(tx, scope.owner, scope.as_of)
    if version and not version.automatic and not (scope.known_at and scope.known_at < version.recorded_at):
        # The caller's text may say nothing of allergies and tastes.
        preferences = _lines(_personal(tx, scope, PREFERENCES), scope)
        return [Standing("Profile", [version.text], 0.25), Standing("Preferences", preferences, 0.15)]
    if scope.known_at or profile.is_behind(tx, scope.owner, scope.moment):
        return [Standing("Profile", _lines(_personal(tx, scope, PERSONAL), scope), 0.3)]
    return [Standing("Profile", version.text.splitlines() if version else [], 0.3)]


def _personal(tx: Tx, scope: Scope, predicates: frozenset[str]) -> list[Fact]:
    if scope.known_at:
        found = facts.find(tx, scope.owner, subject=USER, known_at=scope.known_at)
    else:
        found = facts.personal(tx, scope.owner)
    return [fact for fact in found if fact.valid_from and is_among(fact.predicate, predicates)]


def _lines(personal: list[Fact], scope: Scope) -> list[str]:
    return profile_text(profile_facts(personal, scope.moment)).splitlines()
