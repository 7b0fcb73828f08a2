"""Claims made with verbs and adjectives."""

import re

from graphmem.extraction.korean.phrases import Phrase
from graphmem.extraction.korean.statement import Party, Statement
from graphmem.inference.classifier import change_in
from graphmem.text.predicates import LASTING

_ALLERGY = re.compile(" ?(?:알레르기|알러지)$")
_SCHOOL = re.compile("(?:학교|대학|대학원|[가-힣]{2}대)$")
# Plain and polite orders end like statements.
_ALSO_ORDERS = ("어", "어요", "아", "아요")


def read_verb(statement: Statement) -> None:
    clause = statement.clause
    if clause.verb == "없":
        clause.verb, clause.negated = "있", True
    if not (_read_allergy(statement) or _read_switch(statement) or _read_frames(statement)):
        _read_unlisted(statement)


def _read_allergy(statement: Statement) -> bool:
    clause = statement.clause
    allergy = next((phrase for phrase in clause.phrases if _ALLERGY.search(phrase.text)), None)
    if not allergy or clause.verb not in ("있", "심하", "생기"):
        return False
    cause = clause.phrase("에") or allergy
    for phrase in (*cause.others, cause):
        if text := _ALLERGY.sub("", phrase.text):
            statement.claim("allergic_to", text, statement.when(bygone=clause.past and clause.verb != "생기"))
    return True


def _read_switch(statement: Statement) -> bool:
    clause, lexicon = statement.clause, statement.lexicon
    old, new, thing = clause.phrase("에서"), clause.phrase("로"), clause.phrase("를", "는", "가", "")
    if not (new and clause.is_done):
        return False
    is_a_value = ((new.is_quantity and not clause.dates) or new.words[-1] == "단계") and change_in(
        new.source
    )["replaces"] > 0.5
    if clause.verb not in lexicon.switches and not (is_a_value and thing):
        return False
    subject, measure = None, False
    if thing and thing.text in lexicon.attributes:
        predicate, measure = lexicon.attributes[thing.text], new.is_quantity
    elif thing and (is_a_value or not (thing.is_named or statement.activity_with(thing, ""))):
        subject, predicate, measure = thing.text, "is", True
    else:
        old = old or thing
        otherwise = "works_at" if clause.verb == "옮기" else "uses"
        predicate = statement.activity_with(
            new, "lives_in" if lexicon.types.get(new.text) == "place" else otherwise
        )
    if old:
        statement.claim(predicate, old, statement.when("end"), subject=subject, measure=measure)
    statement.claim(predicate, new, subject=subject, measure=measure)
    return True


def _read_frames(statement: Statement) -> bool:
    clause, frames = statement.clause, statement.frames()
    marked = [(phrase, phrase.case) for phrase in clause.phrases if phrase.case in frames]
    # Speech drops particles, and 는 hides the one that it replaces.
    loose = [
        phrase for phrase in clause.phrases if phrase.case in ("", "는", "가") and phrase.case not in frames
    ]
    if frames and loose and not marked:
        marked = [(loose.pop(), next(iter(frames)))]
    if not marked:
        if statement.lexicon.stops.get(f"를 {clause.verb}") == "works_at" and clause.is_done:
            statement.claim("works_at", "", statement.when("end"))
        elif clause.verb == "이사하" and clause.is_done and not clause.phrases:
            statement.claim("lives_in", "", statement.when("end"))
        return bool(frames) and clause.verb.removesuffix("하") not in statement.lexicon.pastimes
    if clause.verb == "있":
        _read_having(statement, marked[0][0])
        return True
    if loose and loose[0].case and statement.of_speaker and not clause.by_speaker:
        if statement.is_vague(loose[0]):
            return True
        statement.subject = Party(loose[0].text)
    for phrase, case in marked:
        frame = f"{case} {clause.verb}"
        if frame in statement.lexicon.stops:
            _record_stop(statement, frames[case], phrase)
        else:
            _record(statement, frame, *_refined(statement, frames[case], phrase))
    return True


def _read_having(statement: Statement, thing: Phrase) -> None:
    """있다 is also "to be somewhere", so only what people plainly have is believed."""
    clause, roles = statement.clause, statement.lexicon.roles
    thing = next((phrase for phrase in clause.phrases if phrase.words[0] in roles), thing)
    is_owned = thing.words[0] in roles or clause.by_speaker or not statement.of_speaker
    if is_owned and not clause.past and not clause.phrase("에"):
        counts = [phrase.text for phrase in clause.phrases if phrase is not thing and phrase.is_quantity]
        statement.claim("has", " ".join([thing.text, *counts]) if counts else thing)


def _record_stop(statement: Statement, predicate: str, phrase: Phrase) -> None:
    when = statement.when("end")
    if phrase.words[-1] in statement.lexicon.jobs:
        statement.claim("works_at", phrase.part(0, -1).text, when)
    elif predicate == "does":
        is_pastime = phrase.words[-1] in statement.lexicon.pastimes or statement.clause.verb in ("끊", "접")
        is_employer = phrase.is_named and not is_pastime
        statement.claim(statement.activity_with(phrase, "works_at" if is_employer else "does"), phrase, when)
    else:
        statement.claim(predicate, phrase, when)


def _refined(statement: Statement, predicate: str, phrase: Phrase) -> tuple[str | None, Phrase]:
    """Verbs such as 하다 and 다니다 take their meaning from their object."""
    lexicon, noun = statement.lexicon, phrase.words[-1]
    if predicate == "does":
        is_pastime = noun in lexicon.pastimes or statement.clause.is_habit
        return statement.activity_with(phrase, "does" if is_pastime else "") or None, phrase
    if predicate == "works_at":
        if _SCHOOL.search(noun) and statement.clause.verb == "다니":
            return "studies_at", phrase
        if noun in lexicon.pastimes and statement.clause.verb == "다니":
            return "goes_to", phrase
        if lexicon.types.get(phrase.text) == "place":
            return "works_in", phrase
        return None if phrase.text in lexicon.jobs else predicate, phrase
    if predicate == "lives_in" and noun in lexicon.homes:
        return (predicate, phrase.part(0, 1)) if phrase.is_named else ("home", phrase)
    return predicate, phrase


def _record(statement: Statement, frame: str, predicate: str | None, phrase: Phrase) -> None:
    clause, lexicon = statement.clause, statement.lexicon
    bygone = clause.past and frame in lexicon.states
    if bygone and not clause.formerly and predicate not in LASTING:
        predicate, bygone = lexicon.events.get(frame), False
    if predicate:
        statement.claim(predicate, phrase, statement.when(bygone=bygone), measure=predicate == "set_to")


def _read_unlisted(statement: Statement) -> None:
    """A verb that the vocabulary lacks keeps its dictionary form."""
    clause, lexicon = statement.clause, statement.lexicon
    topic, thing = clause.phrase("는"), clause.phrase("를")
    noun = clause.verb.removesuffix("하")
    if clause.verb in lexicon.chatter or clause.verb in lexicon.opinions:
        return
    if clause.is_adjective:
        _read_adjective(statement, topic)
    elif noun in lexicon.diets and not clause.past:
        statement.claim("diet", noun)
    elif noun in lexicon.pastimes and (clause.formerly or not clause.past):
        statement.claim("does", noun, statement.when(bygone=clause.past))
    elif topic and not thing and clause.past and clause.dates and statement.of_speaker:
        statement.claim(clause.verb + "다", topic)
    elif thing and (clause.past or clause.ending not in _ALSO_ORDERS or clause.by_speaker or topic):
        doer = topic or clause.phrase("가")
        statement.claim(clause.verb + "다", thing, subject=doer.text if doer else None)


def _read_adjective(statement: Statement, topic: Phrase | None) -> None:
    clause, subject = statement.clause, statement.subject
    about = topic.text if topic and not statement.is_vague(topic) else subject.owner and subject.name
    if about and not clause.past and not clause.by_speaker:
        detail = clause.phrase("가")
        lead = detail.source[detail.morphemes[0].start : detail.morphemes[-1].end + 1] if detail else ""
        statement.claim("is", f"{lead} {clause.verb}다".strip(), subject=about)
