"""What "to be" says of a person: name, age, profession, diet and lasting traits."""

import re

from graphmem.extraction.english.morphology import singular
from graphmem.extraction.english.phrases import Item
from graphmem.extraction.english.statement import Statement
from graphmem.extraction.english.words import Word
from graphmem.extraction.findings import Validity
from graphmem.extraction.vocabulary import Lexicon

_NUMBER_WORDS = (
    "(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:[- ](?:one|two|three|four|five|six|seven|eight|nine))?"
    "|[a-z]+teen|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
)
_AGE = re.compile(
    rf" (?:(?:now|just|only|already|not|actually|an?) )*(\d{{1,3}}|{_NUMBER_WORDS})"
    r"(?:([ -]?(?:years?[ -]old|years of age|yo|y/o)\b)"
    r"|(?= ?(?:$|[,.!;](?!\d)|(?:and|but|now|today|yesterday|last|this|in|on|btw)\b)))",
    re.IGNORECASE,
)
_PROFESSION_ENDINGS = ("ologist", "ician", "ographer", "smith", "iatrist", "therapist")
_OFFICER = re.compile("c[a-z]o|ciso|[se]vp")
_FORMER = ("former", "ex", "retired")
_BEFORE_PROFESSION = re.compile(r"^(?:(?:former|retired|ex|professional|full-time|\S+[ -]years?[ -]old) )+")
# "A good cook" is a judgement, not a job.
_JUDGING = ("good", "great", "bad", "terrible", "awful", "amateur", "aspiring", "avid", "keen", "much")


def read_age(statement: Statement) -> bool:
    clause, subject = statement.clause, statement.subject
    is_now = clause.tense == "present" if clause.lemma == "be" else clause.is_done
    age = _AGE.match(clause.sentence.text, clause.verb.end)
    if not age or not is_now or not (subject.person or (age[2] and (subject.owner or subject.named))):
        return False
    if not (clause.subject and clause.subject.tag == "NNS"):
        statement.claim("age", age[1])
    return True


def names_a_job(title: str, lexicon: Lexicon) -> bool:
    noun = singular(re.split(" (?:of|at|for) ", title)[0].split()[-1].lower().removeprefix("co-"))
    return noun in lexicon.professions or noun.endswith(_PROFESSION_ENDINGS) or bool(_OFFICER.fullmatch(noun))


def is_personal_name(statement: Statement, item: Item) -> bool:
    word, lexicon = item.word, statement.lexicon
    descriptions = (lexicon.traits, lexicon.diets, lexicon.opinions, lexicon.professions)
    if not item.is_bare or word.label == "LANGUAGE" or any(word.lower in some for some in descriptions):
        return False
    if word.lower.endswith("ly") and word.lower.removesuffix("ly") in statement.dictionary.adjectives:
        return False
    if item.name:
        return not (word.text.isupper() and len(word.text) > 2)
    is_unusual = word.tag == "NNP" or (word.is_noun and not statement.dictionary.knows(word.lower))
    return is_unusual and word.lower not in statement.dictionary.adjectives


def describe_person(statement: Statement, word: Word) -> None:
    clause, lexicon = statement.clause, statement.lexicon
    sentence = clause.sentence
    if clause.tense == "past" and clause.negated:
        return
    start = min(part.i for part in word.subtree() if part.lower != "not" or part is word)
    when = statement.state(negated=sentence.lower(start - 1) == "not")
    if word.has(*_FORMER):
        when = Validity("end")
    pair = f"{sentence.lower(word.i - 1)} {word.lower}"
    if word.dep == "prep":
        _read_situation(statement, word, when)
    elif singular(word.lower) in lexicon.diets:
        statement.claim("diet", singular(word.lower), when)
    elif word.lower in lexicon.traits or pair in lexicon.traits or (word.label == "NORP" and not word.name):
        if clause.tense != "past":
            statement.claim("is", pair if pair in lexicon.traits else word.text, when)
    elif word.lower == "tall" and (height := statement.phrases.value(clause, word)) and height[0].isdigit():
        statement.claim("height", height.removesuffix(" tall"), when, measure=True)
    elif (word.is_noun or word.name) and (text := statement.phrases.noun(sentence, word)):
        _read_noun(statement, Item(word, _BEFORE_PROFESSION.sub("", text)), when)


def _read_situation(statement: Statement, prep: Word, when: Validity) -> None:
    """ "On a keto diet", "no longer at Acme"."""
    for item in statement.items(prep.all("pobj")):
        if prep.lower == "on" and item.text.endswith(" diet"):
            statement.claim("diet", item.text.removesuffix(" diet"), when)
        elif item.name and prep.lower in ("at", "with") and statement.clause.says("longer", "anymore"):
            predicate = {"person": "partner", "place": None}.get(item.name.type, "works_at")
            if predicate and (predicate == "works_at" or prep.lower == "with"):
                statement.claim(predicate, item.text, when)


def _read_noun(statement: Statement, item: Item, when: Validity) -> None:
    clause, word = statement.clause, item.word
    noun = singular(word.lower)
    is_past = clause.tense == "past" and clause.lemma == "be"
    if names_a_job(item.text, statement.lexicon) or word.has("professional"):
        if not word.has(*_JUDGING):
            _read_job(statement, item.text, when)
    elif noun in ("fan", "lover", "enthusiast"):
        if liked := re.sub(r"^(?:big|huge|massive|avid)\b ?", "", item.text.rpartition(" ")[0]):
            statement.claim("likes", liked, when)
    elif is_personal_name(statement, item):
        is_addressed = clause.sentence.lower((word.name.words[0] if word.name else word).i - 1) == ","
        is_a_handle = bool(re.search(r"[\d_@]", item.text))
        if not (is_past or is_addressed or is_a_handle) and clause.subject and clause.subject.lower == "i":
            statement.findings.mention(item.text, "person", certain=True)
            statement.claim("name", item.text, when)
    elif word.first("det") and not word.has(*_JUDGING) and not (is_past and statement.by_speaker):
        statement.claim("was" if is_past else "is", item.text, statement.when() if is_past else when)
    for origin in statement.items(
        [n for prep in word.all("prep") if prep.lower == "from" for n in prep.all("pobj")]
    ):
        if origin.word.label == "GPE" and when.stance == "assert":
            statement.claim("comes_from", origin.text)


def _read_job(statement: Statement, title: str, when: Validity) -> None:
    """In "the CTO of Acme" the name is the employer, but not in "the VP of Sales at Acme"."""
    employers = statement.items(statement.governed_by("at", "for", "with"))[:1]
    job, _, of = title.partition(" of ")
    is_a_field = bool(employers) or not of[:1].isupper() or statement.dictionary.knows(of.lower())
    statement.claim("works_as", title if is_a_field else job, when)
    if when.stance == "deny":
        return
    if not is_a_field:
        statement.findings.mention(of, "organization", certain=True)
        statement.claim("works_at", of, when)
    for item in employers:
        if item.name:
            statement.findings.mention(item.text, "organization", certain=True)
        if item.name or (item.word.head is not None and item.word.head.lower == "at"):
            statement.claim("works_at", item.text, when)
