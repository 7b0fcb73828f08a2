"""Scoring candidates."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import mean, pstdev

from graphmem.recall.ranking import conversation, precedence
from graphmem.recall.ranking.candidates import AHEAD, Candidate, Link, Match, Question, Ranked
from graphmem.recall.ranking.coverage import Coverage
from graphmem.recall.ranking.fusion import SEEDS, scale_of
from graphmem.recall.ranking.signals import own_features, through_an_entity
from graphmem.recall.ranking.topics import Topics
from graphmem.recall.ranking.weights import FITTED, Weights

_PASSED_ON = 0.8
_FARTHEST = -4.0
"""Where the seeds are all alike, anything else lies hundreds of their deviations away."""
_BY_CHANCE, _NO_CHANCE = 0.2, 0.5
"""Shares of a question's terms."""
_HOLDS_ALL = 100


class Ranking:
    """Seeds and what was reached from them. `rank` brings `order` up to date after each hop."""

    def __init__(
        self, question: Question, matches: Sequence[Match], candidates: dict[str, Candidate], *, spreads: bool
    ) -> None:
        self.question, self.matches, self.candidates = question, matches, candidates
        self.links: list[Link] = []
        self.revisions: list[Link] = []
        self.order: list[Ranked] = []
        self.best_chunk: dict[str, str] = {}
        self.closeness: dict[str, float] = {}
        self.coverage = Coverage(question.terms, matches)
        self.seeds = {record for match in matches if match.channel != "graph" for record in match.records}
        self._spreads = spreads
        self._scales = {channel: scale_of(matches, channel) for channel in ("vector", "keywords")}
        self._noted = list(matches)
        self._times = sorted({each.at for each in candidates.values()})
        self._reranked: dict[str, float] = {}
        self.crowding = min(sum(each.kind == "message" for each in candidates.values()) / SEEDS, 1.0) ** 2
        self.weigh(FITTED)

    def weigh(self, weights: Weights) -> None:
        """Starts again from the matches. Fitting tries other weights this way."""
        self.weights, self._weights = weights, weights.ranking
        self.similarity: dict[str, dict[str, float]] = defaultdict(dict)
        self._chunk_scores: dict[str, float] = defaultdict(float)
        self._match: dict[str, float] = {}
        self._settled: dict[str, Ranked] = {}
        for match in self._noted:
            self._note_score(match)
        nearness = [
            known["vector"]
            for uid, known in self.similarity.items()
            if uid in self.seeds and "vector" in known
        ]
        self._weakest = min([0.0, *nearness])
        self.topics = Topics(self.question, self.matches, self.candidates, self.coverage, weights)

    def note(self, match: Match) -> None:
        self.coverage.note(match)
        self._noted.append(match)
        self._note_score(match)

    def note_reranked(self, scores: dict[str, float]) -> None:
        """In standard deviations above the mean. A low score says little: many turns make no sense alone."""
        if scores:
            usual, deviation = mean(scores.values()), pstdev(scores.values())
            self._reranked = {uid: (each - usual) / deviation for uid, each in scores.items() if each > usual}

    def match(self, uid: str) -> float:
        """How well its own words match."""
        return self._match.get(uid, 0.0)

    def start_over(self) -> None:
        """For when candidates were changed, and not only added."""
        self._settled.clear()

    def rank(self) -> None:
        match = {uid: value if (value := self._match.get(uid, 0.0)) > 0 else 0.0 for uid in self.candidates}
        self._settle(match)
        scored = {uid: each.copy() for uid, each in self._settled.items()}
        for uid, value in self._reranked.items():
            if uid in scored:
                scored[uid].add("reranked", self._weights["reranked"] * value)
        if self.links:
            self._spread_along_links(scored, match)
        if self.crowding == 1:
            precedence.put_restatements_in_order(scored, self.question, match, self.similarity)
        precedence.put_current_first(scored, self.stale_facts, self.links, self.seeds)
        self.revisions = precedence.put_changes_first(scored, self.question, self.coverage)
        precedence.put_solutions_after_problems(scored, self.links)
        precedence.put_sources_first(scored)
        self.order = precedence.put_repeats_last(
            sorted(scored.values(), key=lambda each: (-each.score, -each.candidate.at, each.candidate.id))
        )

    def stale_facts(self, candidate: Candidate) -> list[str]:
        """Its closed facts, unless the question is more about one that still holds."""
        if not (candidate.facts or candidate.overtaken) and candidate.valid_to is None:
            return []
        closed = [*candidate.closed_facts(self.question.moment), *candidate.overtaken]
        if not closed or not candidate.facts:
            return closed
        nearest = max(candidate.facts, key=lambda f: (f in self.similarity, self.match(f), f not in closed))
        return closed if nearest in closed else []

    def _note_score(self, match: Match) -> None:
        _, channel, score, chunk, _, records, closeness = match
        if channel in ("graph", "topic"):
            self.best_chunk.setdefault(records[0], chunk)
            return
        value = self._scales[channel](score)
        share = 0.0
        if channel == "keywords":
            share = len({*self.question.terms}.intersection(match.terms.split())) / (
                len(self.question.terms) or 1
            )
            value = max(value, 0.0) * self._weights["keywords"]
            # For these scripts, small embedders are weak and bigrams are strong, but a few match by chance.
            beyond_chance = min(max((share - _BY_CHANCE) / (_NO_CHANCE - _BY_CHANCE), 0.0), 1.0)
            value *= 1 + self._weights["bigrams"] * self.question.in_bigrams * beyond_chance
        # The part that holds every word is the one to show, even if it has no vector.
        self._chunk_scores[chunk] += value + _HOLDS_ALL * (share == 1)
        for record in records:
            known = self.similarity[record]
            if value > known.get(channel, float("-inf")):
                known[channel] = value
                self._match[record] = sum(known.values())
                if closeness is not None:
                    self.closeness[record] = closeness
            best = self.best_chunk.setdefault(record, chunk)
            if best != chunk and self._chunk_scores[chunk] > self._chunk_scores[best]:
                self.best_chunk[record] = chunk

    def _settle(self, match: dict[str, float]) -> None:
        """Scores the new candidates, and again the other turns of their sessions."""
        ranked = {uid: each for uid, each in self.candidates.items() if not each.spoken_for}
        new = [each for uid, each in ranked.items() if uid not in self._settled]
        sessions: dict[tuple[str, str | None], list[Ranked]] = {
            (each.owner, each.session): [] for each in new if each.in_chat and self._spreads
        }
        for uid, candidate in ranked.items():
            turns = sessions.get((candidate.owner, candidate.session)) if candidate.in_chat else None
            if turns is not None or uid not in self._settled:
                self._settled[uid] = self._by_own_merit(candidate, match)
            if turns is not None:
                turns.append(self._settled[uid])
        for turns in sessions.values():
            conversation.spread(turns, match, self.coverage, self.seeds, self._weights)

    def _by_own_merit(self, candidate: Candidate, match: dict[str, float]) -> Ranked:
        uid, coverage = candidate.id, self.coverage
        parts = dict(self.similarity.get(uid, ())) | precedence.by_policy(candidate)
        if "vector" in parts:
            # What the vector index did not return is no nearer than the weakest that it did.
            parts["vector"] = max(parts["vector"] - self._weakest, _FARTHEST)
        if older := bisect_left(self._times, candidate.at):
            parts["recency"] = precedence.RECENCY * older / len(self._times)
        features = own_features(candidate, self.question, self.crowding)
        features |= self.topics.features(uid)
        if not (self._spreads and candidate.in_chat):
            # It is the best match of a session of its own, and the first to bring up its terms.
            held = coverage.share(coverage.held[uid])
            features |= {"session_match": match[uid], "brings_up": held, "terms": held}
        if not candidate.in_chat:
            features["opens_with"] = self.crowding * coverage.share(coverage.opens_with[uid])
        if candidate.facts:
            features["fact"] = max(match.get(fact, 0.0) for fact in candidate.facts)
        parts |= {name: self._weights[name] * value for name, value in features.items() if value}
        return Ranked(candidate, parts, sum(parts.values()))

    def _spread_along_links(self, scored: dict[str, Ranked], match: dict[str, float]) -> None:
        merit = {uid: max(each.score, 0.0) for uid, each in scored.items()}
        best = max(merit.values(), default=0.0) or 1.0
        ways_out = Counter(link.origin for link in self.links)
        passed_on: dict[str, float] = {}
        held = self.coverage.held
        for link in self.links:
            if link.how in ("replaced", "solution") or link.origin not in scored or link.target not in scored:
                continue
            origin, target = scored[link.origin], scored[link.target]
            own_merit = match[link.target] if link.target in self.seeds else None
            if link.entity is None:
                if target.lift("fact", 0.0, own_merit):
                    target.via = link
                continue
            share = max(merit[link.origin] / best, passed_on.get(link.origin, 0.0))
            rest = self.coverage.share(held[link.target] & ~held[link.origin])
            lift = through_an_entity(
                link.entity,
                target.candidate,
                self.question,
                share,
                rest,
                ways_out[link.origin],
                self._weights,
            )
            # What was found only through a record does not overtake it.
            room = origin.score - AHEAD - (target.score - target.parts.get("entity", 0.0))
            if target.lift("entity", min(lift, room), own_merit):
                target.via = link
                passed_on[link.target] = max(passed_on.get(link.target, 0.0), share * _PASSED_ON)
