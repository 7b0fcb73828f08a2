"""A parting, a death, a birth or a sale ends facts that its sentence does not repeat.

A classifier reads the sentence with one known person or pet as "X", so "X died" and "X's dog died" differ.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache
from typing import NamedTuple

import regex

from graphmem.extraction import belongings
from graphmem.extraction.own_words import own_sentences
from graphmem.extraction.records import Claim, Extraction, Utterance
from graphmem.extraction.vocabulary import load_vocabulary
from graphmem.inference.classifier import event_in
from graphmem.text.dates import find_dates
from graphmem.text.predicates import HABITS, LASTING

_POSSIBLE = 0.03
"""A false alarm costs only a read."""
_SURE = 0.7
_LONGEST = 300
_PARTNERS = frozenset("spouse wife husband partner girlfriend boyfriend fiance fiancee dates".split())
_STATUSES = ("married", "engaged")
_MEATLESS = ("vegan", "vegetarian", "pescatarian", "pescetarian", "채식", "채식주의자", "비건")
_OF_THE_LIVING = (LASTING | HABITS | {"age", "lives_with"}) - {"allergic_to"}
_ONES_OWN = r"(?:\b(?:my|our) |^|\b(?:우리|내|제|저희) ?|(?<=^(?:나|저|어제|오늘) ))"
_vocabulary = cache(load_vocabulary)


class Held(NamedTuple):
    claim: Claim
    said_at: datetime


class _Bond(NamedTuple):
    """Someone of the speaker's, with the claims that say so. They may have no name."""

    name: str | None
    roles: frozenset[str]
    held: list[Held]
    is_alone: bool = True
    """No other has its role, so "my cat" means this one."""


def events_in(text: str) -> list[str]:
    """The sentences that speak of such an event, whoever it befell."""
    return [
        each
        for each in own_sentences(text)
        if len(each) <= _LONGEST and (event_in(each)["touches"] > _POSSIBLE or belongings.may_dispose(each))
    ]


def predicates() -> frozenset[str]:
    """Those that an event can end."""
    return frozenset({*_words_by_role(), *_PARTNERS, *_OF_THE_LIVING, *belongings.PREDICATES, "is"})


def ended_by_events(message: Utterance, found: Extraction, known: Sequence[Held]) -> Iterator[Claim]:
    """`known` are the claims that hold."""
    own = [each for each in known if each.claim.subject == message.speaker]
    bonds = _bonds(own)
    things = [each.claim for each in own if not any(each in bond.held for bond in bonds)]
    for sentence in events_in(message.text):
        named = [(bond, masked) for bond in bonds if (masked := _masked(sentence, bond)) != sentence]
        over = [each for bond, masked in named for each in _befell(bond, _event_of(masked), own, known)]
        if not named and not any(each.type == "person" and each.name in sentence for each in found.entities):
            over = _befell_the_speaker(_event_of(sentence), bonds, own, known)
        gone = set(belongings.disposed_of(sentence, found, things))
        over += [each for each in own if each.claim in gone]
        dates = [date.period for date in find_dates(sentence, message.at) if date.period.start <= message.at]
        for claim, said_at in over:
            # What was said after the event's date is about someone else, unless the sentence names them.
            if all(said_at < date.end for date in dates) or claim.object in sentence:
                yield Claim(
                    subject=claim.subject, predicate=claim.predicate, object=claim.object, stance="end"
                )


def _event_of(sentence: str) -> str | None:
    likely = event_in(sentence)
    return next(
        (each for each in ("parted", "died", "gave_birth", "eats_meat") if likely[each] > _SURE), None
    )


def _befell(bond: _Bond, event: str | None, own: list[Held], known: Sequence[Held]) -> list[Held]:
    theirs = [each for each in known if each.claim.subject == bond.name]
    if event == "gave_birth":
        return _being(theirs, "pregnant")
    is_a_partner = bool(bond.roles & _PARTNERS)
    over = [*bond.held, *_being(own, *_STATUSES)] if is_a_partner else []
    if event != "died":
        return over * (event == "parted")
    # A mother stays one's mother, but a dog is no longer kept.
    if bond.roles & _vocabulary().english.pets:
        over = [each for each in bond.held if bond.is_alone or each.claim.predicate != "has"]
    return over + [each for each in theirs if each.claim.predicate in _OF_THE_LIVING]


def _befell_the_speaker(
    event: str | None, bonds: list[_Bond], own: list[Held], known: Sequence[Held]
) -> list[Held]:
    partners = [bond for bond in bonds if bond.roles & _PARTNERS]
    if event == "parted" and len(partners) <= 1:
        return [*(each for bond in partners for each in bond.held), *_being(own, *_STATUSES)]
    if event == "gave_birth":
        names = {bond.name for bond in partners}
        return _being([*own, *(each for each in known if each.claim.subject in names)], "pregnant")
    diets = [each for each in own if each.claim.predicate == "diet" and each.claim.object in _MEATLESS]
    return diets * (event == "eats_meat")


def _being(known: Sequence[Held], *states: str) -> list[Held]:
    return [each for each in known if each.claim.predicate == "is" and each.claim.object in states]


def _bonds(own: Sequence[Held]) -> list[_Bond]:
    words = _words_by_role()
    named: dict[str, list[Held]] = {}
    for each in own:
        if each.claim.predicate in words or each.claim.predicate in _PARTNERS:
            named.setdefault(each.claim.object, []).append(each)
    bonds = [_Bond(name, frozenset(e.claim.predicate for e in held), held) for name, held in named.items()]
    for each in (each for each in own if each.claim.predicate == "has"):
        for role in (role for role in words if each.claim.object.lower() in words[role]):
            if not (alike := [bond for bond in bonds if role in bond.roles]):
                bonds.append(_Bond(None, frozenset([role]), [each]))
            for bond in alike:
                bond.held.append(each)
    return [
        bond._replace(is_alone=not any(other is not bond and other.roles & bond.roles for other in bonds))
        for bond in bonds
    ]


def _masked(sentence: str, bond: _Bond) -> str:
    roles = _PARTNERS if bond.roles & _PARTNERS else bond.roles
    words = [word for role in roles for word in _words_by_role().get(role, ())]
    either = "|".join(map(regex.escape, sorted(words, key=len, reverse=True)))
    role, name = rf"{_ONES_OWN}(?:{either})", regex.escape(bond.name or "\0")
    # "My dog Bruno" is another dog.
    ways = [rf"{role},? {name}", rf"\b{name}", *[rf"{role}(?!(?-i: \p{{Lu}}\p{{Ll}}))"] * bond.is_alone]
    return regex.sub(rf"(?:{'|'.join(ways)})(?!\p{{Latin}})", "X", sentence, count=1, flags=regex.IGNORECASE)


@cache
def _words_by_role() -> dict[str, list[str]]:
    vocabulary = _vocabulary()
    found: dict[str, list[str]] = {}
    for word, role in (vocabulary.english.roles | vocabulary.korean.roles).items():
        found.setdefault(role, []).append(word)
    return found
