"""Scoring candidates. Each score is a sum of named parts, which become the hit's explanation."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import log

from graphmem.model.candidates import Candidate, Link, Match, Question
from graphmem.model.fusion import scale_of

WEIGHTS = {
    "vector": 1.0,
    "keywords": 0.5,
    "fact": 0.1,
    "turn_before": 0.3,
    "turn_after": 0.2,
    "turn_nearby": 0.15,
    "session": 0.2,
    "entity": 0.5,
    "speaker": 1.5,
    "date": 1.5,
    "length": 0.5,
    "assistant": -1.5,
    "not_speech": -2.0,
    "past_ttl": -1.5,
    "recency": 0.02,
}
_OUTDATED = -0.5
_REPEATS_ITS_SOURCE = -2.0
_PASSED_ON = 0.7
_AHEAD = 0.01
_TURN_SIGNALS = {1: "turn_before", -1: "turn_after", 2: "turn_nearby", -2: "turn_nearby"}
_TYPICAL_TURN = 130


@dataclass(slots=True)
class Ranked:
    candidate: Candidate
    parts: dict[str, float]
    score: float = 0.0
    via: Link | None = None
    """The hop that brought it in or lifted it most. None if it stands by its own words."""

    def add(self, part: str, value: float) -> None:
        self.parts[part] = self.parts.get(part, 0.0) + value
        self.score += value


@dataclass
class Ranking:
    """Seeds and what was reached from them. `ranked` can be called again after each hop."""

    question: Question
    matches: Sequence[Match]
    candidates: dict[str, Candidate]
    links: list[Link] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._scales = {channel: scale_of(self.matches, channel) for channel in ("vector", "keywords")}
        self.similarity: dict[str, dict[str, float]] = defaultdict(dict)
        self.best_chunk: dict[str, str] = {}
        self._chunk_scores: dict[str, float] = defaultdict(float)
        for match in self.matches:
            self.note(match)
        self.seeds = set(self.similarity)

    def note(self, match: Match) -> None:
        value = self._scales[match.channel](match.score)
        value = max(value, 0.0) if match.channel == "keywords" else value
        self._chunk_scores[match.chunk] += WEIGHTS[match.channel] * value
        for record in match.records:
            known = self.similarity[record]
            known[match.channel] = max(value, known.get(match.channel, value))
            best = self.best_chunk.setdefault(record, match.chunk)
            if self._chunk_scores[match.chunk] > self._chunk_scores[best]:
                self.best_chunk[record] = match.chunk

    def relevance(self, uid: str) -> float:
        """How well its own words match."""
        return sum(WEIGHTS[channel] * value for channel, value in self.similarity.get(uid, {}).items())

    def ranked(self) -> list[Ranked]:
        signals, routes = self.signals()
        scored = {}
        for uid, values in signals.items():
            parts = {name: WEIGHTS[name] * value for name, value in values.items() if value}
            scored[uid] = Ranked(self.candidates[uid], parts, sum(parts.values()), routes.get(uid))
        self._put_current_first(scored)
        _put_sources_first(scored)
        return sorted(scored.values(), key=lambda each: (-each.score, -each.candidate.at, each.candidate.id))

    def signals(self) -> tuple[dict[str, dict[str, float]], dict[str, Link]]:
        relevance = {uid: max(self.relevance(uid), 0.0) for uid in self.candidates}
        in_session: dict[str | None, float] = defaultdict(float)
        for uid, candidate in self.candidates.items():
            if candidate.among_people:
                in_session[candidate.session] = max(in_session[candidate.session], relevance[uid])
        times = {at: rank for rank, at in enumerate(sorted({each.at for each in self.candidates.values()}))}
        signals = {}
        for uid, candidate in self.candidates.items():
            signals[uid] = self.similarity.get(uid, {}) | self._own_signals(candidate)
            signals[uid]["recency"] = times[candidate.at] / len(times)
            signals[uid]["fact"] = max((relevance.get(fact, 0.0) for fact in candidate.facts), default=0.0)
            if candidate.among_people:
                signals[uid]["session"] = in_session[candidate.session]
        routes: dict[str, Link] = {}
        lifts = {uid: relevance[uid] if uid in self.seeds else -1.0 for uid in self.candidates}
        for link in self.links:
            if link.target in signals and link.origin in signals:
                # What an entity lifted passes that on, so a second hop needs no matching words either.
                lifted = signals[link.origin].get("entity", 0.0) * _PASSED_ON if link.how == "entity" else 0.0
                name, value = _carried(link, max(relevance[link.origin], lifted))
                if name:
                    signals[link.target][name] = max(signals[link.target].get(name, 0.0), value)
                if (lift := WEIGHTS.get(name, 0.0) * value) > lifts[link.target]:
                    routes[link.target], lifts[link.target] = link, lift
        return signals, routes

    def _own_signals(self, candidate: Candidate) -> dict[str, float]:
        question = self.question
        signals = {"date": float(any(start <= candidate.at < end for start, end in question.periods))}
        if candidate.role == "assistant":
            signals["assistant"] = float(not question.about_assistant)
        elif candidate.role in ("system", "tool"):
            signals["not_speech"] = 1.0
        if candidate.overdue is not None:
            signals["past_ttl"] = 1 + min(candidate.overdue, 1.0)
        if candidate.speaker:
            signals["speaker"] = float(not question.words.isdisjoint(candidate.speaker.casefold().split()))
            signals["length"] = min(log((candidate.length + 20) / _TYPICAL_TURN), 1.0)
        return signals

    def stale_facts(self, candidate: Candidate) -> list[str]:
        """Its closed facts, unless the question is more about one that still holds."""
        closed = candidate.closed_facts(self.question.moment)
        if not closed or not candidate.facts:
            return closed
        nearest = max(
            candidate.facts, key=lambda f: (f in self.similarity, self.relevance(f), f not in closed)
        )
        return closed if nearest in closed else []

    def _put_current_first(self, scored: dict[str, Ranked]) -> None:
        """What replaced a value answers the same questions, and ranks above it."""
        best: dict[str, float] = {}
        for each in scored.values():
            if stale := self.stale_facts(each.candidate):
                for fact in stale:
                    best[fact] = max(best.get(fact, each.score), each.score)
                each.add("outdated", _OUTDATED)
        for link in self.links:
            current = scored.get(link.target) if link.how == "replaced" and link.origin in best else None
            if current and current.score < best[link.origin] + _AHEAD:
                current.add("replaces", best[link.origin] + _AHEAD - current.score)
                current.via = current.via if link.target in self.seeds else link


def _carried(link: Link, relevance: float) -> tuple[str, float]:
    """The signal that a hop gives to its target."""
    if link.how == "turn":
        return _TURN_SIGNALS[link.detail], relevance
    if link.how == "entity":
        mentions = link.detail[2]
        return "entity", relevance / (1 + log(max(mentions, 2) / 2))
    return "", 0.0


def _put_sources_first(scored: dict[str, Ranked]) -> None:
    """A message says all that its fact does and more, so the fact makes room for other memories."""
    for each in scored.values():
        if sources := list(_present(each.candidate.sources, scored)):
            ceiling = max(source.score for source in sources)
            each.add("repeats_source", min(ceiling - each.score, 0.0) + _REPEATS_ITS_SOURCE)


def _present(ids: Iterable[str], scored: dict[str, Ranked]) -> Iterable[Ranked]:
    return (scored[uid] for uid in ids if uid in scored)
