"""Spreading from the best candidates through entities and facts."""

from typing import Any

from graphmem.db.database import Tx
from graphmem.recall.loading import Loader
from graphmem.recall.ranking.candidates import Bridge, Link, Ranked
from graphmem.recall.ranking.ranking import Ranking
from graphmem.recall.seeds import Seeds

_NAMING = 5
_FURTHER = 2
_FACTS = 5
_PROBLEMS = 3
_FAN_OUT = 20
_ENTITIES_EACH = 12
_NO_STARTS: dict[str, list[Any]] = {name: [] for name in ("naming", "sources", "closed", "problems")}


def spread(tx: Tx, seeds: Seeds, ranking: Ranking, loader: Loader, hops: int) -> None:
    """A later hop goes on only from what an entity has led to.

    Each hop also loads the records that are ahead, which spares a round trip if they stay there.
    """
    scope, vector = seeds.scope, seeds.vector
    ranking.rank()
    followed: set[str] = set()
    for hop in range(max(hops, 1)):
        starts = _further_starts(ranking.order, followed) if hop else _first_starts(ranking, hops)
        if not any(starts.values()):
            break
        followed.update(starts.get("naming", ()))
        options = {"known_at": scope.known_at, "vector_type": seeds.sends_vector_type}
        [result] = tx.run(
            "recall.spread",
            [name for name, wanted in options.items() if wanted],
            **_NO_STARTS | starts,
            **loader.missing(loader.choose(ranking), ranking.question.moment),
            wants_reply=ranking.question.intent["answer"] > 0.5,
            known=list(ranking.candidates),
            vector=vector and seeds.sent(vector),
            ageing=scope.everything_ages,
            as_of=ranking.question.moment,
            with_messages="message" in scope.kinds,
            fan_out=_FAN_OUT,
            entities=_ENTITIES_EACH,
        )
        loader.keep(**result["records"])
        for row in result["reached"]:
            if candidate := seeds.add(row["candidate"]):
                for chunk in row["chunks"]:
                    score = chunk.pop("score")
                    found = chunk | {"kind": candidate.kind, "records": [candidate.id], "score": score or 0.0}
                    ranking.note(seeds.match("graph" if score is None else "vector", found))
        for link in result["links"]:
            ranking.links.append(Link(**link | {"entity": link["entity"] and Bridge(**link["entity"])}))
        if result["links"]:
            ranking.rank()


def _first_starts(ranking: Ranking, hops: int) -> dict[str, list[Any]]:
    """What replaced a closed fact is followed even with no hops: no old value may pass for the answer."""
    best = [each.candidate for each in ranking.order]
    closed = list({fact for each in best for fact in ranking.stale_facts(each)})
    if not hops:
        return {"closed": closed}
    unsourced = [each for each in best if ranking.candidates.keys().isdisjoint(each.sources)]
    facts = sorted(
        (each for each in unsourced if each.kind == "fact" and each.sources),
        key=lambda each: -ranking.match(each.id),
    )
    return {
        "closed": closed,
        "problems": [each.id for each in best[:_PROBLEMS] if each.in_chat and each.id in ranking.seeds],
        "naming": [each.id for each in unsourced[:_NAMING]],
        "sources": [{"fact": each.id, "message": next(iter(each.sources))} for each in facts[:_FACTS]],
    }


def _further_starts(ranked: list[Ranked], followed: set[str]) -> dict[str, list[Any]]:
    led_to = [each.candidate.id for each in ranked[:_NAMING] if each.via and each.via.how == "entity"]
    return {"naming": [uid for uid in led_to if uid not in followed][:_FURTHER]}
