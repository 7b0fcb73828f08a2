"""Which entities are likely one. Nothing is merged here."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations

import regex

from graphmem.knowledge.records import Duplicate, Entity
from graphmem.knowledge.resolution import UNTYPED
from graphmem.text.names import digits_differ, name_key

_LEGAL_FORM = regex.compile(
    r"(?i)(?:[, ]+(?:&? ?co|inc|incorporated|corp|corporation|company|ltd|limited"
    r"|llc|llp|plc|gmbh|ag|s\.?a|b\.?v)\.?)+$"
    r"|\(주\)|㈜|주식회사|^(?:mrs?|ms|dr|prof)\.? |\s?[님씨]$"
)
_MOST_RIVALS = 3
"""A first name that more share says too little."""
_LARGEST_BLOCK = 60
_ALIKE = 0.9


def duplicates(
    known: Sequence[Entity], declared: Collection[str], parted: Collection[str]
) -> list[Duplicate]:
    """The surest first."""
    names = {each.id: _LEGAL_FORM.sub("", each.name).strip() or each.name for each in known}
    found: dict[frozenset[str], Duplicate] = {}
    for reason, pairs in (
        ("the same name but for a title or legal form", _same(known, names)),
        ("one name is a part of the other", _parts(known, names)),
        ("nearly the same spelling", _misspelt(known, names)),
    ):
        for pair in pairs:
            other, kept = sorted(pair, key=lambda each: (bool(each.key), len(each.name), each.name))
            if _may_be_one(kept, other, declared) and not {kept.id, other.id} & {*parted}:
                why = "the same name" if name_key(kept.name) == name_key(other.name) else reason
                found.setdefault(
                    frozenset((kept.id, other.id)), Duplicate(kept=kept, other=other, reason=why)
                )
    return list(found.values())


def _may_be_one(a: Entity, b: Entity, declared: Collection[str]) -> bool:
    """A reader's guess at a type counts for little. Two keys for one name are two people."""
    if a.key and b.key and name_key(a.name) == name_key(b.name):
        return False
    are_both_known = a.type in declared and b.type in declared
    is_a_place = "place" in (a.type, b.type) and UNTYPED not in (a.type, b.type)
    return not digits_differ(a.name, b.name) and (a.type == b.type or not (are_both_known or is_a_place))


def _same(known: Sequence[Entity], names: dict[str, str]) -> Iterator[tuple[Entity, Entity]]:
    groups = defaultdict(list)
    for each in known:
        groups[name_key(names[each.id])].append(each)
    return (
        pair for group in groups.values() if len(group) <= _LARGEST_BLOCK for pair in combinations(group, 2)
    )


def _parts(known: Sequence[Entity], names: dict[str, str]) -> Iterator[tuple[Entity, Entity]]:
    longer = defaultdict(list)
    for each in known:
        words = names[each.id].split()
        if all(not word.islower() for word in words) and 1 < len(words) <= 3:
            parts = {words[0], " ".join(words[:-1])}
            for part in parts | ({words[-1], f"{words[0]} {words[-1]}"} if each.type == "person" else set()):
                longer[name_key(part)].append(each)
        elif regex.fullmatch(r"\p{Hangul}{3}", names[each.id]) and each.type == "person":
            longer[names[each.id][1:]].append(each)
    for short in known:
        rivals = [each for each in longer[name_key(names[short.id])] if each is not short]
        if len(rivals) <= _MOST_RIVALS and not short.name.islower():
            yield from ((short, each) for each in rivals if not (short.key and each.key))


def _misspelt(known: Sequence[Entity], names: dict[str, str]) -> Iterator[tuple[Entity, Entity]]:
    """A slip leaves the start or the end of a name as it was."""
    keys = {each.id: name_key(names[each.id]) for each in known if not each.name.islower()}
    blocks = defaultdict(list)
    for each in (each for each in known if each.id in keys):
        blocks["start", keys[each.id][:4]].append(each)
        blocks["end", keys[each.id][-4:]].append(each)
    for block in (each for each in blocks.values() if len(each) <= _LARGEST_BLOCK):
        for a, b in combinations(block, 2):
            match = SequenceMatcher(None, keys[a.id], keys[b.id])
            if match.quick_ratio() >= _ALIKE and match.ratio() >= _ALIKE:
                yield a, b
