"""Claims made with "to be": "my X is Y", "Y is my X", and what a thing is like."""

import re

import regex

from graphmem.extraction.english.names import PRONOUNS
from graphmem.extraction.english.people import describe_person, is_personal_name, names_a_job
from graphmem.extraction.english.phrases import listed
from graphmem.extraction.english.statement import Statement
from graphmem.extraction.english.words import Word
from graphmem.extraction.findings import Validity
from graphmem.text.counts import versioned
from graphmem.text.predicates import DUTIES, LASTING, SINGLE_VALUED, STAGE, is_among

_DUTY = regex.compile(
    r"(?P<thing>.+?(?='s )|\S+ .+?|\p{Lu}.*?)(?:'s)? (?P<duty>\L<duties>)"
    r"|(?P<duty>\L<duties>) (?:of|for) (?:the )?(?P<thing>.+)",
    duties=DUTIES,
)
_FORMER = re.compile(r"^(?:former|ex|old|previous)_")


def read_copula(statement: Statement) -> None:
    clause, subject = statement.clause, statement.subject
    following = [word for word in clause.verb.children if word.i > clause.verb.i]
    complements = [word for word in following if word.dep in ("attr", "acomp", "oprd", "dobj", "xcomp")]
    complements += [
        word
        for word in following
        if word.dep in ("prep", "npadvmod", "advmod", "dep", "appos") and (word.name or word.tag[:2] != "RB")
    ]
    if not complements or clause.tense == "progressive" or _read_reversed(statement, complements[0]):
        return
    head = complements[0]
    title = statement.phrases.noun(clause.sentence, head) if subject.named and head.dep == "attr" else None
    is_a_tool = subject.name.lower() in statement.lexicon.tools
    if not (subject.person or (title and names_a_job(title, statement.lexicon) and not is_a_tool)):
        _describe_thing(statement, head)
    elif not _read_role(statement, head):
        for word in listed(clause.sentence, head):
            describe_person(statement, word)


def read_naming(statement: Statement) -> bool:
    """ "My dog is called Rex"."""
    clause, subject = statement.clause, statement.subject
    given = clause.verb.first("oprd", "dobj") if clause.passive else None
    if clause.verb.lower not in ("called", "named") or given is None or clause.tense != "present":
        return False
    name = statement.phrases.noun(clause.sentence, given) or given.text
    if subject.role and subject.owner:
        statement.relate(subject.owner, subject.role, name, statement.when())
    else:
        statement.claim("name", name)
    return True


def _read_role(statement: Statement, head: Word) -> bool:
    """ "My sister is Ana" names her, and "my dog is a beagle" says which dog."""
    subject, clause = statement.subject, statement.clause
    items = statement.items([head]) if head.is_noun or head.name else []
    if not (subject.owner and subject.role and clause.subject and items) or subject.named:
        return False
    if all(is_personal_name(statement, item) for item in items):
        for item in items:
            statement.relate(
                subject.owner, subject.role, item.text, _while_in_role(statement, clause.subject)
            )
        return True
    if subject.role in statement.lexicon.pets and clause.tense == "present" and head.first("det"):
        statement.claim(subject.role, items[0].text, subject=subject.owner)
        return True
    return False


def _while_in_role(statement: Statement, role: Word) -> Validity:
    return Validity("end") if role.has("former", "ex", "late") else statement.state()


def _read_reversed(statement: Statement, head: Word) -> bool:
    """ "Pavo is my parrot" says what "my parrot is Pavo" does."""
    clause, subject = statement.clause, statement.subject
    owner = statement.referents.owner(head) if head.first("poss") and not head.name else None
    if not owner or not clause.subject or subject.owner or statement.by_speaker:
        return False
    role, phrase = statement.referents.role(head), _owned_phrase(statement, head)
    if role and subject.named:
        statement.relate(owner, role, subject.name, _while_in_role(statement, head))
    elif head.lower.startswith("fav") and clause.tense == "present":
        statement.claim("likes", subject.name, subject=owner)
    elif phrase and clause.tense == "present" and clause.subject.lower not in PRONOUNS:
        predicate = statement.attribute(phrase)
        if subject.named or _is_attribute(statement, predicate):
            statement.claim(predicate, subject.name, subject=owner)
    return True


def _owned_phrase(statement: Statement, noun: Word) -> str | None:
    """The X of "my X" or "Ana's X"."""
    sentence = statement.clause.sentence
    favourite = next(
        (word for word in noun.children if word.lower.startswith("favo") and word.i < noun.i), None
    )
    kind_of = [
        word for prep in noun.all("prep") for word in prep.all("pobj") if noun.lower in ("kind", "type")
    ]
    if favourite and kind_of:
        return f"favorite {kind_of[0].lower}"
    if favourite:
        return sentence.between(favourite, noun)
    text = statement.phrases.noun(sentence, noun) or (
        noun.lower in statement.lexicon.attributes and noun.lower
    )
    return re.sub(r"^.*'s? ", "", text) if text else None


def _is_attribute(statement: Statement, predicate: str) -> bool:
    predicate = _FORMER.sub("", predicate)
    return is_among(predicate, SINGLE_VALUED) or predicate in statement.lexicon.attributes.values()


def _describe_thing(statement: Statement, head: Word) -> None:
    clause, subject, lexicon = statement.clause, statement.subject, statement.lexicon
    noun, value = clause.subject, statement.phrases.value(clause, head)
    if noun is not None and _read_stage(statement, noun, head):
        return
    if noun is None or not value or value.lower().startswith("one of") or head.lower == "one":
        return
    is_quantity = any(word.tag in ("CD", "$") or word.date for word in head.subtree() if not word.name)
    is_name = (head.name is not None and head.name.text == value) or value.lower() in lexicon.tools
    phrase = _owned_phrase(statement, noun) if noun.first("poss") and not noun.name else None
    if noun.lower == "it" and not (is_name or is_quantity):
        return
    if noun.lower == "it" and subject.owner:
        phrase = subject.name.rpartition("'s ")[2]
    predicate = statement.attribute(phrase) if phrase else ""
    is_attribute = _is_attribute(statement, predicate)
    if not is_quantity and not is_name and _is_chatter(statement, head, is_attribute):
        return
    if is_name and clause.tense == "present" and (duty := _DUTY.fullmatch(subject.name)):
        statement.claim(duty["duty"], value, subject=duty["thing"], measure=True)
    elif predicate and subject.owner and statement.is_of_the_team(noun):
        if clause.tense != "past":
            statement.claim("is", value, subject=phrase, measure=is_quantity or is_name)
    elif predicate and subject.owner:
        if is_attribute or clause.tense != "past":
            _record_attribute(statement, subject.owner, predicate, head, value, is_quantity)
    elif clause.tense != "past":
        statement.claim("is", value, measure=is_quantity or (is_name and not subject.named))
    elif subject.named and head.is_noun:
        statement.claim("was", value)


def _read_stage(statement: Statement, noun: Word, head: Word) -> bool:
    """ "The deal is in discovery": it is in one stage at a time."""
    stages = statement.items(head.all("pobj")) if head.lower == "in" and noun.lower != "it" else []
    if len(stages) != 1 or not (stage := statement.stage_in(stages[0])):
        return False
    statement.claim(STAGE, stage, statement.state(), measure=True)
    return True


def _is_chatter(statement: Statement, head: Word, is_attribute: bool) -> bool:
    lexicon = statement.lexicon
    if head.lower in lexicon.opinions:
        return True
    is_loose = head.tag in ("JJR", "RB") or head.lower in ("like", "about", "as", "for")
    is_empty = (
        head.lower in lexicon.vague
        or head.lower in lexicon.fillers
        or any(word.lower in lexicon.opinions for word in head.all("amod"))
    )
    return not is_attribute and (is_loose or is_empty)


def _record_attribute(
    statement: Statement, owner: str, predicate: str, head: Word, value: str, is_quantity: bool
) -> None:
    noun = statement.clause.subject
    assert noun is not None
    when = statement.state()
    if any(word.date for word in (head, *head.all("pobj"))):  # The date is the value, not its validity.
        when = Validity("end" if statement.clause.tense == "past" else when.stance)
    if _FORMER.match(predicate):
        predicate, when = statement.attribute(_FORMER.sub("", predicate).replace("_", " ")), Validity("end")
    if is_quantity or predicate in LASTING or predicate == "comes_from":
        value = re.sub(r"^(?:on|in|at|as) (?:an? |the )?", "", value)
    values = [value]
    if noun.tag == "NNS" and head.first("conj") and not is_quantity:
        values = [item.text for item in statement.items([head])]
    possessor = noun.first("poss")
    holder = statement.referents.party(possessor) if possessor and predicate == "name" else None
    for n, each in enumerate(values):
        if holder and holder.role and holder.owner and not holder.named:
            statement.relate(holder.owner, holder.role, each, when)
            continue
        if predicate == "name" and owner == statement.findings.speaker:
            statement.findings.mention(each, "person", certain=True)
        statement.claim(
            predicate, each, when, subject=owner, measure=is_quantity or bool(versioned(each)), joins=n > 0
        )
