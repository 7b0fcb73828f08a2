"""Who answers for a thing. The thing is the subject, so that the next holder replaces the last."""

from graphmem.extraction.english.statement import Statement
from graphmem.extraction.english.words import Word
from graphmem.extraction.records import USER

_GIVES = ("hand", "transfer", "assign", "reassign")
_GROUPS = ("team", "squad", "group", "department")


def read_duty(statement: Statement) -> bool:
    clause, duties = statement.clause, statement.lexicon.duties
    verb, after = clause.verb, clause.sentence.text[clause.verb.end :].lower()
    stem = f"be {verb.lower}" if clause.passive else clause.lemma
    frames = (frame for frame in duties if f"{stem}{after} ".startswith(f"{frame} "))
    if (frame := max(frames, key=len, default=None)) is None or clause.subject is None or clause.able:
        return False
    last = clause.sentence.words[verb.i + frame.count(" ") - stem.count(" ")]
    objects = last.all("pobj") or verb.all("dobj")
    is_handover = frame in (*_GIVES, "take over", "be reassigned to")
    if clause.passive:
        things, holders = [clause.subject], objects
    else:
        things, holders = objects, statement.governed_by("to") if frame in _GIVES else [clause.subject]
    is_now = clause.tense in ("present", "progressive") or (clause.passive and "assign" in frame)
    if not (
        clause.is_done or clause.tense == "progressive" if is_handover else is_now or clause.tense == "ended"
    ):
        return False
    thing = len(things) == 1 and _thing(statement, things[0])
    holder = holders and _holder(statement, holders[0])
    if not (thing and holder) or (holder == USER and not is_handover):
        return False
    when = statement.when("end" if clause.negated and clause.says("longer", "anymore") else "assert")
    is_unsure = not is_handover or clause.tense == "progressive"
    # "Ana and Bo own it" is read once for each.
    is_shared = bool(holders[0].first("conj")) or holders[0].dep == "conj"
    statement.findings.mention(thing)
    statement.claim(
        duties[frame], holder, when, subject=thing, measure=True, tentative=is_unsure, joins=is_shared
    )
    return True


def _thing(statement: Statement, noun: Word) -> str | None:
    """Something in particular, unlike "a boat"."""
    if (
        noun.has("a", "an")
        or any(each.i < noun.i for each in noun.all("nummod"))
        or statement.referents.role(noun)
    ):
        return None
    last = next((word for word in reversed(noun.all("appos")) if word.i == noun.i + 1), noun)
    text = statement.phrases.noun(statement.clause.sentence, noun)
    is_particular = noun.name or noun.has("the", "our") or statement.clause.lemma != "own" or noun.tag == "NN"
    return (
        f"{text} {last.text}"
        if text and last is not noun and not noun.name
        else text
        if is_particular
        else None
    )


def _holder(statement: Statement, noun: Word) -> str | None:
    is_subject = noun is statement.clause.subject
    if noun.lower == "me":
        return statement.findings.speaker
    party = statement.subject if is_subject else statement.referents.party(noun)
    if not party or not (party.named or noun.lower in _GROUPS):
        return None
    if not (noun.name and noun.name.type == "organization"):
        statement.findings.mention(
            party.name, "organization" if noun.lower in _GROUPS else "person", certain=True
        )
    return party.name
