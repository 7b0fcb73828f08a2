"""Choosing the hits among the ranked candidates."""

import math
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from graphmem.recall.ranking import relevance
from graphmem.recall.ranking.candidates import Ranked
from graphmem.recall.ranking.ranking import Ranking

_DEPTH = 2
"""Relevance falls with the score, so a hit is among so many times `k` of the best."""
_EVERY_TERM = 0.99
_KEYWORDS_ALONE = 0.7
"""How far shared words are trusted against an unknown embedder, which may be a weak one."""


class Chosen(NamedTuple):
    ranked: Ranked
    relevance: float
    chunk: str | None
    """The part of it that matched."""


def choose(ranking: Ranking, k: int, floor: float, reserved: Mapping[str, int]) -> list[Chosen]:
    """The best `k` that reach the floor, then as many more of each topic lane as are `reserved`."""
    chosen = list(
        islice((each for each in islice(_judged(ranking), _DEPTH * k) if each.relevance >= floor), k)
    )
    taken = {each.ranked.candidate.id for each in chosen}
    for lane, most in reserved.items():
        for each in ranking.topics.lanes[lane][:most]:
            if each.relevance >= floor and each.candidate.id not in taken:
                features = ranking.topics.features(each.candidate.id)
                parts = {name: ranking.weights.ranking[name] * value for name, value in features.items()}
                chosen.append(
                    Chosen(Ranked(each.candidate, parts, sum(parts.values())), each.relevance, each.chunk)
                )
    return chosen


class Judge:
    """Relevance is how likely it is that memory holds anything on the question, times that this is of it."""

    def __init__(self, ranking: Ranking) -> None:
        self._ranking = ranking
        self._farthest = min(
            (ranking.closeness[uid] for uid in ranking.seeds & ranking.closeness.keys()), default=None
        )
        found = [self._evidence(each) for each in ranking.order if each.candidate.id in ranking.seeds]
        self._strongest = max((each.strength for each in found), default=0.0)
        topic = max((each.features["closeness"] for each in ranking.topics.best.values()), default=None)
        self.of_question = relevance.of_question(ranking.question, found, topic)
        self._is_known = self._probability(*self.of_question)
        if not ranking.question.fitted_encoder:
            by_keywords = relevance.of_question(
                ranking.question, [each._replace(closeness=None) for each in found]
            )
            self._is_known = max(self._is_known, _KEYWORDS_ALONE * self._probability(*by_keywords))

    def features(self, each: Ranked, place: int) -> tuple[str, relevance.Features]:
        ranking = self._ranking
        rivals = relevance.Rivals(
            place, len(ranking.order), ranking.order[0].score, self._strongest, ranking.crowding
        )
        on_topic = ranking.topics.best.get(each.candidate.id)
        topic = on_topic.features["closeness"] if on_topic else 0.0
        return relevance.of_memory(ranking.question, each, self._evidence(each), rivals, topic)

    def __call__(self, each: Ranked, place: int) -> float:
        is_known = self._is_known
        if each.candidate.queued:
            # It has no vector yet, so the nearest vector says nothing of it.
            is_known = self._probability(
                *relevance.of_question(self._ranking.question, [self._evidence(each)])
            )
        if self._ranking.coverage.share_of_all(each.candidate.id) > _EVERY_TERM:
            is_known = max(is_known, relevance.of_a_full_match(self._ranking.question))
        # A doubtful question gets a few hits, and only a sure one gets many.
        return math.pow(is_known, 1 + math.log(1 + place)) * self._probability(*self.features(each, place))

    def _evidence(self, each: Ranked) -> relevance.Evidence:
        uid, ranking = each.candidate.id, self._ranking
        closeness = None if each.candidate.queued else ranking.closeness.get(uid, self._farthest)
        return relevance.Evidence(
            closeness,
            ranking.coverage.share_of_all(uid),
            each.candidate.role == "assistant",
            each.candidate.in_chat,
            each.candidate.tells or each.candidate.kind in ("fact", "statement"),
        )

    def _probability(self, model: str, features: relevance.Features) -> float:
        return relevance.probability(self._ranking.weights.relevance[model], features)


def _judged(ranking: Ranking) -> Iterator[Chosen]:
    judge = Judge(ranking)
    by_id = {each.candidate.id: (each, place) for place, each in enumerate(ranking.order)}
    needed = [link for link in ranking.links if link.how in ("replaced", "solution") and link.origin in by_id]
    needed += ranking.revisions
    for place, each in enumerate(ranking.order):
        uid = each.candidate.id
        if "repeat" in each.parts:
            yield Chosen(each, 0.0, ranking.best_chunk.get(uid))
            continue
        # What replaced or solved something is needed whenever that is.
        own = max(
            [judge(each, place), *(judge(*by_id[link.origin]) for link in needed if link.target == uid)]
        )
        if (on_topic := ranking.topics.best.get(uid)) and on_topic.relevance > own:
            yield Chosen(each, on_topic.relevance, on_topic.chunk)
        else:
            yield Chosen(each, own, ranking.best_chunk.get(uid))
