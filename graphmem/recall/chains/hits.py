"""Chains, and the records that a question names, as hits before the others."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from graphmem.core.times import day
from graphmem.db.database import Tx
from graphmem.knowledge import facts
from graphmem.knowledge.records import Fact
from graphmem.recall.chains.anchors import Anchor
from graphmem.recall.chains.search import Found, Route
from graphmem.recall.results import Hit, Hits, Step
from graphmem.recall.scope import Scope
from graphmem.registry.discovery import registered
from graphmem.registry.kind import When

_NAMED = 0.8
_BESIDE_A_CHAIN = 0.3
"""What is left of the relevance of a fact or record that only shares words with the question."""


def with_chains(tx: Tx, scope: Scope, when: When, found: Found, others: Hits, k: int, floor: float) -> Hits:
    relevance = min(0.55 + 0.25 * found.fit, 0.98)
    # One much-linked name gives any number of chains, which must not push out a likelier answer.
    likelier = sum(
        hit.relevance > relevance and hit.kind not in ("fact", "entity") for hit in others[: k // 3]
    )
    routes = [each for each in found.routes if len(each[1]) > 1 or not each[1][0].searched][: k - likelier]
    first = [*_chains(tx, scope, routes, relevance)]
    is_answered = any(len(hit.chain) > 1 for hit in first)
    first += [] if is_answered else _records(tx, scope, when, found)
    if not (first := [hit for hit in first if hit.relevance >= floor][:k]):
        return others
    shown = {uid for hit in first for uid in (hit.id, *(fact.id for fact in hit.chain))}
    rest = [
        hit.model_copy(update={"relevance": hit.relevance * _BESIDE_A_CHAIN})
        if hit.kind == "entity" or (hit.kind == "fact" and is_answered)
        else hit
        for hit in others
        if hit.id not in shown
    ]
    top = max((hit.score for hit in others), default=0.0) + len(first)
    scored = [
        hit.model_copy(
            update={"score": top - n, "explanation": {"chain" if hit.kind == "fact" else "named": top - n}}
        )
        for n, hit in enumerate(first)
    ]
    return Hits(islice([*scored, *(hit for hit in rest if hit.relevance >= floor)], max(k, len(others))))


def _chains(tx: Tx, scope: Scope, routes: list[tuple[Anchor, Route]], relevance: float) -> Iterator[Hit]:
    ids: dict[str, set[str]] = defaultdict(set)
    for start, route in routes:
        ids[start.owner].update(edge.fact for edge in route)
    loaded = {
        fact.id: fact for owner, some in ids.items() for fact in facts.load(tx, scope.owners[owner], some)
    }
    ends = set()
    for start, route in routes:
        chain = tuple(loaded[edge.fact] for edge in route if edge.fact in loaded)
        if len(chain) == len(route) and (last := chain[-1]).id not in ends:
            ends.add(last.id)
            text = " → ".join(_step(fact, scope) for fact in chain) if len(chain) > 1 else last.text
            yield Hit(
                id=last.id,
                kind="fact",
                text=text,
                passage=text,
                at=max(fact.at for fact in chain),
                score=0.0,
                relevance=relevance,
                outdated=any(fact.valid_to and fact.valid_to <= scope.moment for fact in chain),
                conflict=any(fact.conflict for fact in chain),
                record=last,
                chain=chain if len(chain) > 1 else (),
                sources=tuple(dict.fromkeys(source for fact in chain for source in fact.sources)),
                path=tuple(_path(start, route, chain)),
                **scope.origin_of(start.owner, last),
            )


def _step(fact: Fact, scope: Scope) -> str:
    is_over = fact.valid_to and fact.valid_to <= scope.moment
    return fact.text + (f" (until {day(fact.valid_to)})" if fact.valid_to and is_over else "")


def _path(start: Anchor, route: Route, chain: tuple[Fact, ...]) -> Iterator[Step]:
    yield Step(via="name", kind="entity", id=start.entity.id, name=start.entity.name)
    for edge, fact in zip(route, chain, strict=True):
        yield Step(via="SUBJECT|OBJECT", kind="fact", id=fact.id)
        if edge.to and fact is not chain[-1]:
            name = fact.subject if edge.to == fact.subject_id else fact.object
            yield Step(via="SUBJECT|OBJECT", kind="entity", id=edge.to, name=name)


def _records(tx: Tx, scope: Scope, when: When, found: Found) -> list[Hit]:
    indexed = registered()["entity"].indexed
    assert indexed and indexed.load
    return [
        Hit(
            **record.model_dump(include={"id", "text", "at"}),
            kind="entity",
            passage=record.model_dump()["text"],
            score=0.0,
            relevance=_NAMED,
            record=record,
            path=(Step(via="name", kind="entity", id=record.id, name=each.entity.name),),
            **scope.origin_of(each.owner, record),
        )
        for each in found.anchors
        if each.entity.key and "entity" in scope.kinds
        if scope.project in (None, each.entity.project) or each.owner != scope.owner.key
        for record in indexed.load(tx, scope.owners[each.owner], [each.entity.id], when)
    ]
