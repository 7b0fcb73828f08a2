"""Spreading from the best candidates along the graph."""

from collections.abc import Callable
from typing import Any

from graphmem.graph.database import Tx
from graphmem.language.embedding import Vector
from graphmem.model.candidates import Candidate, Link, Match
from graphmem.model.ranking import Ranking
from graphmem.recall.scope import Scope
from graphmem.recall.seeds import as_candidate

_TURNS = 20
_NAMING = 3
_FACTS = 10
_FAN_OUT = 20
_ENTITIES_EACH = 12


def spread(
    tx: Tx, scope: Scope, ranking: Ranking, vector: Vector, hops: int, admits: Callable[[Candidate], bool]
) -> None:
    """Each hop follows the entities of the best few not yet followed. The first also takes the short links.

    Those are neighbouring turns, a fact's message and what replaced a closed fact. The last is followed
    even with no hops, since an outdated value must not pass for the answer.
    """
    followed: set[str] = set()
    for hop in range(max(hops, 1)):
        best = [each.candidate for each in ranking.ranked()]
        fresh = [each.id for each in best if each.id not in followed and not _repeats_a_source(each, ranking)]
        starts: dict[str, list[Any]] = {
            "naming": fresh[:_NAMING] if hops else [],
            "turns": [],
            "sources": [],
            "closed": [],
        }
        if hop == 0:
            starts["closed"] = list({fact for each in best for fact in ranking.stale_facts(each)})
            starts |= _short_links(best, ranking) if hops else {}
        if not any(starts.values()):
            return
        followed.update(starts["naming"])
        [(links, reached)] = tx.run(
            "recall.spread",
            ["known_at"] if scope.known_at else [],
            **starts,
            known=list(ranking.candidates),
            vector=vector,
            ageing=scope.everything_ages,
            as_of=ranking.question.moment,
            messages="message" in scope.kinds,
            fan_out=_FAN_OUT,
            entities=_ENTITIES_EACH,
        )
        for node, nearest in reached:
            if admits(candidate := as_candidate(node, scope)):
                ranking.candidates[candidate.id] = candidate
                if nearest:
                    ranking.note(Match(candidate.kind, "vector", nearest[1], nearest[0], [candidate.id]))
        ranking.links += map(Link._make, links)


def _short_links(best: list[Candidate], ranking: Ranking) -> dict[str, list[Any]]:
    facts = sorted((each for each in best if each.sources), key=lambda each: -ranking.relevance(each.id))
    return {
        "turns": [each.id for each in best if each.among_people][:_TURNS],
        "sources": [[each.id, next(iter(each.sources))] for each in facts[:_FACTS]],
    }


def _repeats_a_source(candidate: Candidate, ranking: Ranking) -> bool:
    return any(source in ranking.candidates for source in candidate.sources)
