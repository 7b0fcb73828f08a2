""" "What is coming up?" shares no word with its answer, so it is answered by dates."""

from graphmem.core.times import microseconds
from graphmem.db.database import Tx
from graphmem.recall.ranking.candidates import Ranked
from graphmem.recall.ranking.choice import Chosen
from graphmem.recall.scope import ALWAYS
from graphmem.recall.seeds import Seeds
from graphmem.text.dates import find_dates

_MOST = 12
_ASKS = 0.6
_BESIDE_PLANS = 0.5


def with_agenda(tx: Tx, seeds: Seeds, best: list[Chosen], k: int, floor: float) -> list[Chosen]:
    """The plans that lie ahead come first, the soonest on top. What is over is no answer."""
    question, scope = seeds.question, seeds.scope
    if (sure := question.intent["upcoming"]) < _ASKS or "statement" not in scope.kinds:
        return best
    named = [date.period for date in find_dates(question.query[:1000], scope.moment, ahead=True)]
    since = max(question.moment, min((microseconds(each.start) for each in named), default=ALWAYS[0]))
    until = max((microseconds(each.end) for each in named), default=ALWAYS[1])
    rows = tx.column(
        "recall.upcoming",
        owner=scope.owner.key,
        since=since,
        until=until,
        moment=question.moment,
        ageing=False,
        limit=min(k, _MOST),
    )
    plans = [each for each in map(seeds.add, rows) if each]
    top = best[0].ranked.score if best else 0.0
    scores = [top + len(plans) - place for place in range(len(plans))]
    ahead = [
        Chosen(Ranked(plan, {"upcoming": score}, score), sure, None)
        for plan, score in zip(plans, scores, strict=True)
    ]
    shown = {uid for plan in plans for uid in (plan.id, *plan.sources)}
    rest = [
        each
        for each in best
        if each.ranked.candidate.id not in shown and "past" not in each.ranked.candidate.when(question.moment)
    ]
    if plans:
        rest = [each._replace(relevance=each.relevance * _BESIDE_PLANS) for each in rest]
    return [*ahead, *(each for each in rest if each.relevance >= floor)][: max(k, len(best))]
