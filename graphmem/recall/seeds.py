"""Asking the vector index and the full-text index, both restricted to the scope."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import neo4j.vector
import numpy as np

from graphmem.core.times import microseconds
from graphmem.db.database import Tx
from graphmem.inference.calibration import Calibration
from graphmem.inference.embedding import Vector
from graphmem.recall.question import with_meaning
from graphmem.recall.ranking.candidates import Candidate, Match, Question
from graphmem.recall.ranking.fusion import SEEDS
from graphmem.recall.scope import ALWAYS, Method, Scope
from graphmem.recall.speakers import QueryVector, with_speakers
from graphmem.registry.discovery import registered
from graphmem.store import queue, tags
from graphmem.store.backend import Backend
from graphmem.store.chunks import EVERYWHERE, scope_token
from graphmem.store.filters import matches
from graphmem.store.retention import Age

_TURNS = 8
_ABOVE_A_FLOOR = 50
_BY_TOPIC = 20
_SOURCES = 5
_PAST_REPEATS = 25


def gather(
    backend: Backend,
    tx: Tx,
    scope: Scope,
    question: Question,
    embedding: QueryVector | None,
    k: int,
    method: Method,
) -> "Seeds":
    count, turns = max(SEEDS, min(2 * k + 10, k + SEEDS)), _TURNS if method.hops else 0
    if method.floor:
        # What lies this far down in every index does not reach a floor.
        count = min(count, max(_ABOVE_A_FLOOR, k * 3 // 4))
    seeds = _ask(Seeds(backend, tx, scope, question, count, turns=turns), embedding)
    if seeds.are_mostly_repeats():
        repeats = seeds.candidates
        seeds = _ask(Seeds(backend, tx, scope, question, count, turns=turns, distinct=True), embedding)
        seeds.candidates = repeats | seeds.candidates
    return seeds


def _ask(seeds: "Seeds", embedding: QueryVector | None) -> "Seeds":
    """What each index finds tells whom the question names, which sharpens the next search."""
    seeds.by_keywords(seeds.question.terms)
    seeds.question = with_speakers(seeds.question, seeds.candidates.values())
    if embedding:
        seeds.calibrations = embedding.calibrations
        seeds.vector = embedding.result(seeds.question.speakers)
        topic = embedding.topic(seeds.vector)
        seeds.by_vector(seeds.vector, topic)
        seeds.of_the_period = seeds.in_periods(seeds.vector, seeds.question.periods)
        question = with_speakers(seeds.question, seeds.candidates.values())
        seeds.question = with_meaning(question, embedding.topic_embedder.name, topic)
    return seeds


class Seeds:
    """What one recall has found. The turns around each index's best `turns` messages come along."""

    def __init__(
        self,
        backend: Backend,
        tx: Tx,
        scope: Scope,
        question: Question,
        count: int,
        *,
        turns: int,
        distinct: bool = False,
    ) -> None:
        self._backend, self._tx, self.scope = backend, tx, scope
        self._count, self._turns = count, turns
        self._distinct = distinct
        declared = {kind: registered()[kind].indexed for kind in scope.kinds}
        self._kinds = [kind for kind, how in declared.items() if how and not how.topic_lanes]
        self._topic_lanes = [lane for how in declared.values() if how for lane in how.topic_lanes]
        self.filled_lanes: set[str] = set()
        self.calibrations: Mapping[str, Calibration] = {}
        self._allowed = _allowed_by_filter(tx, scope, self._kinds)
        self.question = question
        self.vector: Vector | None = None
        self.matches: list[Match] = []
        self.of_the_period: list[Match] = []
        self.candidates: dict[str, Candidate] = {}
        self.sends_vector_type = backend.filtered_search

    def by_keywords(self, terms: Sequence[str]) -> None:
        if terms:
            lanes = [[kind] for kind in self._kinds] + [self._topic_lanes] * bool(self._topic_lanes)
            found = self._search("keywords", lanes, self._count, self.scope.period, words=" ".join(terms))
            self.matches += found

    def by_vector(self, vector: Vector, topic: Vector | None = None) -> None:
        """A search costs the same however little it finds, so facts share one with their messages."""
        kinds, period = self._kinds, self.scope.period
        together = ["message", "fact"] if {"message", "fact"} <= {*kinds} and period == ALWAYS else []
        lanes = [lane for lane in (together, *([kind] for kind in kinds if kind not in together)) if lane]
        # An assistant's long turns seldom answer, but take up places.
        replies = sum(each.role == "assistant" for each in self.candidates.values())
        lanes += [[lane] for lane in self._topic_lanes if topic]
        count = self._count + min(replies, self._count)
        found = self._search("vector", lanes, count, period, vector=vector, topic=topic)
        self.matches += found

    def are_mostly_repeats(self) -> bool:
        """Then they may have kept everything else out."""
        found = [each for each in self.matches if each.kind == "message" and each.channel != "graph"]
        chunks = {each.chunk: each.terms for each in found}
        return len(chunks) >= self._count and len(chunks) - len({*chunks.values()}) > self._count // 2

    def match(self, channel: str, found: dict[str, Any]) -> Match:
        if channel == "vector" and found["kind"] in self._topic_lanes:
            channel = "topic"
        scale = self.calibrations.get(channel)
        # Neo4j gives half of one plus the cosine.
        return Match(channel=channel, **found, closeness=scale and scale.closeness(2 * found["score"] - 1))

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
        topic: Vector | None = None,
    ) -> list[Match]:
        scope, allowed = self.scope, self._allowed
        if vector is None:
            way, sent = "keywords", []
        elif allowed is not None:
            way, sent = "exact", [vector, topic]
        else:
            way = "filtered_index" if self._backend.filtered_search else "plain_index"
            sent = [self.sent(vector), topic and self.sent(topic)]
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
            "distinct": self._distinct,
        }
        # Beside messages, most facts only lead to them.
        most = {"fact": count // 3} if "message" in scope.kinds else {}
        if self._kinds:
            most |= dict.fromkeys(self._topic_lanes, _BY_TOPIC // 4 if words else _BY_TOPIC)
        together = max(map(len, lanes), default=1) if vector else 1
        limit = count * together * (_PAST_REPEATS if self._distinct else 1)
        found: list[Match] = []
        for by_project in (False, True):
            if some := [each for each in scopes if bool(each["projects"]) == by_project]:
                [result] = self._tx.run(
                    "recall.seeds",
                    [name for name, wanted in (options | {"project": by_project}).items() if wanted],
                    vectors=sent,
                    topic_lanes=self._topic_lanes,
                    limit=limit,
                    seeds=count,
                    scopes=some,
                    lanes=lanes,
                    most=most,
                    sources=_SOURCES if "message" in scope.kinds else 0,
                    fulltext={} if narrowed else {"limit": limit},
                    turns=self._turns,
                    known=list(self.candidates),
                    ageing=scope.everything_ages,
                    sessions=sessions,
                    since=period[0],
                    until=period[1],
                    always=list(ALWAYS),
                    known_at=scope.known_by,
                    allowed=list(allowed or ()),
                )
                self._backend.check_embedder_is_current(result["embedder_id"])
                self.filled_lanes.update(*result["lanes"])
                found += (self.match(channel, match) for match in result["matches"])
                for row in result["found"]:
                    if (each := self.add(row["candidate"])) and row["chunk"]:
                        self.matches.append(Match(each.kind, "graph", 0.0, records=[each.id], **row["chunk"]))
        return found


def _allowed_by_filter(tx: Tx, scope: Scope, kinds: list[str]) -> set[str] | None:
    """The records whose metadata passes, and the facts and statements in them. None if there is no filter."""
    if not scope.filter:
        return None
    kinds = list({"message", *kinds} - {"fact"})
    searches = [tags.lucene_for(owner, scope.filter) for owner in scope.owners]
    is_indexed = all(searches) and not queue.waits_for(tx, tags.JOB)
    options = ["indexed"] * is_indexed
    rows = tx.run("recall.metadata", options, owners=list(scope.owners), searches=searches, kinds=kinds)
    passing = (row for row in rows if matches(json.loads(row["metadata"] or "{}"), scope.filter))
    ids = [uid for row in passing for uid in row["uids"]]
    return {*ids, *tx.column("recall.facts_stated_in", uids=ids)}


def _candidate(row: dict[str, Any], scope: Scope) -> Candidate:
    message, fact, stated = row.pop("message"), row.pop("fact"), row.pop("stated")
    if fact:
        sources = dict(zip(fact.pop("sources"), fact.pop("sessions"), strict=True))
        return Candidate(**row, **fact, sources=sources)
    if stated:
        source, is_live = stated.pop("source"), stated.pop("is_live")
        stated["subjects"] = dict(zip(stated["subjects"], stated.pop("shares"), strict=True))
        sources = {source: row["session"]} if source else {}
        return Candidate(**row, **stated, sources=sources, spoken_for=is_live and "message" in scope.kinds)
    if not message:
        return Candidate(**row)
    age, stated, statements = message.pop("age"), message.pop("facts"), message.pop("statements")
    passing = list(filter(None, statements))
    message |= {"tells": bool(statements), "passing": passing, "lasts": len(passing) < len(statements)}
    candidate = Candidate(**row, **message, facts={each["id"]: each["closed_at"] for each in stated})
    candidate.overtaken = [each["id"] for each in stated if each.get("overtaken")]
    candidate.conflict = any(each.get("conflict") for each in stated)
    candidate.overdue = Age(**age).overdue(scope.lifetimes, microseconds(scope.now)) if age else None
    return candidate


def _tokens(name: str | None) -> list[str] | None:
    return None if name is None else [scope_token(name), EVERYWHERE]


def _lucene(owner: str, projects: list[str] | None, sessions: list[str] | None, words: str) -> str:
    """Every part is a hash or a term, so nothing needs escaping. The filters add nothing to the score."""
    filters = {"owner_hash": [owner], "project_hash": projects, "session_hash": sessions}
    clauses = [f"+{name}:({' '.join(tokens)})^0" for name, tokens in filters.items() if tokens]
    return " ".join([*clauses, f"+terms:({words})"])
