"""Asking the vector index and the full-text index, both restricted to the scope."""

import json
from collections.abc import Sequence
from typing import Any

import neo4j.vector
import numpy as np

from graphmem.core.times import microseconds
from graphmem.db.database import Tx
from graphmem.inference.embedding import Vector
from graphmem.recall.ranking.candidates import Candidate, Match, Question
from graphmem.recall.ranking.fusion import SEEDS
from graphmem.recall.scope import ALWAYS, Method, Scope
from graphmem.recall.speakers import QueryVector, with_speakers
from graphmem.store.backend import Backend
from graphmem.store.chunks import EVERYWHERE, scope_token
from graphmem.store.filters import matches
from graphmem.store.retention import Age

_TURNS = 8


def gather(
    backend: Backend,
    tx: Tx,
    scope: Scope,
    question: Question,
    embedding: QueryVector | None,
    k: int,
    method: Method,
) -> "Seeds":
    """What each index finds tells whom the question names, which sharpens the next search."""
    seeds = Seeds(backend, tx, scope, question, max(SEEDS, 2 * k + 10), turns=_TURNS if method.hops else 0)
    seeds.by_keywords(question.terms)
    seeds.question = with_speakers(question, seeds.candidates.values())
    if embedding:
        seeds.vector = embedding.result(seeds.question.speakers)
        seeds.by_vector(seeds.vector)
        seeds.of_the_period = seeds.in_periods(seeds.vector, question.periods)
        seeds.question = with_speakers(seeds.question, seeds.candidates.values())
    return seeds


class Seeds:
    """What one recall has found. The turns around each index's best `turns` messages come along."""

    def __init__(
        self, backend: Backend, tx: Tx, scope: Scope, question: Question, count: int, *, turns: int
    ) -> None:
        self._backend, self._tx, self.scope = backend, tx, scope
        self._count, self._turns = count, turns
        self._allowed = _allowed_by_filter(tx, scope)
        self.question = question
        self.vector: Vector | None = None
        self.matches: list[Match] = []
        self.of_the_period: list[Match] = []
        self.candidates: dict[str, Candidate] = {}
        self.sends_vector_type = backend.filtered_search

    def by_keywords(self, terms: Sequence[str]) -> None:
        if terms:
            lanes = [[kind] for kind in self.scope.kinds]
            found = self._search("keywords", lanes, self._count, self.scope.period, words=" ".join(terms))
            self.matches += found

    def by_vector(self, vector: Vector) -> None:
        """A search costs the same however little it finds, so facts share one with their messages."""
        kinds, period = self.scope.kinds, self.scope.period
        together = ["message", "fact"] if {"message", "fact"} <= {*kinds} and period == ALWAYS else []
        lanes = [lane for lane in (together, *([kind] for kind in kinds if kind not in together)) if lane]
        # An assistant's long turns seldom answer, but take up places.
        replies = sum(each.role == "assistant" for each in self.candidates.values())
        found = self._search("vector", lanes, self._count + min(replies, self._count), period, vector=vector)
        self.matches += found

    def in_periods(self, vector: Vector, periods: Sequence[tuple[int, int]]) -> list[Match]:
        """More messages, from the time that a question names. They are not among `matches`."""
        known = {match.chunk for match in self.matches if match[:2] == ("message", "vector")}
        if not periods or len(known) < SEEDS:
            return []
        starts, ends = zip(*periods, strict=True)
        period = max(min(starts), self.scope.period[0]), min(max(ends), self.scope.period[1])
        if period[0] >= period[1]:
            return []
        found = self._search("vector", [["message"]], self._count // 3, period, vector=vector)
        return [match for match in found if match.chunk not in known]

    def sent(self, vector: Vector) -> Any:
        """A server that has the vector type takes it as one block of bytes."""
        return neo4j.vector.Vector(np.array(vector, np.float32)) if self.sends_vector_type else vector

    def admits(self, candidate: Candidate) -> bool:
        passes = self._allowed is None or not self._allowed.isdisjoint((candidate.id, *candidate.sources))
        return passes and self.scope.admits(candidate)

    def add(self, row: dict[str, Any]) -> Candidate | None:
        """`row` is what the statement recall.candidate gives. None if it is out of scope."""
        candidate = _candidate(row, self.scope)
        if not self.admits(candidate):
            return None
        self.candidates[candidate.id] = candidate
        return candidate

    def _search(
        self,
        channel: str,
        lanes: list[list[str]],
        count: int,
        period: tuple[int, int],
        *,
        words: str = "",
        vector: Vector | None = None,
    ) -> list[Match]:
        scope, allowed = self.scope, self._allowed
        if vector is None:
            way, sent = "keywords", None
        elif allowed is not None:
            way, sent = "exact", vector
        else:
            way, sent = (
                "filtered_index" if self._backend.filtered_search else "plain_index",
                self.sent(vector),
            )
        sessions = _tokens(scope.session)
        # A shared space belongs to no project.
        projects = {
            owner: _tokens(scope.project) if owner == scope.owner else None for owner in scope.owners.values()
        }
        scopes = [
            {"owner": owner.uid, "projects": tokens, "lucene": _lucene(owner.uid, tokens, sessions, words)}
            for owner, tokens in projects.items()
        ]
        narrowed = period != ALWAYS or scope.known_at or allowed is not None
        options = {
            way: True,
            "allowed": allowed is not None,
            "session": sessions,
            "period": period != ALWAYS,
            "known_at": scope.known_at,
            "narrowed": narrowed,
        }
        found: list[Match] = []
        for by_project in (False, True):
            if some := [each for each in scopes if bool(each["projects"]) == by_project]:
                [result] = self._tx.run(
                    "recall.seeds",
                    [name for name, wanted in (options | {"project": by_project}).items() if wanted],
                    vector=sent,
                    seeds=count,
                    limit=count * max(map(len, lanes), default=1),
                    scopes=some,
                    lanes=lanes,
                    # Beside messages, most facts only lead to them.
                    facts=self._count // 3 if "message" in scope.kinds else self._count,
                    turns=self._turns,
                    known=list(self.candidates),
                    ageing=scope.everything_ages,
                    fulltext={} if narrowed else {"limit": count},
                    sessions=sessions,
                    since=period[0],
                    until=period[1],
                    always=list(ALWAYS),
                    known_at=scope.known_by,
                    allowed=list(allowed or ()),
                )
                self._backend.check_embedder_is_current(result["embedder_id"])
                found += (Match(channel=channel, **match) for match in result["matches"])
                for row in result["found"]:
                    if (each := self.add(row["candidate"])) and row["chunk"]:
                        self.matches.append(Match(each.kind, "graph", 0.0, records=[each.id], **row["chunk"]))
        return found


def _allowed_by_filter(tx: Tx, scope: Scope) -> set[str] | None:
    """The records whose metadata passes, and the facts that they state. None if there is no filter."""
    if not scope.filter:
        return None
    kinds = list({"message", *scope.kinds} - {"fact"})
    rows = tx.run("recall.metadata", owners=list(scope.owners), kinds=kinds)
    passing = (row for row in rows if matches(json.loads(row["metadata"] or "{}"), scope.filter))
    ids = [uid for row in passing for uid in row["uids"]]
    return {*ids, *tx.column("recall.facts_stated_in", uids=ids)}


def _candidate(row: dict[str, Any], scope: Scope) -> Candidate:
    message, fact = row.pop("message"), row.pop("fact")
    if fact:
        sources = dict(zip(fact.pop("sources"), fact.pop("sessions"), strict=True))
        return Candidate(**row, **fact, sources=sources)
    if not message:
        return Candidate(**row)
    chat, age, stated = message.pop("chat"), message.pop("age"), message.pop("facts")
    candidate = Candidate(**row, **message, facts={each["id"]: each["closed_at"] for each in stated})
    candidate.in_chat = bool(chat) and chat["turns"] > 1
    candidate.among_people = candidate.in_chat and not chat["with_assistant"]
    candidate.overdue = Age(**age).overdue(scope.lifetimes, microseconds(scope.now)) if age else None
    return candidate


def _tokens(name: str | None) -> list[str] | None:
    return None if name is None else [scope_token(name), EVERYWHERE]


def _lucene(owner: str, projects: list[str] | None, sessions: list[str] | None, words: str) -> str:
    """Every part is a hash or a term, so nothing needs escaping. The filters add nothing to the score."""
    filters = {"owner_hash": [owner], "project_hash": projects, "session_hash": sessions}
    clauses = [f"+{name}:({' '.join(tokens)})^0" for name, tokens in filters.items() if tokens]
    return " ".join([*clauses, f"+terms:({words})"])
