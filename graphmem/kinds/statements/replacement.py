"""Which later statement replaces or cancels an earlier one. The order of arrival does not matter."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

import regex

from graphmem.text.terms import terms

ASPECTS = ("language", "length", "layout", "tone", "address", "units", "emoji", "code_language", "level")
"""What a reply can have only one of. The classifier tells which of them an instruction sets."""
CLOSING = frozenset({"ends", "moves"})
"""The traits by which a statement that is no instruction closes an earlier one."""
_CONDITION = regex.compile(
    r"\b(?:when(?:ever)?|if|(?:any|every) ?time)\b[^,;:]+|^\W*(?:for|in|on|with)\b[^,;:]+(?=[,;:])"
    r"|\bfor\b[^,;:]+$|^.+?(?:때[는엔도]?|땐|[으하보되]면|경우[에엔]?는?)\s"
    r"|^(?:\S+ ){0,2}\p{Hangul}+[은는엔]\s",
    regex.IGNORECASE,
)
_COMPOUND = regex.compile(r"(?i)(?<=\b(?:my|our|the|an?) )\p{Latin}+ \p{Latin}+")
_NEAR = 0.7
_NEARLY_BEST = 0.9
_SAME = 0.6
_SAME_TOPIC = 0.75
_SAME_MATTER = 0.25
"""Two long sentences share a word by chance."""


@dataclass(eq=False)
class Said:
    id: str
    text: str
    kind: str
    traits: Collection[str]
    wording: str
    scope: tuple[str | None, str | None]
    """Its project and its speaker."""
    topic: set[str] = field(default_factory=set)
    subject: set[str] = field(default_factory=set)
    """Its terms outside the topic, less those that any instruction may have."""


def topic_of(text: str) -> str:
    """The clause that says when an instruction applies, if there is one."""
    return found[0].strip() if (found := _CONDITION.search(text)) else ""


def endings(
    said: Sequence[Said], closeness: Callable[[Said, Said], float], common: Collection[str]
) -> dict[str, Said]:
    """For each that has ended, the one that ended it. `said` is in time order."""
    for each in said:
        topic = topic_of(each.text) if "topical" in each.traits else ""
        each.topic = set(terms(topic)).difference(common)
        each.subject = set(terms(each.text.replace(topic, ""))).difference(common)
    ended: dict[str, Said] = {}
    holding: list[Said] = []
    for new in said:
        rivals = [old for old in holding if old.scope == new.scope and old.wording != new.wording]
        if "ends" in new.traits:
            gone = _cancelled(rivals, new, closeness)
        elif "moves" in new.traits:
            plans = _cancelled([old for old in rivals if old.kind == "plan"], new, closeness)
            nearest = max((closeness(old, new) for old in plans), default=0.0)
            gone = [old for old in plans if closeness(old, new) > _NEARLY_BEST * nearest]
        else:
            gone = [old for old in rivals if old.kind == new.kind == "instruction" and _replaces(new, old)]
        ended |= {old.id: new for old in gone}
        holding = [old for old in holding if old.id not in ended] + [new] * ("ends" not in new.traits)
    return ended


def _cancelled(rivals: list[Said], new: Said, closeness: Callable[[Said, Said], float]) -> list[Said]:
    if new.kind != "instruction":
        spared = ("instruction", "preference") if new.kind == "plan" else ("instruction",)
        others = [
            old
            for old in rivals
            if old.kind not in spared and _overlap(old.subject, new.subject) >= _SAME_MATTER
        ]
        return [old for old in others if closeness(old, new) > _NEAR and not _is_another_plan(old, new)]
    rules = [old for old in rivals if old.kind == "instruction"]
    named = new.subject | new.topic

    def match(old: Said) -> float:
        same_aspect = any(aspect in old.traits and aspect in new.traits for aspect in ASPECTS)
        return closeness(old, new) + _NEAR * (_overlap(named, old.subject | old.topic) + same_aspect)

    best = max(rules, key=match, default=None)
    if "all" in new.traits and not any(named & old.subject for old in rules):
        return rules
    if best is None or match(best) < _NEAR:
        return []
    return [old for old in rules if match(old) > _NEARLY_BEST * match(best)]


def _is_another_plan(old: Said, new: Said) -> bool:
    """An "eye appointment" is near a "dentist appointment", but the word that narrows it differs."""
    before, now = (
        {pair[1]: pair[0] for pair in map(terms, _COMPOUND.findall(each.text)) if len(pair) == 2}
        for each in (old, new)
    )
    return old.kind == "plan" and any(before.get(noun, word) != word for noun, word in now.items())


def _replaces(new: Said, old: Said) -> bool:
    topical = ["topical" in each.traits for each in (old, new)]
    if topical[0] != topical[1] or (topical[0] and _overlap(old.topic, new.topic) < _SAME_TOPIC):
        return False
    old_aspects, new_aspects = ({a for a in ASPECTS if a in each.traits} for each in (old, new))
    if old_aspects and not any("forbids" in each.traits for each in (old, new)):
        return old_aspects <= new_aspects
    # "No tables" and "use bullet points" are on one aspect, and both can hold.
    words = [{term for term in each.subject if not term.isdigit()} for each in (old, new)]
    if old_aspects and old_aspects <= new_aspects:
        return bool(words[0] & words[1])
    return len(words[0] & words[1]) > _SAME * len(words[0] | words[1])


def _overlap(some: set[str], others: set[str]) -> float:
    return len(some & others) / max(min(len(some), len(others)), 1)
