"""Reading a change by what is known: the sentence names a setting, and holds another value of its sort."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

import regex

from graphmem.extraction.own_words import own_sentences
from graphmem.extraction.proposals import stands_in
from graphmem.extraction.records import Claim, Extraction, Mention, Utterance
from graphmem.inference.classifier import change_in
from graphmem.text.dates import find_dates
from graphmem.text.names import name_key
from graphmem.text.predicates import DUTIES, PERSONAL, STAGE, is_among
from graphmem.text.terms import terms

_LIKELY = 0.6
_MOST_SENTENCES = 12
_UNITS = {
    "time": r"(?:ms|s|sec|second|min|minute|h|hr|hour|day|week|month|year)s?\b|초|분|시간|일|개월",
    "size": r"[kmgt]i?b\b",
    "share": r"%|percent\b|퍼센트",
}
_QUANTITY = regex.compile(
    r"(?i)(?<![\p{Latin}\d.:#-])(?P<money>\p{Sc})?(?P<number>\d(?:[\d,.:]*\d)?(?:[km]\b|[만억])?)"
    rf"(?: ?(?:{'|'.join(f'(?P<{name}>{unit})' for name, unit in _UNITS.items())}|(?P<won>원)))?"
)
_DOSE = regex.compile(r"\d[\d.,]* ?\p{L}+ (?:of )?(?P<of>\p{L}{4,})\b.*")
_OWN_DOSE = (
    r"(?i)\b(?:I(?:['’]m| am|['’]ve been)(?: now)? (?:on|up to|down to)|me (?:on|up|down|to)"
    r"|my (?:dos(?:e|age)|\L<name>))\b"
)
_NEW_AFTER = regex.compile(r"(?i)\b(?:to|now|on|at) $")
_NEW_BEFORE = regex.compile(r"으?로")
_STAGE = regex.compile(
    r"\b(?:(?:in)?to|as|(?<=(?:'s|is|now) )in) (?!(?:the|an?|my|our|be|it|them) )([a-z-]+(?: [a-z-]+)??)"
    r"(?= (?:today|yesterday|because|since|after|and|now)\b|\s*[.,!;]|$)|(\p{Hangul}+ 단계)(?=로)"
)


class Slot(NamedTuple):
    """A value that holds, and that another can replace."""

    subject: str
    predicate: str
    value: str
    name: str
    """What people call it: its subject, or for "our database" its predicate."""


def slot_of(claim: Claim, speaker: str | None) -> Slot | None:
    is_own = claim.subject == speaker
    if claim.predicate == "takes" and claim.stance == "assert" and (dose := _DOSE.fullmatch(claim.object)):
        return Slot(claim.subject, claim.predicate, claim.object, dose["of"])
    has_number = not is_own and any(map(str.isdigit, claim.object))
    is_setting = claim.measure or has_number or claim.predicate in ("database", "backend", "frontend")
    if claim.stance != "assert" or not is_setting or is_among(claim.predicate, PERSONAL):
        return None
    name = claim.predicate.replace("_", " ") if is_own else claim.subject
    return Slot(claim.subject, claim.predicate, claim.object, name)


def telling_sentences(message: Utterance, found: Extraction) -> list[str]:
    """Those that may change something."""
    values = [claim.object for claim in found.claims if slot_of(claim, message.speaker)]
    return [
        each
        for each in (own_sentences(message.text)[:_MOST_SENTENCES] if message.speaker else ())
        if any(value in each for value in values) or (_tells_a_change(each) and not each.endswith("?"))
    ]


def with_changes(message: Utterance, found: Extraction, known: Sequence[Slot]) -> Extraction:
    """A claim takes the subject and predicate of the value that it replaces."""
    claims = list(found.claims)
    for sentence in telling_sentences(message, found):
        own = [(n, slot) for n, each in enumerate(claims) if (slot := slot_of(each, message.speaker))]
        own = [(n, slot) for n, slot in own if slot.value in sentence]
        for place, new in own:
            if old := _same_slot(new, known, sentence, message.at):
                ended = [each for each in claims if each.stance == "end" and each.subject == new.subject]
                is_sure = _words(new.name) == _words(old.name) or _tells_a_change(sentence)
                claims[place] = _in_place_of(
                    old, claims[place], is_sure=is_sure and not claims[place].tentative
                )
                claims = [_in_place_of(old, each, is_sure=True) if each in ended else each for each in claims]
        doses = [each for each in known if each.predicate == "takes" and _is_own_dose(each, sentence)]
        meant = doses or [each for each in known if each.predicate != "takes" and not own]
        if change := _by_reference(sentence, meant, found.entities, message.at):
            claims = [
                each for each in claims if not (each.object in sentence and _is_garble_of(each, change))
            ]
            claims.append(change)
    return found.model_copy(update={"claims": tuple(claims)})


def _is_own_dose(slot: Slot, sentence: str) -> bool:
    """Others take the same medicine."""
    return bool(regex.search(_OWN_DOSE, sentence, name=[slot.name]))


def _tells_a_change(sentence: str) -> bool:
    return change_in(sentence)["replaces"] > _LIKELY


def _is_garble_of(claim: Claim, change: Claim) -> bool:
    return not is_among(claim.predicate, PERSONAL) and bool(
        change.object in claim.object or {change.object, change.subject} & {claim.subject, claim.object}
    )


def _in_place_of(old: Slot, claim: Claim, *, is_sure: bool) -> Claim:
    own = {
        "subject": old.subject,
        "predicate": old.predicate,
        "tentative": not is_sure and not claim.additive,
    }
    return claim.model_copy(update=own | {"measure": old.predicate not in ("uses", "takes")})


def _words(name: str) -> set[str]:
    return {word if not word.isascii() else " ".join(terms(word)) for word in name.casefold().split()} - {""}


def _same_slot(new: Slot, known: Sequence[Slot], sentence: str, now: datetime) -> Slot | None:
    """A shorter name may be the same thing. A longer one is another, unless the old value is named."""
    own = _words(new.name)
    alike = [each for each in known if own and _sort_of(each, now) == _sort_of(new, now)]
    for matching in (
        [each for each in alike if own == _words(each.name)],
        [each for each in alike if own & _words(each.name) and _names_old_value(each, sentence)],
        [each for each in alike if own < _words(each.name)],
    ):
        if places := {(name_key(each.subject), each.predicate) for each in matching}:
            is_there = (name_key(new.subject), new.predicate) in places
            return matching[0] if len(places) == 1 and not is_there else None
    return None


def _sort_of(slot: Slot, now: datetime) -> str:
    if slot.predicate in DUTIES:
        return "holder"
    if slot.predicate == STAGE or slot.value.endswith(" 단계"):
        return "stage"
    if regex.search(r"\p{Lu}\S* v?\d", slot.value) and not find_dates(f"on {slot.value}", now):
        return "product"
    if find_dates(f"on {slot.value}", now) and not regex.search(r"\d:\d", slot.value):
        return "date"
    if found := _QUANTITY.search(slot.value):
        return _unit_of(found)
    return "product" if not slot.value.islower() else "words"


def _unit_of(found: regex.Match[str]) -> str:
    named = (name for name in (*_UNITS, "money", "won") if found[name])
    return next(named, "clock" if ":" in found["number"] else "number")


def _names_old_value(slot: Slot, sentence: str) -> bool:
    number = _QUANTITY.search(slot.value)
    return stands_in(slot.value, sentence) or bool(number and stands_in(number["number"], sentence))


def _by_reference(
    sentence: str, known: Sequence[Slot], named: Sequence[Mention], now: datetime
) -> Claim | None:
    said = set(terms(sentence))

    def share(slot: Slot) -> float:
        """Its first word tells it from others of its sort."""
        words = [each for each in slot.name.split() if terms(each)]
        held = [
            set(terms(word)) <= said
            if word.isascii() and (word.islower() or len(word) > 4)
            else word in sentence
            for word in words
        ]
        return sum(held) / len(held) if held and (held[0] or _names_old_value(slot, sentence)) else 0.0

    readings = [
        (share(slot), slot, values[0])
        for slot in known
        if share(slot) >= 0.5 and len(values := list(dict.fromkeys(_values(slot, sentence, named, now)))) == 1
    ]
    best = [each for each in readings if each[0] == max(found[0] for found in readings)]
    if len({(slot.subject, slot.predicate) for _, slot, _ in best}) != 1:
        return None
    fit, slot, value = best[0]
    # A name near a known thing may be anyone's, where a number in its unit is hardly anything else.
    is_sure = _names_old_value(slot, sentence) or (fit == 1 and any(map(str.isdigit, value)))
    return _in_place_of(
        slot, Claim(subject=slot.subject, predicate=slot.predicate, object=value), is_sure=is_sure
    )


def _values(slot: Slot, sentence: str, named: Sequence[Mention], now: datetime) -> Iterator[str]:
    """Those of the slot's sort, other than its own."""
    sort, old = _sort_of(slot, now), _QUANTITY.search(slot.value)
    if sort == "stage":
        yield from (found[1] or found[2] for found in _STAGE.finditer(sentence) if found[0] not in slot.value)
    elif sort == "date":
        ahead = (each for each in find_dates(sentence, now, ahead=True) if each.period.start > now)
        texts = (
            regex.sub(r"^(?:on|in|to|until|at) ", "", sentence[each.first : each.last]) for each in ahead
        )
        yield from (text for text in texts if text not in slot.value and any(map(str.isdigit, text)))
    elif old and sort != "holder":
        product = slot.value[: old.start()].split()[-1] if sort == "product" else ""
        for found in _QUANTITY.finditer(sentence):
            before, after = sentence[: found.start()], sentence[found.end() :]
            is_marked = _NEW_AFTER.search(before) or _NEW_BEFORE.match(after)
            is_bare = _unit_of(found) == "number" and is_marked and not regex.search(r"\p{Lu}\S* $", before)
            fits = before.endswith(f"{product} ") if product else _unit_of(found) == sort != "number"
            if (fits or is_bare) and found[0] != old[0] and found[0] != old["number"]:
                # "Up to 40" keeps the unit, and "to 8.0" the product.
                span = old.span("number") if _unit_of(found) == "number" else old.span()
                yield slot.value[: span[0]] + found[0] + slot.value[span[1] :]
    elif sort != "words":
        taken = f"{slot.name} {slot.value}"
        for each in named:
            is_new = stands_in(each.name, sentence) and not set(terms(each.name)) & set(terms(taken))
            if is_new and (
                each.type != "product"
                if sort == "holder"
                else each.type != "person" or not each.name.isascii()
            ):
                yield each.name
