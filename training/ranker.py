"""Fits the ranking weights and the relevance models on the example memories, and writes weights.json."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from benchmarks.harness import parser, temporary_store
from graphmem import GraphMemory
from graphmem.api.facade import backend_of
from graphmem.core.owners import Owner
from graphmem.recall.ranking import ranking as ranking_module
from graphmem.recall.ranking.choice import Judge
from graphmem.recall.ranking.ranking import Ranking
from graphmem.recall.ranking.relevance import model_name
from graphmem.recall.ranking.weights import FILE, FITTED, Weights
from graphmem.recall.scope import RELEVANT, Method, Scope
from graphmem.recall.search import Search
from graphmem.registry.discovery import searchable
from training.memories import TODAY, Asked, Memory, memories

_SIGNALS = (
    "keywords fact topic subject terms brings_up opens_with session_match crowded_session turn_before "
    "answers turn_after turn_nearby request reply reply_before entity entity_in_chat entity_leads "
    "entity_adds_terms speaker date tells_when length dated counts names personal opening asks assistant "
    "asks_for_reply"
).split()
_AGAINST = {"assistant", "asks"}
_SAY = {"assistant": 0.3, "friends": 0.3, "notes": 0.3, "requests": 0.1, "korean": 0.1}
_START = 0.5
_PENALTY = 0.005
_EQUAL_SAY = 0.3
_STEP = 1e-5
_HITS = 20
_JUDGED = 40
_KEPT = {
    "question": (0.95, 0.4),
    "memory": (0.98, RELEVANT),
    "instruction": (0.92, RELEVANT),
    "preference": (0.88, RELEVANT),
    "statement": (0.6, RELEVANT),
}
_KEPT_IN_A_CROWD = 0.99
"""In a long history, evidence lies deeper than in the examples, and a missed update leaves a stale value."""


class Row(NamedTuple):
    features: dict[str, float]
    is_right: bool
    answerable: bool


class Case(NamedTuple):
    memory: Memory
    ranking: Ranking
    evidence: frozenset[str]
    """The ids of records."""


def recalled(
    store: GraphMemory, memory: Memory, questions: Sequence[Asked], method: Method
) -> Iterator[Case]:
    added = store.user(memory.name).add(memory.messages).messages
    ids = {each.message_id: each.id for each in added}
    scope = Scope(Owner("user", memory.name), searchable(), TODAY)
    for asked in questions:
        _, ranking = Search(backend_of(store), scope, asked.text, method).best(_HITS)
        yield Case(memory, ranking, frozenset(ids[each] for each in asked.evidence))


def scores(case: Case, weights: Weights) -> dict[str, float]:
    case.ranking.weigh(weights)
    case.ranking.rank()
    return {each.candidate.id: each.score for each in case.ranking.order if each.candidate.kind == "message"}


def fit_ranking(cases: Sequence[Case], weights: Weights, names: Sequence[str]) -> Weights:
    """A softmax loss for each piece of evidence against the rest, with the scores made linear at `weights`.

    The vector match keeps the weight 1, and a temperature is fitted in its place. Each signal is drawn
    towards an equal say, so that one which these examples hardly need still counts a little.
    """
    linear = [(case, *_linear(case, weights, names)) for case in cases if _teaches_order(case)]
    linear = [each for each in linear if each[2].any() and not each[2].all()]
    genres = Counter(case.memory.genre for case, _, _ in linear)
    shares = np.array([_SAY[c.memory.genre] / genres[c.memory.genre] / len(c.evidence) for c, _, _ in linear])
    features, right = np.vstack([each[1] for each in linear]), np.concatenate([each[2] for each in linear])
    question = np.repeat(np.arange(len(linear)), [len(each[2]) for each in linear])
    variances = np.array([each[1].var(axis=0) for each in linear])
    spread = np.sqrt(variances.sum(axis=0) / np.maximum((variances > 1e-9).sum(axis=0), 1)) + 1e-9
    signs = np.array([1, *(-1 if name in _AGAINST else 1 for name in names)])

    def loss(theta: Any) -> tuple[float, Any]:
        logits = features @ theta
        odds = np.exp(logits - logits.max()) * ~right
        rest = np.bincount(question, odds) + 1e-300
        behind = np.log(rest)[question[right]] + logits.max() - logits[right]
        pull = shares[question[right]] * expit(behind)
        slope = odds / rest[question] * np.bincount(question[right], pull, len(linear))[question]
        slope[right] -= pull
        off = theta * spread - _EQUAL_SAY * signs
        total = shares[question[right]] @ np.logaddexp(0, behind) + _PENALTY * off @ off
        return total, slope @ features + 2 * _PENALTY * off * spread

    bounds = [(0.02, None), *((None, 0) if name in _AGAINST else (0, None) for name in names)]
    theta = minimize(loss, 0.1 * signs, jac=True, bounds=bounds).x
    fitted = {name: round(value / theta[0], 2) for name, value in zip(names, theta[1:], strict=True)}
    return weights._replace(ranking={**weights.ranking, **fitted})


def _teaches_order(case: Case) -> bool:
    """The few turns of a small memory are all near the top, whatever the weights."""
    return bool(case.evidence) and case.memory.genre in _SAY


def _linear(case: Case, weights: Weights, names: Sequence[str]) -> tuple[Any, Any]:
    """For each candidate, its score without those weights and its slope in each; and whether it is right."""
    base = scores(case, weights)
    values, now = np.array(list(base.values())), weights.ranking
    nudged = (scores(case, weights._replace(ranking={**now, name: now[name] + _STEP})) for name in names)
    slopes = (np.array([[each[uid] for uid in base] for each in nudged]) - values).T / _STEP
    # A rule of order that flips is a step, and has no slope.
    slopes[np.abs(slopes) > 100] = 0
    rest = values - slopes @ np.array([now[name] for name in names])
    return np.column_stack([rest, slopes]), np.array([uid in case.evidence for uid in base])


def fit_relevance(cases: Sequence[Case], weights: Weights) -> Weights:
    rows: dict[str, list[Row]] = defaultdict(list)
    for case in cases:
        scores(case, weights)
        answerable = bool(case.evidence)
        for lane, found in case.ranking.topics.lanes.items():
            for one in found:
                is_evidence = not case.evidence.isdisjoint(one.candidate.sources)
                rows[model_name(lane, case.ranking.question)].append(
                    Row(one.features, is_evidence, answerable)
                )
        if case.memory.genre == "requests":
            continue
        judge = Judge(case.ranking)
        rows[judge.of_question[0]].append(Row(judge.of_question[1], answerable, answerable))
        for place, each in enumerate(case.ranking.order[:_JUDGED] if answerable else ()):
            if each.candidate.kind == "message":
                model, features = judge.features(each, place)
                rows[model].append(Row(features, each.candidate.id in case.evidence, answerable))
    return weights._replace(relevance={name: _logistic(name, rows[name]) for name in sorted(rows)})


def _logistic(name: str, rows: list[Row]) -> dict[str, float]:
    """The right and the wrong weigh the same. The bias then puts a set share of the right above a level."""
    names = [each for each in rows[0].features if each != "crowding"]
    features = np.array([[row.features[each] for each in names] for row in rows])
    right, groups = np.array([row.is_right for row in rows]), Counter(row[1:] for row in rows)
    shares = np.array([(len(groups) - 1 if row.is_right else 1) / groups[row[1:]] for row in rows])
    slopes = LogisticRegression(C=3, max_iter=1000).fit(features, right, shares * right.sum()).coef_[0]
    kept, level = _KEPT[name.split()[0]]
    if name.startswith("question") and name.endswith("bigrams"):
        # Any two Korean texts share some pairs, so keeping as many would let in half of the wrong.
        kept = 0.88
    edge = np.quantile(features[right] @ slopes, 1 - kept)
    print(f"{name}: with {kept} of the right, {np.mean(features[~right] @ slopes >= edge):.3f} of the wrong")
    fitted = dict(zip(["bias", *names], [logit(level) - edge, *slopes], strict=True))
    if "crowding" in rows[0].features:
        fitted["crowding"] = edge - np.quantile(features[right] @ slopes, 1 - _KEPT_IN_A_CROWD)
    return {feature: round(float(value), 2) for feature, value in fitted.items()}


def report(cases: Sequence[Case], weights: Weights) -> None:
    found = defaultdict(list)
    for case in (each for each in cases if each.evidence):
        best = list(scores(case, weights))[:10]
        found[case.memory.genre].append(len(case.evidence.intersection(best)) / len(case.evidence))
    print(
        "Evidence at 10:", *(f"{genre} {np.mean(shares):.3f}" for genre, shares in found.items()), flush=True
    )


def fit(stores: dict[str, GraphMemory], *, keep_ranking: bool) -> Weights:
    """Each round recalls again, since what the graph leads to depends on the weights."""
    examples = memories()

    def ask(some: list[Memory], store: str, method: Method, every: int = 1) -> list[Case]:
        ranking_module.FITTED = weights  # type: ignore[attr-defined]
        return [case for one in some for case in recalled(stores[store], one, one.questions[::every], method)]

    undecided: Any = defaultdict(lambda: defaultdict(float))
    start = FITTED.ranking if keep_ranking else dict.fromkeys([*_SIGNALS, "bigrams", "reranked"], _START)
    weights = Weights(start, undecided)
    english, korean = ([each for each in examples if each.language == name] for name in ("en", "ko"))
    if not keep_ranking:
        weights = fit_ranking(ask(english, "en", Method(), 10), weights, _SIGNALS)
    cases = ask(english, "en", Method())
    # Korean is also asked of a store whose embedder cannot read it.
    chats = [each for each in korean if each.genre != "requests"]
    in_korean = [*ask(korean, "ko", Method()), *ask(chats, "en", Method())]
    if not keep_ranking:
        weights = fit_ranking(in_korean, fit_ranking(cases, weights, _SIGNALS), ["bigrams"])
        weights = fit_ranking(ask(english, "en", Method(rerank=True), 20), weights, ["reranked"])
    report([*cases, *in_korean], weights)
    by_keywords = ask([each for each in english if each.genre != "requests"], "en", Method(("keywords",)), 3)
    return fit_relevance([*cases, *in_korean, *by_keywords], weights)


def main() -> None:
    arguments = parser(__doc__, data=False)
    arguments.add_argument(
        "--store", type=Path, help="keep the stores here, so that a second run loads nothing"
    )
    arguments.add_argument("--keep-ranking", action="store_true", help="fit only the relevance models")
    chosen = arguments.parse_args()
    folder = chosen.store
    with ExitStack() as stack:
        stores = {
            language: stack.enter_context(temporary_store(folder and folder / language, language=language))
            for language in ("en", "ko")
        }
        weights = fit(stores, keep_ranking=chosen.keep_ranking)
    Path(str(FILE)).write_text(json.dumps(weights._asdict(), indent=1) + "\n")


if __name__ == "__main__":
    main()
