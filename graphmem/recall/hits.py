"""From ranked candidates to hits, with their sources and paths."""

from collections.abc import Mapping, Sequence

from graphmem.core.times import DISTANT_FUTURE
from graphmem.db.database import Tx
from graphmem.messages.records import Message, Source
from graphmem.recall.loading import Loader, passage_of
from graphmem.recall.ranking.candidates import Ranked
from graphmem.recall.ranking.choice import Chosen
from graphmem.recall.ranking.ranking import Ranking
from graphmem.recall.results import Hit, Hits, Step
from graphmem.recall.scope import Scope
from graphmem.registry.discovery import registered
from graphmem.registry.kind import When

_HOP_NAMES = {"turn": "NEXT", "solution": "NEXT", "source": "STATED_IN", "replaced": "PREVIOUS"}


def render(
    tx: Tx, scope: Scope, ranking: Ranking, best: Sequence[Chosen], loader: Loader, when: When
) -> Hits:
    loader.finish(tx, best, ranking.question.moment, when)
    found, texts = loader.records, loader.texts
    by_id = {each.candidate.id: each for each in ranking.order}
    hits = Hits()
    # A record that was forgotten a moment ago is no longer there to load.
    for chosen in (each for each in best if each.ranked.candidate.id in found):
        each = chosen.ranked
        uid, record = each.candidate.id, found[each.candidate.id]
        closed = each.candidate.closed_facts(ranking.question.moment)
        indexed = registered()[each.candidate.kind].indexed
        assert indexed
        is_message = isinstance(record, Message)
        own_source = (
            (Source(id=uid, message_id=record.message_id, session=record.session),) if is_message else ()
        )
        hits.append(
            Hit(
                id=uid,
                kind=each.candidate.kind,
                text=record.text,
                at=record.at,
                score=each.score,
                relevance=chosen.relevance,
                outdated=bool(closed) or (indexed.outdated_at(record) or DISTANT_FUTURE) <= scope.moment,
                no_longer_true=tuple(texts[fact] for fact in closed if is_message and fact in texts),
                when=each.candidate.when(ranking.question.moment),
                metadata=getattr(record, "metadata", {}),
                record=record,
                sources=own_source or getattr(record, "sources", ()),
                path=_path(each, by_id, ranking),
                explanation=each.parts,
                passage=indexed.passage(record, texts.get(passage_of(chosen) or "", record.text)),
                conflict=each.candidate.conflict or getattr(record, "conflict", False),
                quotes="quotes" in each.candidate.traits,
                **scope.origin_of(each.candidate.owner, record),
            )
        )
    return hits


def _path(hit: Ranked, by_id: Mapping[str, Ranked], ranking: Ranking) -> tuple[Step, ...]:
    steps: list[Step] = []
    seen = {hit.candidate.id}
    while (link := hit.via) and link.origin in by_id and link.origin not in seen:
        node = hit.candidate
        steps.append(Step(via=_HOP_NAMES.get(link.how) or _naming(node.kind), kind=node.kind, id=node.id))
        hit = by_id[link.origin]
        seen.add(link.origin)
        if link.entity:
            steps.append(
                Step(via=_naming(hit.candidate.kind), kind="entity", id=link.entity.id, name=link.entity.name)
            )
    channels = "+".join(sorted(ranking.similarity.get(hit.candidate.id, ()), reverse=True))
    channels = channels or ("topic" if hit.candidate.id in ranking.topics.best else "timeline")
    steps.append(Step(via=channels, kind=hit.candidate.kind, id=hit.candidate.id))
    return tuple(reversed(steps))


def _naming(kind: str) -> str:
    return "SUBJECT|OBJECT" if kind == "fact" else "MENTIONS"
