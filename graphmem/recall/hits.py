"""From ranked candidates to hits, with their records, sources and paths."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from graphmem.graph.database import Tx
from graphmem.graph.values import fields
from graphmem.language.chunking import CHUNK_BYTES
from graphmem.model.facts import Fact
from graphmem.model.messages import Message, Source
from graphmem.model.ranking import Ranked, Ranking
from graphmem.model.results import Hit, Hits, Step
from graphmem.model.times import DISTANT_FUTURE
from graphmem.recall.scope import Scope
from graphmem.store import messages, records

_HOP_NAMES = {"turn": "NEXT", "source": "STATED_IN", "replaced": "PREVIOUS"}


def hits_of(
    tx: Tx, scope: Scope, ranking: Ranking, ranked: Sequence[Ranked], k: int, known_facts: Mapping[str, Fact]
) -> Hits:
    """`known_facts` are those rebuilt for `known_at`, which the graph may no longer hold."""
    best = ranked[:k]
    closed = {each.candidate.id: each.candidate.closed_facts(ranking.question.moment) for each in best}
    passages = {
        each.candidate.id: ranking.best_chunk[each.candidate.id]
        for each in best
        if each.candidate.id in ranking.best_chunk and each.candidate.kind != "fact"
        if each.candidate.kind != "message" or not 0 < each.candidate.length <= CHUNK_BYTES // 4
    }
    wanted_texts = [*passages.values(), *(fact for facts in closed.values() for fact in facts)]
    found, texts = _load(tx, scope, best, wanted_texts)
    found |= known_facts
    texts |= {uid: fact.text for uid, fact in known_facts.items()}
    by_id = {each.candidate.id: each for each in ranked}
    hits = Hits()
    # A record that was forgotten a moment ago is no longer there to load.
    for each in (each for each in best if each.candidate.id in found):
        uid, record = each.candidate.id, found[each.candidate.id]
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
                outdated=bool(closed[uid])
                or (getattr(record, "superseded_at", None) or DISTANT_FUTURE) <= scope.moment,
                no_longer_true=tuple(texts[fact] for fact in closed[uid] if is_message and fact in texts),
                metadata=getattr(record, "metadata", {}),
                record=record,
                sources=own_source or getattr(record, "sources", ()),
                path=_path(each, by_id, ranking),
                explanation=each.parts,
                passage=texts.get(passages.get(uid, ""), record.text),
            )
        )
    return hits


def _load(
    tx: Tx, scope: Scope, best: Sequence[Ranked], texts: list[str]
) -> tuple[dict[str, Any], dict[str, str]]:
    """Messages and facts, which most hits are, come in one round trip."""
    common: dict[str, list[str]] = {"message": [], "fact": []}
    others: dict[tuple[str, str], list[str]] = defaultdict(list)
    for found in (each.candidate for each in best):
        (common[found.kind] if found.kind in common else others[found.owner, found.kind]).append(found.id)
    [(turns, facts, found_texts)] = tx.run(
        "recall.hits", messages=common["message"], facts=common["fact"], texts=texts
    )
    loaded: list[Any] = [messages.as_message(fields(node)) for node in turns]
    loaded += [Fact(**fields(node)) for node in facts]
    for (owner, kind), ids in others.items():
        loaded += records.LOADERS[kind](tx, scope.owners[owner], ids)
    return {record.id: record for record in loaded}, dict(found_texts)


def _path(hit: Ranked, by_id: Mapping[str, Ranked], ranking: Ranking) -> tuple[Step, ...]:
    steps: list[Step] = []
    seen = {hit.candidate.id}
    while (link := hit.via) and link.origin in by_id and link.origin not in seen:
        node = hit.candidate
        steps.append(Step(via=_HOP_NAMES.get(link.how) or _naming(node.kind), kind=node.kind, id=node.id))
        hit = by_id[link.origin]
        seen.add(link.origin)
        if link.how == "entity":
            steps.append(
                Step(via=_naming(hit.candidate.kind), kind="entity", id=link.detail[0], name=link.detail[1])
            )
    channels = "+".join(ranking.similarity.get(hit.candidate.id, ())) or "timeline"
    steps.append(Step(via=channels, kind=hit.candidate.kind, id=hit.candidate.id))
    return tuple(reversed(steps))


def _naming(kind: str) -> str:
    return "SUBJECT|OBJECT" if kind == "fact" else "MENTIONS"
