"""Finding the decisions that answer a question."""

from typing import NamedTuple

import numpy as np
import regex

from graphmem.core.owners import Owner
from graphmem.kinds.decisions import store
from graphmem.kinds.decisions.records import Decision, EarlierDecision
from graphmem.recall.ranking.weights import FITTED
from graphmem.recall.scope import Method, Scope
from graphmem.recall.search import recall
from graphmem.store.backend import Backend
from graphmem.text.cues import language_of
from graphmem.text.terms import terms

_CAPITALISED = regex.compile(r"(?<=\w\W+)\w*\p{Lu}\w*")
_CANDIDATES = 15
_RIVALS = 5
_SAME_MATTER = 0.8
_KEYWORDS_KEPT = 0.15
_BY_KEYWORDS = ("keywords", "terms", "brings_up", "opens_with")
_NAMES_AN_ALTERNATIVE = 3.0
_BY_TOPIC = 8.0
_LONGEST_READ = 600


class _Match(NamedTuple):
    decision: Decision
    score: float
    relevance: float
    is_named: bool
    """The text names one of its alternatives."""


def matching(backend: Backend, scope: Scope, text: str, k: int, floor: float = 0.0) -> list[Decision]:
    found = _with_topic(backend, text, _recalled(backend, scope, text, max(k, _CANDIDATES)))
    return _best([each for each in found if each.is_named or each.relevance >= floor], k)


def _best(found: list[_Match], k: int) -> list[Decision]:
    return [each.decision for each in sorted(found, key=lambda each: -each.score)[:k]]


def _recalled(backend: Backend, scope: Scope, text: str, count: int) -> list[_Match]:
    """Among a few dozen decisions any shared word looks rare, so keywords count for less than in recall."""
    asked = set(terms(text))
    found = []
    for hit in recall(backend, scope, text, count, Method(hops=0, asks_memory=True)):
        if isinstance(hit.record, Decision):
            named = any(words and words <= asked for words in map(set, map(terms, hit.record.alternatives)))
            parts = hit.explanation
            by_keywords = sum(parts.get(part, 0.0) for part in _BY_KEYWORDS)
            # A decision is a session of its own, so its keywords count in that part too.
            by_keywords += FITTED.ranking["session_match"] * parts.get("keywords", 0.0)
            score = hit.score - (1 - _KEYWORDS_KEPT) * by_keywords + named * _NAMES_AN_ALTERNATIVE
            found.append(
                _Match(hit.record.model_copy(update={"space": hit.space}), score, hit.relevance, named)
            )
    return found


def _with_topic(backend: Backend, text: str, found: list[_Match]) -> list[_Match]:
    """People ask about a decision in other words than its own, which the topic encoder sees through best."""
    embedder = backend.topic_embedder()
    if not found or embedder is backend.embedder() or language_of(text) != "en":
        return found
    scale, asked = backend.calibration(embedder, "en"), np.array(embedder.query(text))
    wordings = [part for each in found for part in (each.decision.text, "\n".join(each.decision.lines()))]
    vectors = embedder.documents([part[:_LONGEST_READ] for part in wordings])
    closeness = np.reshape([scale.closeness(asked @ vector) for vector in vectors], (-1, 2)).clip(min=0)
    return [
        each._replace(
            score=each.score + _BY_TOPIC * both.mean(), relevance=np.mean([each.relevance, *both.clip(max=1)])
        )
        for each, both in zip(found, closeness, strict=True)
    ]


def why(backend: Backend, scope: Scope, question: str, k: int, floor: float) -> list[Decision]:
    """A superseded decision comes with the one that stands, and after it unless it is asked for by name."""
    ordered: dict[str, Decision] = {}
    for found in matching(backend, scope, question, k, floor):
        if floor and _is_on_something_else(question, found):
            continue
        current = _in_force(backend, scope, found)
        for decision in (found, current) if _names_only(question, found, current) else (current, found):
            ordered.setdefault(decision.id, decision)
    return list(ordered.values())[:k]


def _in_force(backend: Backend, scope: Scope, decision: Decision) -> Decision:
    """Also the later one on the same matter, so that the earlier is never the only one shown."""
    space = decision.space
    owner = Owner("space", space) if space else scope.owner

    def follow(uid: str) -> list[Decision]:
        return backend.read(lambda tx: store.load(tx, owner, [uid]))

    while (later := decision.superseded_by or decision.revisited_by) and (newer := follow(later)):
        if newer[0].at > scope.moment or (
            owner == scope.owner and scope.project not in (None, newer[0].project)
        ):
            break
        if not decision.superseded_by and newer[0].superseded_by == decision.id:
            break
        decision = newer[0].model_copy(update={"space": space})
    return decision


def on_the_same_matter(backend: Backend, scope: Scope, new: Decision) -> list[EarlierDecision]:
    """Those that stand, are no later, and are in its project."""
    earlier = [
        each
        for each in _best(_recalled(backend, scope, new.text, _CANDIDATES), _RIVALS)
        if not each.ended_at
        and each.at <= new.at
        and each.project == new.project
        and each.id != new.supersedes
    ]
    if not earlier:
        return []
    embedder = backend.topic_embedder()
    own, *others = np.array(embedder.documents([each.text for each in (new, *earlier)]))
    scale = backend.calibration(embedder, language_of(new.text))
    return [
        EarlierDecision(id=each.id, text=each.text, at=each.at)
        for each, vector in zip(earlier, others, strict=True)
        if scale.closeness(own @ vector) >= _SAME_MATTER * (0.5 if _are_alternatives(new, each) else 1)
    ]


def _are_alternatives(a: Decision, b: Decision) -> bool:
    """One chooses what the other turned down."""
    pairs = [(a.text, each) for each in b.alternatives] + [(b.text, each) for each in a.alternatives]
    return any(set() < set(terms(option)) <= set(terms(text)) for text, option in pairs)


def _is_on_something_else(question: str, decision: Decision) -> bool:
    """ "Why not MongoDB?" is near any decision on databases, but is answered only by one that names it."""
    names, asked = set(terms(" ".join(_CAPITALISED.findall(question)))), set(terms(question))
    held = terms(" ".join(decision.lines()))
    return bool(names) and len(asked - names) <= 1 and not any(h.startswith(tuple(names)) for h in held)


def _names_only(question: str, old: Decision, current: Decision) -> bool:
    """Whether the question names an option that only the old decision speaks of."""
    names = terms(" ".join([*_CAPITALISED.findall(question), *old.alternatives, *old.entities]))
    asked = set(names) & set(terms(question)) & set(terms(" ".join(old.lines())))
    return bool(asked - set(terms(" ".join(current.lines()))))
