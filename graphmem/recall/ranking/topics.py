"""What is found by topic. It competes only within its lane, however many turns there are."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from graphmem.recall.ranking import relevance
from graphmem.recall.ranking.candidates import Candidate, Match, Question
from graphmem.recall.ranking.coverage import Coverage
from graphmem.recall.ranking.weights import Weights


class OnTopic(NamedTuple):
    candidate: Candidate
    chunk: str
    features: relevance.Features
    relevance: float


class Topics:
    def __init__(
        self,
        question: Question,
        matches: Sequence[Match],
        candidates: Mapping[str, Candidate],
        coverage: Coverage,
        weights: Weights,
    ) -> None:
        self.lanes: dict[str, list[OnTopic]] = defaultdict(list)
        """Those that still hold, each wording once, the likeliest first."""
        self.best: dict[str, OnTopic] = {}
        """For each of them, and for each of their messages."""
        best = max((m.closeness or 0.0 for m in matches if m.channel == "vector"), default=0.0)
        wordings = set()
        for match in sorted((m for m in matches if m.channel == "topic"), key=lambda m: -m.score):
            candidate = candidates.get(match.records[0])
            if not candidate or candidate.wording in wordings or candidate.closed_facts(question.moment):
                continue
            wordings.add(candidate.wording)
            lane = self.lanes[match.kind]
            own = relevance.Evidence(match.closeness, coverage.share_of_all(candidate.id))
            nearest = lane[0].features["closeness"] if lane else match.closeness or 0.0
            features = relevance.of_topic(question, candidate, own, len(lane), nearest, best)
            likelihood = relevance.probability(
                weights.relevance[relevance.model_name(match.kind, question)], features
            )
            if question.is_in_bigrams and match.kind != "instruction":
                # The subject nearly decides there, but a general question depends on no one's tastes.
                likelihood *= 1 - question.intent["general"] ** 8
            lane.append(OnTopic(candidate, match.chunk, features, likelihood))
        for lane in self.lanes.values():
            lane.sort(key=lambda each: -each.relevance)
        self._places = {each.chunk: n for lane in self.lanes.values() for n, each in enumerate(lane, 1)}
        for each in sorted((e for lane in self.lanes.values() for e in lane), key=lambda e: e.relevance):
            self.best |= dict.fromkeys([each.candidate.id, *each.candidate.sources], each)

    def features(self, uid: str) -> relevance.Features:
        """For its score. A request for advice depends on what is merely on its subject.

        They fall with its place, or a subject that the user often talks about would crowd out all else.
        """
        if uid not in self.best:
            return {}
        own, place = self.best[uid].features, self._places[self.best[uid].chunk]
        near = max(own["closeness"], 0.0)
        return {"topic": near**2 / place, "subject": own["advice"] * own["subject"] / place}
