"""Spreading from the best candidates along the graph."""

from collections.abc import Callable
from typing import Any

from graphmem.graph.database import Tx
from graphmem.language.embedding import Vector
from graphmem.model.candidates import Candidate, Link, Match
from graphmem.model.ranking import Ranked, Ranking
from graphmem.recall.scope import Scope
from graphmem.recall.seeds import as_candidate

_TURNS = 16
_REPLIES = 8
_NAMING = 5
_FURTHER = 2
_FACTS = 5
_FAN_OUT = 20
_ENTITIES_EACH = 12
_NO_STARTS: dict[str, list[Any]] = {name: [] for name in ("naming", "turns", "replies", "sources", "closed")}


def spread(
    tx: Tx, scope: Scope, ranking: Ranking, vector: Vector, hops: int, admits: Callable[[Candidate], bool]
) -> list[Ranked]:
    """Returns the ranking after it. A later hop goes on only from what an entity has led to."""
    ranked = ranking.ranked()
    followed: set[str] = set()
    for hop in range(max(hops, 1)):
        starts = _further_starts(ranked, followed) if hop else _first_starts(ranked, ranking, hops)
        if not any(starts.values()):
            break
        followed.update(starts.get("naming", ()))
        [(links, reached)] = tx.run(
            "recall.spread",
            ["known_at"] if scope.known_at else [],
            **_NO_STARTS | starts,
            known=list(ranking.candidates),
            vector=vector,
            ageing=scope.everything_ages,
            as_of=ranking.question.moment,
            messages="message" in scope.kinds,
            fan_out=_FAN_OUT,
            entities=_ENTITIES_EACH,
        )
        for row, chunks in reached:
            if admits(candidate := as_candidate(row, scope)):
                ranking.candidates[candidate.id] = candidate
                for score, chunk in chunks:
                    if score is not None:
                        ranking.note(Match(candidate.kind, "vector", score, chunk, [candidate.id]))
        ranking.links += map(Link._make, links)
        ranked = ranking.ranked()
    return ranked


def _first_starts(ranked: list[Ranked], ranking: Ranking, hops: int) -> dict[str, list[Any]]:
    """What replaced a closed fact is followed even with no hops: no old value may pass for the answer."""
    best = [each.candidate for each in ranked]
    closed = list({fact for each in best for fact in ranking.stale_facts(each)})
    if not hops:
        return {"closed": closed}
    nearest = sorted(best, key=lambda each: -ranking.relevance(each.id))
    return {
        "closed": closed,
        "naming": [each.id for each in best if ranking.candidates.keys().isdisjoint(each.sources)][:_NAMING],
        "turns": [each.id for each in best if each.among_people][:_TURNS],
        "replies": [each.id for each in nearest if each.role == "assistant"][:_REPLIES],
        "sources": [[each.id, next(iter(each.sources))] for each in nearest if each.sources][:_FACTS],
    }


def _further_starts(ranked: list[Ranked], followed: set[str]) -> dict[str, list[Any]]:
    led_to = [each.candidate.id for each in ranked[:_NAMING] if each.via and each.via.how == "entity"]
    return {"naming": [uid for uid in led_to if uid not in followed][:_FURTHER]}
