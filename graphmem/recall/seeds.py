"""Asking the vector index and the full-text index, both restricted to the scope."""

import json
from typing import Any

from graphmem.graph.database import Tx
from graphmem.language.embedding import Vector
from graphmem.language.terms import terms
from graphmem.language.traits import TRAITS
from graphmem.model.candidates import Candidate, Match
from graphmem.model.filters import matches
from graphmem.model.fusion import SEEDS
from graphmem.model.retention import Age
from graphmem.model.times import microseconds
from graphmem.recall.scope import ALWAYS, Scope
from graphmem.store.backend import Backend
from graphmem.store.chunks import EVERYWHERE, scope_token

_MOST_TERMS = 300


def allowed_by_filter(tx: Tx, scope: Scope) -> set[str] | None:
    """The records whose metadata passes, and the facts that they state. None if there is no filter."""
    if not scope.filter:
        return None
    kinds = list({"message", *scope.kinds} - {"fact"})
    rows = tx.run("recall.metadata", owners=list(scope.owners), kinds=kinds)
    ids = [uid for text, uids in rows if matches(json.loads(text or "{}"), scope.filter) for uid in uids]
    return {*ids, *tx.column("recall.facts_stated_in", uids=ids)}


def search(
    tx: Tx,
    scope: Scope,
    query: str,
    vector: Vector,
    *,
    k: int,
    allowed: set[str] | None,
    backend: Backend,
) -> tuple[list[Match], list[Candidate]]:
    limit = max(SEEDS, 2 * k)
    sessions = _tokens(scope.session)
    # A shared space belongs to no project.
    projects = {
        owner: _tokens(scope.project) if owner == scope.owner else None for owner in scope.owners.values()
    }
    words = " ".join(list(dict.fromkeys(terms(query)))[:_MOST_TERMS])
    scopes = [
        {"owner": owner.uid, "projects": tokens, "lucene": _lucene(owner.uid, tokens, sessions, words)}
        for owner, tokens in projects.items()
    ]
    narrowed = scope.period != ALWAYS or scope.known_at or allowed is not None
    options = {
        "allowed"
        if allowed is not None
        else "filtered_index"
        if backend.filtered_search
        else "plain_index": True,
        "session": sessions,
        "period": scope.period != ALWAYS,
        "known_at": scope.known_at,
        "narrowed": narrowed,
    }
    found: list[Match] = []
    candidates: list[Candidate] = []
    for by_project in (False, True):
        if some := [each for each in scopes if bool(each["projects"]) == by_project]:
            [(rows, embedder_id, nodes)] = tx.run(
                "recall.seeds",
                [name for name, wanted in (options | {"project": by_project}).items() if wanted],
                scopes=some,
                kinds=list(scope.kinds),
                vector=vector,
                limit=limit,
                ageing=scope.everything_ages,
                fulltext={} if narrowed else {"limit": limit},
                sessions=sessions,
                since=scope.period[0],
                until=scope.period[1],
                always=list(ALWAYS),
                known_at=scope.known_by,
                allowed=list(allowed or ()),
            )
            backend.check_embedder_is_current(embedder_id)
            found += map(Match._make, rows)
            candidates += (as_candidate(node, scope) for node in nodes)
    return found, candidates


def as_candidate(row: list[Any], scope: Scope) -> Candidate:
    """`row` is what the statement recall.candidate gives."""
    *common, details = row
    candidate = Candidate(*common)
    if candidate.kind == "message":
        candidate.role, candidate.speaker, candidate.length, candidate.turn, traits, session, facts, age = (
            details
        )
        candidate.facts = dict(facts)
        if traits:
            candidate.asks, candidate.ends_asking, candidate.dated = (trait in traits for trait in TRAITS)
        if session:
            candidate.in_chat = session[1] > 1
            candidate.among_people = candidate.in_chat and not session[0]
        if age:
            candidate.overdue = Age(*age).overdue(scope.lifetimes, microseconds(scope.now))
    elif candidate.kind == "fact":
        candidate.valid_from, candidate.valid_to, candidate.personal, sources, sessions = details
        candidate.sources = dict(zip(sources, sessions, strict=True))
    return candidate


def _tokens(name: str | None) -> list[str] | None:
    return None if name is None else [scope_token(name), EVERYWHERE]


def _lucene(owner: str, projects: list[str] | None, sessions: list[str] | None, words: str) -> str | None:
    """Every part is a hash or a term, so nothing needs escaping. The filters add nothing to the score."""
    filters = {"owner_hash": [owner], "project_hash": projects, "session_hash": sessions}
    clauses = [f"+{name}:({' '.join(tokens)})^0" for name, tokens in filters.items() if tokens]
    return " ".join([*clauses, f"+terms:({words})"]) if words else None
