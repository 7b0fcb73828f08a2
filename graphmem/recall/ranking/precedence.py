"""Rules of order that hold whatever the scores say."""

from collections.abc import Callable, Collection, Iterable, Mapping
from heapq import nlargest

from graphmem.recall.ranking.candidates import AHEAD, Candidate, Link, Question, Ranked
from graphmem.recall.ranking.coverage import Coverage

_OUTDATED = -0.5
_REPEATS_ITS_SOURCE = -3.0
_NOT_SPEECH = -5.0
_NOT_OWN_WORDS = -3.0
_PAST_TTL = -2.5
RECENCY = 0.03
"""Only enough to break a near tie."""
_MOST_RESTATEMENTS = 4
_RESTATES_IN_EACH = 0.35
_RESTATES_IN_BOTH = 0.5
_NEAR_THE_TOP = 6
_SAME_MATTER = 0.2
_DAY = 86_400_000_000


def by_policy(candidate: Candidate) -> dict[str, float]:
    parts = {"not_speech": _NOT_SPEECH} if candidate.role in ("system", "tool") else {}
    if "quotes" in candidate.traits and not candidate.tells:
        parts["not_own_words"] = _NOT_OWN_WORDS
    if candidate.overdue is not None:
        parts["past_ttl"] = _PAST_TTL * (1 + min(candidate.overdue, 1.0))
    return parts


def put_restatements_in_order(
    scored: Mapping[str, Ranked],
    question: Question,
    match: Mapping[str, float],
    similarity: Mapping[str, Mapping[str, float]],
) -> None:
    """A change that gave no fact shows as a few turns, days apart, that stand out by meaning and words.

    The last of them is likeliest to be true, and the first to be what "before" asks for.
    """
    turns = [each for each in scored.values() if each.candidate.role == "user" and not each.candidate.overdue]
    if not turns:
        return
    best = max(turns, key=lambda each: match[each.candidate.id])
    floor = _RESTATES_IN_BOTH * match[best.candidate.id]
    group = [
        each for each in turns if match[each.candidate.id] >= floor and _restates(each, best, similarity)
    ]
    if len(group) > _MOST_RESTATEMENTS:
        return
    earliest_first = question.intent["earlier"] > 0.5
    group.sort(key=lambda each: each.candidate.at, reverse=earliest_first)
    for place, each in enumerate(group):
        outdone = [
            other.score for other in group[:place] if abs(other.candidate.at - each.candidate.at) >= _DAY
        ]
        if outdone and each.score <= max(outdone):
            each.add("earlier" if earliest_first else "later", max(outdone) + AHEAD - each.score)


def _restates(other: Ranked, best: Ranked, similarity: Mapping[str, Mapping[str, float]]) -> bool:
    """Whether a turn matches the question nearly as the best one does, in each index."""
    alike = other.candidate.speaker == best.candidate.speaker and other.parts.get("date") == best.parts.get(
        "date"
    )
    own, top = (similarity.get(each.candidate.id, {}) for each in (other, best))
    return alike and all(
        0 < own.get(channel, 0.0) >= _RESTATES_IN_EACH * top.get(channel, 0.0)
        for channel in ("vector", "keywords")
    )


def put_current_first(
    scored: Mapping[str, Ranked],
    stale_facts: Callable[[Candidate], list[str]],
    links: Iterable[Link],
    seeds: Collection[str],
) -> None:
    """What replaced a value answers the same questions, and ranks above it."""
    best: dict[str, float] = {}
    for each in scored.values():
        if stale := stale_facts(each.candidate):
            for fact in stale:
                best[fact] = max(best.get(fact, each.score), each.score)
            each.add("outdated", _OUTDATED)
    for link in links:
        current = scored.get(link.target) if link.how == "replaced" and link.origin in best else None
        if current and current.score < best[link.origin] + AHEAD:
            current.add("replaces", best[link.origin] + AHEAD - current.score)
            current.via = current.via if link.target in seeds else link


def put_changes_first(scored: Mapping[str, Ranked], question: Question, coverage: Coverage) -> list[Link]:
    """A later turn that tells of a change in what was asked about stands above the best one."""
    turns = nlargest(
        _NEAR_THE_TOP, (e for e in scored.values() if e.candidate.role == "user"), key=lambda e: e.score
    )
    if not turns or question.intent["earlier"] > 0.5 or question.periods:
        return []
    best, held = turns[0], coverage.held
    least = _SAME_MATTER * coverage.share(held[best.candidate.id])
    later = [
        each
        for each in turns
        if "changes" in each.candidate.traits
        and each.candidate.at > best.candidate.at
        and coverage.share(held[each.candidate.id] & held[best.candidate.id]) >= least > 0
    ]
    for each in later[:1]:
        each.add("later", best.score + AHEAD - each.score)
    return [Link(best.candidate.id, "revised", each.candidate.id) for each in later[:1]]


def put_solutions_after_problems(scored: Mapping[str, Ranked], links: Iterable[Link]) -> None:
    """The reply that solved a problem follows it at once, though it may share no word with the question."""
    for link in links:
        if link.how == "solution" and link.origin in scored and (reply := scored.get(link.target)):
            lift = scored[link.origin].score - AHEAD - reply.score
            reply.add("solves", max(lift, 0.0))
            reply.via = link if lift > 0 else reply.via


def put_repeats_last(order: list[Ranked]) -> list[Ranked]:
    first: dict[object, Ranked] = {}
    for each in order:
        said = each.candidate
        first.setdefault((said.wording, said.role, said.speaker) if said.wording else said.id, each)
    kept = set(first.values())
    repeats = [each for each in order if each not in kept]
    drop = repeats and order[-1].score - repeats[0].score - AHEAD
    for each in repeats:
        each.add("repeat", drop or 0.0)
    return [*first.values(), *repeats]


def put_sources_first(scored: Mapping[str, Ranked]) -> None:
    """A message says all that its fact does and more, so the fact makes room for other memories."""
    for each in scored.values():
        if sources := each.candidate.sources and [
            scored[s].score for s in each.candidate.sources if s in scored
        ]:
            each.add("repeats_source", min(max(sources) - each.score, 0.0) + _REPEATS_ITS_SOURCE)
