"""Claims from "switched from A to B" and its kin, which end one value and start another."""

import re
from typing import NamedTuple

from graphmem.extraction.english.morphology import singular
from graphmem.extraction.english.phrases import Item
from graphmem.extraction.english.statement import Statement
from graphmem.extraction.english.words import Word
from graphmem.text.counts import versioned
from graphmem.text.predicates import OBJECT_TYPES, STAGE

_TAKE_THE_OLD = ("replace", "swap", "ditch", "drop")
_MOVE_HOUSE = ("move", "relocate", "migrate")
_CHANGE_TOOL = (*_TAKE_THE_OLD, *_MOVE_HOUSE, "change", "upgrade", "downgrade", "transition")
_PROGRESS = ("move", "advance")
_TO_A_STAGE = re.compile(
    r"\b(?:in)?to (?:the (?=\S+ (?:stage|phase)))?(?!(?:the|an?|my|our|his|her|their) )"
    r"(?P<stage>[A-Za-z-]+(?: [A-Za-z-]+)??)"
    r"(?= (?:stage|phase|today|yesterday|last|this|on|after|because|and|now)\b|\s*[.,!;]|$)"
)


class _Slot(NamedTuple):
    predicate: str
    subject: str | None = None
    measure: bool = False


def read_switch(statement: Statement) -> bool:
    clause = statement.clause
    thing = clause.verb.first("dobj")
    is_done = clause.is_done or (clause.verb.lower == "set" and thing is not None)
    phrasal = f"{clause.lemma} {clause.sentence.lower(clause.verb.i + 1)}"
    if not {clause.lemma, phrasal} & statement.lexicon.switches or not is_done or clause.negated:
        return False
    old, new = (
        statement.items(statement.governed_by("from")),
        statement.items(statement.governed_by("to")[:1]),
    )
    if phrasal in statement.lexicon.switches:  # "Went up to 30" is parsed like "holds up to 30".
        amounts = statement.items([thing] if thing else statement.governed_by("to", "up", "down")[:1])
        new = [item._replace(text=item.text.removeprefix("to ")) for item in amounts if item.is_quantity]
        thing = None
    elif clause.lemma in _TAKE_THE_OLD and thing:
        old, new, thing = (
            statement.items([thing]),
            statement.items(statement.governed_by("with", "for")[:1]),
            None,
        )
    if _has_moved_house(statement, thing):
        statement.claim("lives_in", "", statement.when("end"))
        return True
    if _read_stage(statement, thing):
        return True
    slot = _slot(statement, thing, old, new[0]) if new else None
    if slot is None:
        return False
    for items, when in ((old, statement.when("end")), (new, statement.when())):
        for item in items:
            if kind := OBJECT_TYPES.get(slot.predicate):
                statement.findings.mention(item.text, kind, certain=True)
            statement.claim(slot.predicate, item.text, when, subject=slot.subject, measure=slot.measure)
    return True


def _read_stage(statement: Statement, thing: Word | None) -> bool:
    """A deal that "moved to negotiation" has no new home."""
    clause, subject = statement.clause, statement.subject
    moved = (
        statement.phrases.noun(clause.sentence, thing) if thing else None if subject.person else subject.name
    )
    if thing and thing.first("poss") and not thing.has("my", "our"):
        return False
    found = _TO_A_STAGE.search(clause.sentence.text, clause.verb.end)
    if clause.lemma not in _PROGRESS or not (moved and found) or clause.sentence.text.islower():
        return False
    word = next(word for word in clause.sentence.words if word.end >= found.end("stage"))
    is_firm = word.label in ("GPE", "LOC") or (subject.named and not thing and found["stage"].istitle())
    if is_firm or found["stage"].lower() in statement.lexicon.tools | statement.lexicon.homes:
        return False
    is_plain = all(map(statement.dictionary.knows, re.split("[ -]", found["stage"].lower())))
    if word.date or not (is_plain or (found["stage"].isupper() and not subject.named)):
        return False
    statement.claim(STAGE, found["stage"], subject=moved, measure=True)
    return True


def _has_moved_house(statement: Statement, thing: Word | None) -> bool:
    """ "I moved last week" does not say where to, but the old home is over."""
    clause = statement.clause
    if clause.lemma not in _MOVE_HOUSE[:2] or not statement.subject.person or any(statement.prepositions()):
        return False
    is_news = bool(clause.dates) or clause.says("just", "recently", "'ve", "have")
    goes_on = clause.says("here", "there", "in", "on", "around", "up", "forward", "back")
    return (
        is_news and not goes_on and (not thing or bool(thing.date) or thing.lower in statement.lexicon.homes)
    )


def _slot(statement: Statement, thing: Word | None, old: list[Item], new: Item) -> _Slot | None:
    """What changed: a job, a setting, a home, or something that one uses."""
    clause, subject = statement.clause, statement.subject
    activity = statement.activity_with(new, statement.activity_with(old[0], "") if old else "")
    if thing and singular(thing.lower) in statement.lexicon.jobs | {"company", "employer"}:
        return _Slot("works_at")
    if thing:
        setting = statement.phrases.noun(clause.sentence, thing)
        owner = None if statement.is_of_the_team(thing) else statement.referents.owner(thing)
        return _setting(statement, setting, owner, new) if setting else None
    if not subject.person and not subject.named:
        if activity == "uses" and not subject.owner:
            return _Slot("uses")
        return _setting(statement, subject.name.rpartition("'s ")[2], subject.owner, new)
    if clause.lemma in _MOVE_HOUSE and activity != "uses":
        is_place = statement.could_be_name(new) and (not old or statement.could_be_name(old[0]))
        return _Slot("lives_in") if is_place else None
    if clause.lemma in ("switch", *_CHANGE_TOOL) and (
        activity or new.name or (clause.lemma == "switch" and old)
    ):
        return _Slot(activity or "uses")
    return None


def _setting(statement: Statement, setting: str, owner: str | None, new: Item) -> _Slot | None:
    is_value = new.name or new.is_quantity or new.word.date
    if statement.clause.lemma == "set":
        return _Slot("set_to", setting, measure=True)
    if not is_value and statement.clause.lemma != "change":
        return None
    if owner:
        return _Slot(statement.attribute(setting), owner, measure=True)
    is_a_host = new.name and not versioned(new.text) and statement.clause.lemma in (*_MOVE_HOUSE, "cut")
    return _Slot("moved_to" if is_a_host else "is", setting, measure=True)
