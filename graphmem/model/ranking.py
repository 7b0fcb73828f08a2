"""Scoring candidates. Each score is a sum of named parts, which become the hit's explanation."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from graphmem.model.candidates import Candidate, Link, Match, Question
from graphmem.model.fusion import SEEDS, scale_of
from graphmem.model.signals import WEIGHTS, own_signals, restates, through_a_turn, through_an_entity

_OUTDATED = -0.5
_REPEATS_ITS_SOURCE = -3.0
_PASSED_ON = 0.8
_AHEAD = 0.01
_MOST_RESTATEMENTS = 4
_DAY = 86_400_000_000


@dataclass(slots=True)
class Ranked:
    candidate: Candidate
    parts: dict[str, float]
    score: float = 0.0
    via: Link | None = None
    """The hop that brought it in or lifted it most. None if it stands by its own words."""
    strongest_hop: float = float("-inf")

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
        self._relevance: dict[str, float] = {}
        self._own: dict[str, dict[str, float]] = {}
        self._reranked: dict[str, float] = {}
        self._crowding = (
            min(sum(each.kind == "message" for each in self.candidates.values()) / SEEDS, 1.0) ** 2
        )
        for match in self.matches:
            self.note(match)
        self.seeds = set(self.similarity)

    def note(self, match: Match) -> None:
        value = self._scales[match.channel](match.score)
        value = max(value, 0.0) * self.question.keyword_trust if match.channel == "keywords" else value
        self._chunk_scores[match.chunk] += WEIGHTS[match.channel] * value
        for record in match.records:
            known = self.similarity[record]
            known[match.channel] = max(value, known.get(match.channel, value))
            self._relevance[record] = sum(WEIGHTS[channel] * value for channel, value in known.items())
            best = self.best_chunk.setdefault(record, match.chunk)
            if self._chunk_scores[match.chunk] > self._chunk_scores[best]:
                self.best_chunk[record] = match.chunk

    def note_reranked(self, scores: dict[str, float]) -> None:
        """What the cross-encoder did not read counts as its worst."""
        worst = min(scores.values(), default=0.0)
        self._reranked = {uid: score - worst for uid, score in scores.items()}

    def relevance(self, uid: str) -> float:
        """How well its own words match."""
        return self._relevance.get(uid, 0.0)

    def ranked(self) -> list[Ranked]:
        relevance = {uid: max(self.relevance(uid), 0.0) for uid in self.candidates}
        scored = self._by_own_merit(relevance)
        self._spread_between_turns(scored, relevance)
        self._spread_through_entities(scored, relevance)
        self._put_restatements_in_order(scored)
        self._put_current_first(scored)
        _put_sources_first(scored)
        return sorted(scored.values(), key=lambda each: (-each.score, -each.candidate.at, each.candidate.id))

    def _by_own_merit(self, relevance: dict[str, float]) -> dict[str, Ranked]:
        in_session: dict[str | None, float] = defaultdict(float)
        for uid, candidate in self.candidates.items():
            if candidate.among_people and relevance[uid] > in_session[candidate.session]:
                in_session[candidate.session] = relevance[uid]
        times = {at: rank for rank, at in enumerate(sorted({each.at for each in self.candidates.values()}))}
        scored = {}
        for uid, candidate in self.candidates.items():
            if uid not in self._own:
                self._own[uid] = own_signals(candidate, self.question, self._crowding)
            signals = self.similarity.get(uid, {}) | self._own[uid]
            signals["recency"] = times[candidate.at] / len(times)
            signals["reranked"] = self._reranked.get(uid, 0.0)
            if candidate.facts:
                signals["fact"] = max(relevance.get(fact, 0.0) for fact in candidate.facts)
            if candidate.among_people:
                signals["session"] = in_session[candidate.session]
            parts = {name: WEIGHTS[name] * value for name, value in signals.items() if value}
            scored[uid] = Ranked(candidate, parts, sum(parts.values()))
        return scored

    def _spread_between_turns(self, scored: dict[str, Ranked], relevance: dict[str, float]) -> None:
        for link in self._links_between(scored, "turn", "source"):
            if link.how == "source":
                self._lift(scored[link.target], "fact", 0.0, link)
            else:
                name = through_a_turn(link, self.candidates[link.origin])
                self._lift(scored[link.target], name, WEIGHTS[name] * relevance[link.origin], link)

    def _spread_through_entities(self, scored: dict[str, Ranked], relevance: dict[str, float]) -> None:
        best = max(relevance.values(), default=0.0) or 1.0
        shares = {uid: value / best for uid, value in relevance.items()}
        for link in self._links_between(scored, "entity"):
            origin, target = scored[link.origin], scored[link.target]
            lift = WEIGHTS["entity"] * through_an_entity(
                link, target.candidate, self.question, shares[link.origin]
            )
            # What was found only through a record does not overtake it.
            room = origin.score - _AHEAD - (target.score - target.parts.get("entity", 0.0))
            self._lift(target, "entity", min(lift, room), link)
            if target.via is link:
                shares[link.target] = max(shares[link.target], shares[link.origin] * _PASSED_ON)

    def _links_between(self, scored: dict[str, Ranked], *hows: str) -> Iterable[Link]:
        return (
            link
            for link in self.links
            if link.how in hows and link.origin in scored and link.target in scored
        )

    def _lift(self, target: Ranked, part: str, value: float, link: Link) -> None:
        """Of several hops of one sort, the strongest counts."""
        if value > target.parts.get(part, 0.0):
            target.add(part, value - target.parts.get(part, 0.0))
        uid = target.candidate.id
        if value > target.strongest_hop and (uid not in self.seeds or value > self.relevance(uid)):
            target.via, target.strongest_hop = link, value

    def stale_facts(self, candidate: Candidate) -> list[str]:
        """Its closed facts, unless the question is more about one that still holds."""
        closed = candidate.closed_facts(self.question.moment)
        if not closed or not candidate.facts:
            return closed
        nearest = max(
            candidate.facts, key=lambda f: (f in self.similarity, self.relevance(f), f not in closed)
        )
        return closed if nearest in closed else []

    def _put_restatements_in_order(self, scored: dict[str, Ranked]) -> None:
        """A change that gave no fact shows as a few turns, days apart, that stand out by meaning and words.

        The last of them is likeliest to be true, and the first to be what "before" asks for.
        """
        turns = [
            each for each in scored.values() if each.candidate.role == "user" and not each.candidate.overdue
        ]
        if self._crowding < 1 or not turns:
            return
        best = max(turns, key=lambda each: self.relevance(each.candidate.id))
        group = [each for each in turns if restates(each.candidate, each.parts, best.candidate, best.parts)]
        if len(group) > _MOST_RESTATEMENTS:
            return
        earliest_first = self.question.asks_for_earlier
        group.sort(key=lambda each: each.candidate.at, reverse=earliest_first)
        for place, each in enumerate(group):
            outdone = [
                other.score for other in group[:place] if abs(other.candidate.at - each.candidate.at) >= _DAY
            ]
            if outdone and each.score <= max(outdone):
                each.add("earlier" if earliest_first else "later", max(outdone) + _AHEAD - each.score)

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


def _put_sources_first(scored: dict[str, Ranked]) -> None:
    """A message says all that its fact does and more, so the fact makes room for other memories."""
    for each in scored.values():
        if sources := list(_present(each.candidate.sources, scored)):
            ceiling = max(source.score for source in sources)
            each.add("repeats_source", min(ceiling - each.score, 0.0) + _REPEATS_ITS_SOURCE)


def _present(ids: Iterable[str], scored: dict[str, Ranked]) -> Iterable[Ranked]:
    return (scored[uid] for uid in ids if uid in scored)
