"""Claims made with "to be": names, ages, professions, attributes and settings."""

import re

from graphmem.language.extraction.english.frames import attribute
from graphmem.language.extraction.english.morphology import singular
from graphmem.language.extraction.english.names import PRONOUNS
from graphmem.language.extraction.english.phrases import Item, listed
from graphmem.language.extraction.english.statement import Statement
from graphmem.language.extraction.english.words import Word
from graphmem.language.extraction.findings import Validity
from graphmem.model.predicates import SINGLE_VALUED, is_among

_NUMBER_WORDS = (
    "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen"
    "|(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:[- ](?:one|two|three|four|five|six|seven|eight|nine))?"
)
_AGE = re.compile(
    rf" (?:(?:now|just|only|already|not|actually|an?) )*(\d{{1,3}}|{_NUMBER_WORDS})"
    r"(?:([ -]?(?:years?[ -]old|years of age|yo|y/o)\b)|(?= ?(?:$|[,.!;](?!\d)|(?:and|but|now|today|yesterday|last|this|in|on|btw)\b)))",
    re.IGNORECASE,
)
_PROFESSION_ENDINGS = ("ologist", "ician", "ographer", "smith", "iatrist", "therapist")
_FORMER = ("former", "ex", "retired", "old", "previous")


def read_age(statement: Statement) -> bool:
    clause = statement.clause
    is_now = clause.tense == "present" if clause.lemma == "be" else clause.tense in ("past", "perfect")
    age = _AGE.match(clause.sentence.text, clause.verb.end)
    if not age or not is_now or not (age[2] or statement.subject.person):
        return False
    if not statement.subject.person and not statement.subject.owner and not statement.subject.named:
        return False
    statement.claim("age", age[1])
    return True


def read_copula(statement: Statement) -> None:
    clause, subject = statement.clause, statement.subject
    verb = clause.verb
    complements = [word for word in verb.all("attr", "acomp", "oprd", "dobj", "xcomp") if word.i > verb.i]
    complements = complements or [
        word
        for word in verb.all("prep", "npadvmod", "advmod", "dep", "appos")
        if word.i > verb.i and (word.tag != "RB" or word.name)
    ]
    if not complements or clause.tense == "progressive":
        return
    head = complements[0]
    if _read_reversed(statement, head):
        return
    if subject.person and not (subject.role and not subject.named and _read_role(statement, head)):
        for word in listed(clause.sentence, head):
            _describe_person(statement, word)
    elif not subject.person:
        _describe_thing(statement, head)


def _state(statement: Statement, *, negated: bool = False) -> Validity:
    is_past = statement.clause.tense == "past" and statement.clause.lemma == "be"
    return statement.when(negated=negated, bygone=is_past)


def _read_reversed(statement: Statement, head: Word) -> bool:
    """ "Pavo is my parrot" says what "my parrot is Pavo" does."""
    clause = statement.clause
    owner = statement.referents.owner(head) if head.first("poss") else None
    if not owner or not clause.subject or statement.subject.owner or statement.by_speaker:
        return False
    role = statement.referents.role(head)
    phrase = _own_phrase(statement, head)
    if role and statement.subject.named:
        _relate(statement, owner, role, head, statement.subject.name)
    elif phrase and clause.tense == "present" and clause.subject.lower not in PRONOUNS:
        predicate = attribute(statement, phrase)
        if singular(predicate) in ("favorite", "favourite", "passion"):
            statement.claim("likes", statement.subject.name, subject=owner)
        elif statement.subject.named or is_among(predicate, SINGLE_VALUED) or predicate == "hobby":
            statement.claim(predicate, statement.subject.name, subject=owner)
    return True


def _relate(statement: Statement, owner: str, role: str, noun: Word, name: str) -> None:
    is_former = any(word.lower in _FORMER[:2] for word in noun.children)
    statement.findings.mention(name, "thing" if role in statement.lexicon.pets else "person", certain=True)
    statement.claim(role, name, Validity("end") if is_former else _state(statement), subject=owner)
    statement.referents.known_as[owner, role] = name


def _own_phrase(statement: Statement, noun: Word) -> str | None:
    """The X of "my X" or "Ana's X"."""
    sentence = statement.clause.sentence
    if (
        any(word.lower.startswith("fav") for word in noun.children)
        or noun.lower in statement.lexicon.attributes
    ):
        possessor = noun.first("poss")
        first = max(word.i for word in possessor.subtree()) + 1 if possessor else noun.i
        words = [word.lower for word in sentence.words[first : noun.i + 1]]
        start = next((n for n, word in enumerate(words) if word.startswith("fav")), 0)
        return " ".join(word for word in words[start:] if word not in ("new", "current"))
    text = statement.phrases.noun(sentence, noun)
    return text and re.sub(r"^.*'s? ", "", text)


def _read_role(statement: Statement, head: Word) -> bool:
    """ "My sister is Ana" names her, and "my dog is a beagle" says which dog."""
    subject, clause = statement.subject, statement.clause
    assert subject.owner and subject.role
    items = statement.items([head])
    if items and all(_is_personal_name(statement, item) for item in items) and clause.subject:
        for item in items:
            _relate(statement, subject.owner, subject.role, clause.subject, item.text)
        return True
    if items and subject.role in statement.lexicon.pets and head.is_noun and clause.tense == "present":
        statement.claim(subject.role, items[0].text, subject=subject.owner)
        return True
    return False


def _is_personal_name(statement: Statement, item: Item) -> bool:
    word = item.word
    if (
        not item.is_bare
        or word.dep == "prep"
        or word.label in ("NORP", "LANGUAGE")
        or word.lower
        in statement.lexicon.traits
        | statement.lexicon.diets
        | statement.lexicon.opinions
        | statement.lexicon.professions
    ):
        return False
    if item.name:
        return not (word.text.isupper() and len(word.text) > 2) and not word.first("prep")
    return (
        word.tag == "NNP" or (word.is_noun and not statement.dictionary.knows(word.lower))
    ) and word.lower not in statement.dictionary.adjectives


def is_profession(statement: Statement, word: Word) -> bool:
    noun = singular(word.lower)
    return noun in statement.lexicon.professions or noun.endswith(_PROFESSION_ENDINGS)


def _describe_person(statement: Statement, word: Word) -> None:
    clause, lexicon = statement.clause, statement.lexicon
    sentence = clause.sentence
    is_contrast = sentence.lower(min(w.i for w in word.subtree() if w.lower != "not") - 1) == "not"
    when = _state(statement, negated=is_contrast)
    if any(child.lower in _FORMER[:3] for child in word.children):
        when = Validity("end")
    if clause.tense == "past" and clause.negated:
        return
    text = statement.phrases.noun(sentence, word) if word.is_noun or word.name else None
    if text:
        text = re.sub(r"^(?:former|retired|ex|\S+[ -]years?[ -]old) ", "", text)
    pair = f"{sentence.lower(word.i - 1)} {word.lower}"
    is_casual = any(
        child.lower in ("good", "great", "bad", "terrible", "amateur", "aspiring", "avid", "big", "much")
        for child in word.children
    )
    if word.lower in lexicon.diets or singular(word.lower) in lexicon.diets:
        statement.claim("diet", singular(word.lower), when)
    elif (
        word.lower in lexicon.traits
        or pair in lexicon.traits
        or (word.label == "NORP"
        and not word.first("det"))
    ):
        if clause.tense != "past":
            statement.claim("is", pair if pair in lexicon.traits else word.text, when)
    elif text and is_profession(statement, word) and not is_casual:
        statement.claim("works_as", text, when)
        _record_employer(statement, word, when)
    elif text and singular(word.lower) in ("fan", "lover", "enthusiast") and " " in text:
        if not word.first("prep") and (
            liked := re.sub(r"^(?:big|huge|massive|avid) ?", "", text.rsplit(" ", 1)[0])
        ):
            statement.claim("likes", liked, when)
    elif text and clause.tense == "present" and _is_personal_name(statement, Item(word, text)):
        if statement.by_speaker and clause.subject and clause.subject.lower == "i":
            statement.findings.mention(text, "person", certain=True)
            statement.claim("name", text, when)
    elif (
        text
        and word.first("det")
        and word.dep != "prep"
        and (clause.tense != "past" or (not statement.by_speaker and not statement.subject.owner))
    ):
        if is_casual and (clause.negated or word.first("prep")):
            return
        if (
            not statement.referents.role(word)
            or word.first("prep", "compound", "amod")
            or statement.by_speaker
        ):
            statement.claim(
                "was" if clause.tense == "past" else "is", text, statement.when(negated=is_contrast)
            )
    elif (
        word.lower in ("tall", "cm")
        and (height := statement.phrases.value(clause, word))
        and height[0].isdigit()
    ):
        statement.claim("height", height.removesuffix(" tall"), when, measure=True)


def _record_employer(statement: Statement, profession: Word, when: Validity) -> None:
    for prep in statement.prepositions():
        if prep.i > profession.i and prep.lower in ("at", "for", "with") and when.stance != "deny":
            for item in statement.items(prep.all("pobj"))[:1]:
                if item.name:
                    statement.findings.mention(item.text, "organization", certain=True)
                if item.name or prep.lower == "at":
                    statement.claim("works_at", item.text, when)
            return


def _describe_thing(statement: Statement, head: Word) -> None:
    clause, subject, lexicon = statement.clause, statement.subject, statement.lexicon
    noun = clause.subject
    value = statement.phrases.value(clause, head)
    if noun is None or not value:
        return
    is_quantity = head.date is not None or any(
        w.tag in ("CD", "$") or w.date for w in head.subtree() if not w.name
    )
    is_quantity = is_quantity and head.lower != "one" and not value.lower().startswith("one of")
    is_name = (head.name is not None and head.name.text == value) or value.lower() in lexicon.tools
    phrase = _own_phrase(statement, noun) if noun.first("poss") and not noun.name else None
    predicate = attribute(statement, phrase) if phrase else ""
    is_attribute = is_among(predicate, SINGLE_VALUED) or predicate in lexicon.attributes.values()
    if not is_attribute and not is_quantity and not is_name:
        if (
            head.lower in lexicon.opinions
            or head.lower in lexicon.vague
            or head.lower == "one"
            or head.lower in lexicon.fillers
        ):
            return
        if head.tag in ("JJR", "RB") or head.lower in ("like", "about", "as", "for") or noun.lower == "it":
            return
    elif is_attribute and head.lower in lexicon.opinions:
        return
    if phrase and subject.owner:
        if clause.tense == "past" and not is_attribute:
            return
        if is_quantity:
            value = re.sub(r"^(?:on|at) ", "", value)
        _record_attribute(statement, subject.owner, predicate, head, value, is_quantity)
    elif clause.tense == "past":
        if subject.named and head.is_noun:
            statement.claim("was", value)
    else:
        statement.claim("is", value, measure=is_quantity or (is_name and not subject.named))


def _record_attribute(
    statement: Statement, owner: str, predicate: str, head: Word, value: str, is_quantity: bool
) -> None:
    clause = statement.clause
    when = _state(statement)
    if head.date or any(word.date for word in head.children):  # The date is the value, not its validity.
        when = Validity(when.stance if when.stance == "deny" or clause.tense != "past" else "end")
    assert clause.subject is not None
    if any(word.lower in _FORMER for word in clause.subject.children):
        predicate, when = re.sub(rf"^(?:{'|'.join(_FORMER)})_", "", predicate), Validity("end")
    possessor = clause.subject.first("poss")
    holder = (
        statement.referents.party(possessor) if possessor and possessor.lower not in ("my", "our") else None
    )
    values = [value]
    if (
        head.is_noun
        and not is_quantity
        and head.first("conj")
        and (clause.subject.tag == "NNS" or predicate == "name")
    ):
        values = [item.text for item in statement.items([head])]
    for n, each in enumerate(values):
        if predicate == "name" and holder and holder.role and holder.owner and not holder.named:
            _relate(statement, holder.owner, holder.role, clause.subject, each)
            continue
        if predicate == "name" and (not holder or holder.person):
            statement.findings.mention(each, "person", certain=True)
        if predicate in ("lives_in", "comes_from", "works_at", "works_as"):
            each = re.sub(r"^(?:in|at|as) (?:an? |the )?", "", each)
        statement.claim(predicate, each, when, subject=owner, measure=is_quantity, joins=n > 0)


def read_naming(statement: Statement) -> bool:
    """ "Call me Bo", "I go by Bo", "my dog is called Rex"."""
    clause, subject = statement.clause, statement.subject
    given = clause.verb.first("oprd", "dobj") if clause.passive else None
    if clause.verb.lower not in ("called", "named") or given is None or clause.tense != "present":
        return False
    text = statement.phrases.noun(clause.sentence, given) or given.text
    if subject.role and subject.owner and clause.subject:
        _relate(statement, subject.owner, subject.role, clause.subject, text)
    else:
        statement.claim("name", text)
    return True
