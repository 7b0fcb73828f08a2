"""Deciding what maintenance does with one owner's messages."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import NamedTuple

from graphmem.store.policy import Policy
from graphmem.store.retention import Age

# A tool's output stays whole while its conversation may still go on.
_STILL_IN_USE = timedelta(days=1) // timedelta(microseconds=1)


class Aged(NamedTuple):
    id: str
    session: str | None
    wording: str | None
    at: int
    turn: int
    length: int
    is_hot_tool_output: bool
    age: Age


@dataclass
class Plan:
    promote: list[str] = field(default_factory=list)
    merge: dict[str, str] = field(default_factory=dict)
    """Each repeat, and the newest message that says the same."""
    expire: list[Aged] = field(default_factory=list)
    over_cap: int = 0
    shorten: list[Aged] = field(default_factory=list)


def plan(messages: Sequence[Aged], policy: Policy, now: int) -> Plan:
    result = Plan(promote=[each.id for each in messages if each.age.promoted() != each.age.retention])
    lifetimes = policy.lifetimes
    staying: list[Aged] = []
    for each in _merged(messages, result) if policy.consolidate else messages:
        end = each.age.expires_at(lifetimes)
        (result.expire if end is not None and end + lifetimes.grace <= now else staying).append(each)
    excess = max(len(staying) - (policy.max_messages or len(staying)), 0)
    least = sorted(
        (each for each in staying if each.age.retention != "pinned"),
        key=lambda each: (each.age.worth(), each.at, each.turn),
    )
    result.expire += least[:excess]
    result.over_cap = len(least[:excess])
    if policy.consolidate:
        result.shorten = [
            each
            for each in least[excess:]
            if each.is_hot_tool_output and each.length >= policy.bulky_bytes
            if each.age.recorded_at + _STILL_IN_USE <= now
        ]
    return result


def _merged(messages: Sequence[Aged], result: Plan) -> list[Aged]:
    """The messages that are left once repeats are merged, each as worthy as the best of its repeats."""
    groups = defaultdict(list)
    for each in sorted(messages, key=lambda each: (each.at, each.age.recorded_at, each.turn)):
        groups[each.wording or each.id].append(each)
    left = []
    for *repeats, kept in groups.values():
        result.merge |= dict.fromkeys((each.id for each in repeats), kept.id)
        ages = [each.age for each in (*repeats, kept)]
        age = kept.age._replace(
            last_used_at=max(a.last_used_at or 0 for a in ages) or None,
            uses=sum(a.uses for a in ages),
            importance=max(a.importance for a in ages),
        )
        left.append(kept._replace(age=age))
    return left
