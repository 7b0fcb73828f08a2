"""Claims from any other verb, which becomes the predicate."""

from graphmem.extraction.english.clauses import Clause
from graphmem.extraction.english.morphology import gerund, simple_past, third_person
from graphmem.extraction.english.phrases import Item
from graphmem.extraction.english.statement import Statement
from graphmem.extraction.findings import Validity

_PLACING = frozenset({"keep", "put", "store", "park", "leave"})
_OBTAINING = frozenset({"buy", "get", "make", "bake", "cook", "order"})
# With a number, these give a price or a time of day, and a new one replaces the old.
_MEASURING = frozenset({"cost", "leave", "start", "open", "close", "end", "take", "hold", "charge", "wake"})
_LOOSE = frozenset(
    {"like", "as", "because", "due", "despite", "without", "after", "before", "since", "during", "of", "than"}
)


def read_action(statement: Statement) -> None:
    clause, lexicon = statement.clause, statement.lexicon
    verb = clause.verb
    particles = [word.lower for word in verb.all("prt")]
    outing = verb.first("xcomp", "advcl") if clause.lemma == "go" else None
    if outing and outing.tag == "VBG" and outing.i == verb.i + 1 and clause.tense in ("past", "present"):
        statement.claim("went" if clause.is_done else "does", outing.lower)  # "I went hiking"
        return
    if {clause.lemma, " ".join([clause.lemma, *particles])} & lexicon.chatter or not _is_complete(clause):
        return
    if clause.tense == "progressive" and clause.lemma not in lexicon.ongoing:
        return
    if clause.able and not (clause.negated and clause.lemma in lexicon.habits):
        return
    if clause.passive:
        _read_passive(statement)
        return
    present = verb.lower if verb.tag == "VBZ" else third_person(clause.lemma)
    predicate = "_".join([simple_past(verb.lower) if clause.is_done else present, *particles])
    objects = [word for word in verb.all("dobj") if not word.date]
    if not objects and _read_prepositional(statement, predicate):
        return
    if clause.negated and statement.is_qualified(verb):
        return
    for item in statement.items(objects):
        _record(statement, predicate, item, _completion(statement, item))
    is_habit = clause.tense in ("present", "begun", "ended") and statement.subject.person
    if not objects and is_habit and " ".join([clause.lemma, *particles]) in lexicon.pastimes:
        statement.claim("does", " ".join([gerund(clause.lemma), *particles]))


def _is_complete(clause: Clause) -> bool:
    """Whether verb and object carry the meaning, unlike in "found it hard" or "keeps me going"."""
    verb = clause.verb
    if (
        not verb.text.isalpha()
        or verb.first("acomp", "oprd")
        or (verb.first("xcomp") and not verb.first("dobj"))
    ):
        return False
    if verb.lower == "got" and verb.has("'ve", "have") and verb.first("xcomp", "advcl"):
        return False
    if clause.is_done and (verb.tag in ("VBG", "VB") or (clause.negated and not clause.says("never"))):
        return False
    return not any(child.i > verb.i for child in verb.all("ccomp"))


def _record(statement: Statement, predicate: str, item: Item, completion: str = "") -> None:
    clause = statement.clause
    measure = clause.tense == "present" and clause.lemma in _MEASURING and item.is_quantity
    statement.claim(predicate, item.text + completion, statement.when(negated=item.negated), measure=measure)


def _completion(statement: Statement, item: Item) -> str:
    """To whom or where, when the object alone would mislead or say too little."""
    clause = statement.clause
    if receiver := clause.verb.first("dative"):
        noun = receiver.first("pobj") or receiver
        party = statement.referents.party(noun)
        name = statement.findings.speaker if noun.lower in ("me", "us") else party and party.name
        link = "for" if receiver.lower == "for" or clause.lemma in _OBTAINING else "to"
        return f" {link} {name}" if name else ""
    if clause.lemma in _PLACING or (clause.is_done and not item.name):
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
    is_chatter = f"{clause.lemma} {prep.lower}" in statement.lexicon.chatter
    if is_chatter or clause.able or (clause.negated and statement.is_qualified(prep)):
        return True
    items = statement.items(prep.all("pobj"))
    for item in items:
        _record(statement, f"{predicate}_{prep.lower}", item)
    return bool(items)


def _read_passive(statement: Statement) -> None:
    clause, lexicon = statement.clause, statement.lexicon
    participle = clause.verb.lower
    prep = next(statement.prepositions(), None)
    if participle in lexicon.opinions or (participle == "set" and statement.subject.person):
        return
    due = next((date for date in clause.dates if date.first >= clause.verb.end), None)
    if participle == "scheduled" and due and clause.tense == "present":
        day = clause.sentence.text[due.first : due.last].removeprefix("for ")
        statement.claim("scheduled_for", day, Validity(), measure=True)
    elif participle in lexicon.traits and statement.subject.person:
        statement.claim("is", participle)
    elif prep and prep.i <= clause.verb.i + 2 and prep.text.isalpha():
        for item in statement.items(prep.all("pobj")):
            measure = participle == "set" or (item.is_quantity and clause.tense != "past")
            value = (measure and statement.phrases.value(clause, item.word)) or item.text
            when = statement.when(negated=item.negated)
            statement.claim(f"{participle}_{prep.lower}", value, when, measure=measure)
    elif clause.tense == "present" and not statement.subject.person:
        statement.claim("is", participle)
    elif clause.dates and clause.is_done:
        statement.claim("was", " ".join([participle, *(word.lower for word in clause.verb.all("prt"))]))
