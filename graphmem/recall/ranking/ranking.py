"""Scoring candidates."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import mean, pstdev

from graphmem.recall.ranking import conversation, precedence
from graphmem.recall.ranking.candidates import AHEAD, Candidate, Link, Match, Question, Ranked
from graphmem.recall.ranking.coverage import Coverage
from graphmem.recall.ranking.fusion import SEEDS, scale_of
from graphmem.recall.ranking.signals import WEIGHTS, own_parts, through_an_entity

_PASSED_ON = 0.8
_FARTHEST = -4.0
"""Where the seeds are all alike, anything else lies hundreds of their deviations away."""


class Ranking:
    """Seeds and what was reached from them. `rank` brings `order` up to date after each hop."""

    def __init__(
        self, question: Question, matches: Sequence[Match], candidates: dict[str, Candidate], *, spreads: bool
    ) -> None:
        self.question, self.matches, self.candidates = question, matches, candidates
        self.links: list[Link] = []
        self.order: list[Ranked] = []
        self.similarity: dict[str, dict[str, float]] = defaultdict(dict)
        self.best_chunk: dict[str, str] = {}
        self._spreads = spreads
        self._scales = {channel: scale_of(matches, channel) for channel in ("vector", "keywords")}
        self._coverage = Coverage(question.terms, matches)
        self._chunk_scores: dict[str, float] = defaultdict(float)
        self._relevance: dict[str, float] = {}
        self._settled: dict[str, Ranked] = {}
        self._times = sorted({each.at for each in candidates.values()})
        self._reranked: dict[str, float] = {}
        self._crowding = min(sum(each.kind == "message" for each in candidates.values()) / SEEDS, 1.0) ** 2
        for match in matches:
            self._note_score(match)
        self.seeds = set(self.similarity)
        self._weakest = (
            min(self.similarity[uid].get("vector", 0.0) for uid in self.seeds) if self.seeds else 0.0
        )

    def note(self, match: Match) -> None:
        self._coverage.note(match)
        self._note_score(match)

    def note_reranked(self, scores: dict[str, float]) -> None:
        """In standard deviations above the mean. A low score says little: many turns make no sense alone."""
        if scores:
            usual, deviation = mean(scores.values()), pstdev(scores.values())
            self._reranked = {uid: (each - usual) / deviation for uid, each in scores.items() if each > usual}

    def relevance(self, uid: str) -> float:
        """How well its own words match."""
        return self._relevance.get(uid, 0.0)

    def start_over(self) -> None:
        """For when candidates were changed, and not only added."""
        self._settled.clear()

    def rank(self) -> None:
        relevance = {
            uid: value if (value := self._relevance.get(uid, 0.0)) > 0 else 0.0 for uid in self.candidates
        }
        self._settle(relevance)
        scored = {uid: each.copy() for uid, each in self._settled.items()}
        for uid, value in self._reranked.items():
            scored[uid].add("reranked", WEIGHTS["reranked"] * value)
        if self.links:
            self._spread_along_links(scored, relevance)
        if self._crowding == 1:
            precedence.put_restatements_in_order(scored, self.question, relevance, self.similarity)
        precedence.put_current_first(scored, self.stale_facts, self.links, self.seeds)
        precedence.put_sources_first(scored)
        self.order = sorted(
            scored.values(), key=lambda each: (-each.score, -each.candidate.at, each.candidate.id)
        )

    def stale_facts(self, candidate: Candidate) -> list[str]:
        """Its closed facts, unless the question is more about one that still holds."""
        if not candidate.facts and candidate.valid_to is None:
            return []
        closed = candidate.closed_facts(self.question.moment)
        if not closed or not candidate.facts:
            return closed
        nearest = max(
            candidate.facts, key=lambda f: (f in self.similarity, self.relevance(f), f not in closed)
        )
        return closed if nearest in closed else []

    def _note_score(self, match: Match) -> None:
        _, channel, score, chunk, _, records = match
        if channel == "graph":
            self.best_chunk.setdefault(records[0], chunk)
            return
        value = self._scales[channel](score) * WEIGHTS[channel]
        if channel == "keywords":
            value = max(value, 0.0) * self.question.keyword_trust
        self._chunk_scores[chunk] += value
        for record in records:
            known = self.similarity[record]
            if value > known.get(channel, float("-inf")):
                known[channel] = value
                self._relevance[record] = sum(known.values())
            best = self.best_chunk.setdefault(record, chunk)
            if best != chunk and self._chunk_scores[chunk] > self._chunk_scores[best]:
                self.best_chunk[record] = chunk

    def _settle(self, relevance: dict[str, float]) -> None:
        """Scores the new candidates, and again the other turns of their sessions."""
        new = [each for uid, each in self.candidates.items() if uid not in self._settled]
        sessions: dict[tuple[str, str | None], list[Ranked]] = {
            (each.owner, each.session): [] for each in new if each.in_chat and self._spreads
        }
        for uid, candidate in self.candidates.items():
            turns = sessions.get((candidate.owner, candidate.session)) if candidate.in_chat else None
            if turns is not None or uid not in self._settled:
                self._settled[uid] = self._by_own_merit(candidate, relevance)
            if turns is not None:
                turns.append(self._settled[uid])
        for turns in sessions.values():
            conversation.spread(turns, relevance, self._coverage, self.seeds)

    def _by_own_merit(self, candidate: Candidate, relevance: dict[str, float]) -> Ranked:
        uid, coverage = candidate.id, self._coverage
        parts = dict(self.similarity.get(uid, ()))
        if "vector" in parts:
            # What the vector index did not return is no nearer than the weakest that it did.
            parts["vector"] = max(parts["vector"] - self._weakest, _FARTHEST)
        if not (self._spreads and candidate.among_people):
            # It is the best match of a session of its own.
            for channel, value in self.similarity.get(uid, {}).items():
                parts[channel] += WEIGHTS["session"] * max(value, 0.0)
            if held := coverage.held[uid]:
                parts["terms"] = WEIGHTS["terms"] * coverage.share(held)
        if not candidate.in_chat and (opening := coverage.opens_with[uid]):
            parts["opens_with"] = WEIGHTS["opens_with"] * self._crowding * coverage.share(opening)
        parts |= own_parts(candidate, self.question, self._crowding)
        if older := bisect_left(self._times, candidate.at):
            parts["recency"] = WEIGHTS["recency"] * older / len(self._times)
        if candidate.facts and (value := max(relevance.get(fact, 0.0) for fact in candidate.facts)):
            parts["fact"] = WEIGHTS["fact"] * value
        return Ranked(candidate, parts, sum(parts.values()))

    def _spread_along_links(self, scored: dict[str, Ranked], relevance: dict[str, float]) -> None:
        merit = {uid: max(each.score, 0.0) for uid, each in scored.items()}
        best = max(merit.values(), default=0.0) or 1.0
        ways_out = Counter(link.origin for link in self.links)
        passed_on: dict[str, float] = {}
        held = self._coverage.held
        for link in self.links:
            if link.how == "replaced" or link.origin not in scored or link.target not in scored:
                continue
            origin, target = scored[link.origin], scored[link.target]
            own_merit = relevance[link.target] if link.target in self.seeds else None
            if link.entity is None:
                if target.lift("fact", 0.0, own_merit):
                    target.via = link
                continue
            share = max(merit[link.origin] / best, passed_on.get(link.origin, 0.0))
            rest = self._coverage.share(held[link.target] & ~held[link.origin])
            lift = through_an_entity(
                link.entity, target.candidate, self.question, share, rest, ways_out[link.origin]
            )
            # What was found only through a record does not overtake it.
            room = origin.score - AHEAD - (target.score - target.parts.get("entity", 0.0))
            if target.lift("entity", min(lift, room), own_merit):
                target.via = link
                passed_on[link.target] = max(passed_on.get(link.target, 0.0), share * _PASSED_ON)
