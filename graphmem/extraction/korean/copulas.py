"""Claims made with 이다: names, ages, professions and attributes."""

import re

from graphmem.extraction.findings import Validity
from graphmem.extraction.korean.phrases import Phrase
from graphmem.extraction.korean.statement import Statement
from graphmem.extraction.korean.verbs import read_verb
from graphmem.extraction.vocabulary import Lexicon

_TENS = {"스무": 20} | {
    word: 10 * n
    for n, word in enumerate(("열", "스물", "서른", "마흔", "쉰", "예순", "일흔", "여든", "아흔"), 1)
}
_ONES = {
    word: n for n, word in enumerate(("한", "두", "세", "네", "다섯", "여섯", "일곱", "여덟", "아홉"), 1)
}
_FULL_NAME = re.compile("[김이박최정강조윤장임한오서신권황안송류전홍][가-힣]{2}")
_AGE = re.compile(
    rf"(?:만 ?)?(?:(\d{{1,3}})|({'|'.join(_TENS)})? ?({'|'.join(_ONES)})?)"
    r"(?: ?[살세]|(?<=[물른흔쉰순든섯곱덟홉]))"
)


def description(value: Phrase, lexicon: Lexicon) -> tuple[str, Phrase | str] | None:
    """The predicate and object of what "X이다" says of a person."""
    noun = value.words[-1]
    if (age := _AGE.fullmatch(value.text)) and any(age.groups()):
        return "age", age[1] or str(_TENS.get(age[2], 0) + _ONES.get(age[3], 0))
    if noun in ("출신", "팬") and len(value.words) > 1:
        return "comes_from" if noun == "출신" else "likes", value.part(0, -1)
    if noun in lexicon.diets:
        return "diet", noun
    if any(noun.endswith(profession) for profession in lexicon.professions):
        return "works_as", value
    return ("is", value) if noun in lexicon.traits else None


def read_copula(statement: Statement, value: Phrase) -> None:
    clause, lexicon, subject = statement.clause, statement.lexicon, statement.subject
    topic = clause.phrase("는", "가", "")
    when = statement.when(bygone=clause.past)
    if topic is None and len(value.words) > 1 and value.words[0] in lexicon.attributes:
        topic, value = value.part(0, 1), value.part(1)
    if value.words[-1] == "중" and len(value.words) > 1:  # "근무 중이에요"
        clause.verb = value.words[-2] + "하"
        clause.phrases += [value.part(0, -2)] if len(value.words) > 2 else []
        read_verb(statement)
    elif value.mine and value.text in lexicon.roles and (topic or not statement.of_speaker):
        statement.relate(statement.speaker, lexicon.roles[value.text], topic.text if topic else subject.name)
    elif topic:
        _read_attribute(statement, topic, value, when)
    elif described := description(value, lexicon):
        statement.claim(*described, when)
        if described[0] == "works_as" and (employer := clause.phrase("에서")):
            statement.claim("works_at", employer, when)
    elif statement.is_personal_name(value) and not clause.past and not clause.negated:
        if subject.owner and subject.role:
            statement.relate(subject.owner, subject.role, value.text)
        elif clause.by_speaker or (clause.ending == "ᆸ니다" and _FULL_NAME.fullmatch(value.text)):
            statement.claim("name", value, when)


def _read_attribute(statement: Statement, topic: Phrase, value: Phrase, when: Validity) -> None:
    lexicon, subject = statement.lexicon, statement.subject
    known = "lives_in" if topic.text == "집" and value.is_named else lexicon.attributes.get(topic.text)
    predicate = known or "_".join(topic.words)
    if topic.favourite:
        predicate = f"favorite_{lexicon.favourites.get(topic.text, predicate)}"
    if (statement.is_vague(topic) and not known) or value.words[-1] in lexicon.opinions:
        return
    if predicate == "age" and (described := description(value, lexicon)):
        statement.claim(*described, when)
    elif predicate == "name" and subject.owner and subject.role:
        statement.relate(subject.owner, subject.role, value.text)
    elif known or topic.favourite or topic.mine:
        statement.claim(predicate, value, when, measure=value.is_quantity)
    elif topic.case == "는" and not statement.clause.past:
        statement.claim(
            "is",
            value,
            when,
            subject=topic.text,
            measure=value.is_quantity or value.is_named or value.words[-1] == "단계",
        )
