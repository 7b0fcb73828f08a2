"""Claims from any other verb, which becomes the predicate."""

from graphmem.language.extraction.english.frames import is_qualified
from graphmem.language.extraction.english.morphology import gerund, simple_past, third_person
from graphmem.language.extraction.english.phrases import Item
from graphmem.language.extraction.english.statement import Statement
from graphmem.language.extraction.english.words import Word

_PLACING = frozenset({"keep", "put", "store", "park", "leave"})
_LOOSE = frozenset(
    {
        "like",
        "as",
        "because",
        "due",
        "despite",
        "without",
        "after",
        "before",
        "since",
        "during",
        "of",
        "than",
        "about",
    }
)


def read_action(statement: Statement) -> None:
    clause, lexicon = statement.clause, statement.lexicon
    verb = clause.verb
    particles = [word.lower for word in verb.all("prt")]
    if clause.lemma in lexicon.chatter or " ".join([clause.lemma, *particles]) in lexicon.chatter:
        return
    if not verb.text.isalpha() or (verb.first("xcomp", "acomp", "oprd") and not _has_purpose(verb)):
        return
    if any(child.i > verb.i for child in verb.all("ccomp")) or (clause.able and not clause.negated):
        return
    is_past = clause.tense in ("past", "perfect")
    if is_past and ((clause.negated and not clause.says("never")) or verb.tag in ("VBG", "VB")):
        return
    if clause.tense == "progressive" and clause.lemma not in lexicon.ongoing:
        return
    if clause.passive:
        _read_passive(statement)
        return
    form = simple_past(verb.lower) if is_past else third_person(clause.lemma)
    predicate = "_".join([form, *particles])
    objects = [word for word in verb.all("dobj") if not word.date]
    if objects:
        if (
            (clause.negated
            and is_qualified(statement, verb))
            or (clause.able
            and clause.lemma not in lexicon.habits)
        ):
            return
        for item in statement.items(objects):
            _record(statement, predicate, item, _completion(statement, item, is_past))
    elif not _read_prepositional(statement, predicate) and clause.lemma in lexicon.pastimes and not is_past:
        if not (clause.negated and is_qualified(statement, verb)) and clause.tense != "progressive":
            statement.claim("does", " ".join([gerund(clause.lemma), *particles]))


def _has_purpose(verb: Word) -> bool:
    """ "I bought a van to carry the gear" is complete without its ending."""
    return verb.first("dobj") is not None and not verb.first("acomp", "oprd")


def _record(statement: Statement, predicate: str, item: Item, completion: str = "") -> None:
    is_setting = statement.clause.tense == "present" and predicate.split("_")[0] in (
        "costs",
        "leaves",
        "starts",
        "opens",
        "closes",
        "ends",
        "takes",
        "holds",
        "pays",
        "charges",
        "wakes",
        "gets",
    )
    is_quantity = item.word.tag == "CD" or item.word.first("nummod") is not None
    statement.claim(
        predicate,
        item.text + completion,
        statement.when(negated=item.negated),
        measure=is_setting and is_quantity,
    )


def _completion(statement: Statement, item: Item, is_past: bool) -> str:
    """To whom or where, when the object alone would mislead or say too little."""
    clause = statement.clause
    if receiver := clause.verb.first("dative"):
        noun = receiver.first("pobj") or receiver
        party = statement.referents.party(noun)
        name = statement.findings.speaker if noun.lower in ("me", "us") else party and party.name
        word = (
            "for"
            if receiver.lower == "for" or clause.lemma in ("buy", "get", "make", "bake", "cook")
            else "to"
        )
        return f" {word} {name}" if name else ""
    if clause.lemma in _PLACING or (is_past and not item.name):
        for prep in statement.prepositions():
            if prep.i == item.word.i + 1 and prep.lower not in _LOOSE:
                text = statement.phrases.prepositional(clause.sentence, prep)
                return f" {text}" if text else ""
    return ""


def _read_prepositional(statement: Statement, predicate: str) -> bool:
    clause = statement.clause
    prep = next(statement.prepositions(), None)
    if prep is None or prep.lower in _LOOSE or prep.i > clause.verb.i + 3 or not prep.text.isalpha():
        return False
    if (
        f"{clause.lemma} {prep.lower}" in statement.lexicon.chatter
        or clause.able
        or (clause.negated and is_qualified(statement, prep))
    ):
        return True
    items = statement.items(prep.all("pobj"))
    for item in items:
        _record(statement, f"{predicate}_{prep.lower}", item)
    return bool(items)


def _read_passive(statement: Statement) -> None:
    clause = statement.clause
    participle = clause.verb.lower
    if participle in statement.lexicon.opinions:
        return
    if participle in statement.lexicon.traits:
        statement.claim("is", participle)
        return
    prep = next(statement.prepositions(), None)
    if prep and prep.i <= clause.verb.i + 2 and prep.text.isalpha():
        for item in statement.items(prep.all("pobj")):
            is_quantity = item.word.tag == "CD" or item.word.first("nummod") is not None
            is_setting = participle == "set" or (is_quantity and clause.tense != "past")
            value = statement.phrases.value(clause, item.word) if is_setting else None
            value = value.removeprefix(f"{prep.lower} ") if value else item.text
            statement.claim(
                f"{participle}_{prep.lower}", value, statement.when(negated=item.negated), measure=is_setting
            )
    elif clause.tense == "present" and not statement.subject.person:
        statement.claim("is", participle)
    elif clause.dates and clause.tense in ("past", "perfect"):
        statement.claim("was", " ".join([participle, *(word.lower for word in clause.verb.all("prt"))]))
