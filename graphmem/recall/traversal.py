"""Spreading from the best candidates through entities and facts."""

from typing import Any

from graphmem.graph.database import Tx
from graphmem.language.embedding import Vector
from graphmem.model.candidates import Link, Match
from graphmem.model.ranking import Ranking
from graphmem.model.scores import Ranked
from graphmem.recall.loading import Loader
from graphmem.recall.seeds import Seeds

_NAMING = 5
_FURTHER = 2
_FACTS = 5
_FAN_OUT = 20
_ENTITIES_EACH = 12
_NO_STARTS: dict[str, list[Any]] = {name: [] for name in ("naming", "sources", "closed")}


def spread(
    tx: Tx, seeds: Seeds, ranking: Ranking, loader: Loader, vector: Vector | None, hops: int
) -> list[Ranked]:
    """Returns the ranking after it. A later hop goes on only from what an entity has led to.

    Each hop also loads the records that are ahead, which spares a round trip if they stay there.
    """
    scope, ranked = seeds.scope, ranking.ranked()
    followed: set[str] = set()
    for hop in range(max(hops, 1)):
        starts = _further_starts(ranked, followed) if hop else _first_starts(ranked, ranking, hops)
        if not any(starts.values()):
            break
        followed.update(starts.get("naming", ()))
        options = {"known_at": scope.known_at, "vector_type": seeds.sends_vector_type}
        [(links, reached, records)] = tx.run(
            "recall.spread",
            [name for name, wanted in options.items() if wanted],
            **_NO_STARTS | starts,
            **loader.missing(ranked),
            known=list(ranking.candidates),
            vector=vector and seeds.sent(vector),
            ageing=scope.everything_ages,
            as_of=ranking.question.moment,
            with_messages="message" in scope.kinds,
            fan_out=_FAN_OUT,
            entities=_ENTITIES_EACH,
        )
        loader.keep(*records)
        for row, chunks in reached:
            if candidate := seeds.add(row):
                for score, chunk, terms in chunks:
                    channel = "graph" if score is None else "vector"
                    ranking.note(Match(candidate.kind, channel, score or 0.0, chunk, terms, [candidate.id]))
        if links:
            ranking.links += map(Link._make, links)
            ranked = ranking.ranked()
    return ranked


def _first_starts(ranked: list[Ranked], ranking: Ranking, hops: int) -> dict[str, list[Any]]:
    """What replaced a closed fact is followed even with no hops: no old value may pass for the answer."""
    best = [each.candidate for each in ranked]
    closed = list({fact for each in best for fact in ranking.stale_facts(each)})
    if not hops:
        return {"closed": closed}
    unsourced = [each for each in best if ranking.candidates.keys().isdisjoint(each.sources)]
    facts = sorted((each for each in unsourced if each.sources), key=lambda each: -ranking.relevance(each.id))
    return {
        "closed": closed,
        "naming": [each.id for each in unsourced[:_NAMING]],
        "sources": [[each.id, next(iter(each.sources))] for each in facts[:_FACTS]],
    }


def _further_starts(ranked: list[Ranked], followed: set[str]) -> dict[str, list[Any]]:
    led_to = [each.candidate.id for each in ranked[:_NAMING] if each.via and each.via.how == "entity"]
    return {"naming": [uid for uid in led_to if uid not in followed][:_FURTHER]}
