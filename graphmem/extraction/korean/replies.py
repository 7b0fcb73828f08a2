"""Joins a short answer to its question: "어디 사세요?" and "부산이요" make "부산 사세요"."""

import re
from typing import NamedTuple

from graphmem.extraction.korean.morphemes import NOUN_TAGS, Morpheme
from graphmem.extraction.passages import asked_for
from graphmem.extraction.vocabulary import Lexicon

_YES = re.compile(r"(?:네|예|응|어|맞아요?|그럼요|물론이죠)\W*")
_NO = re.compile(r"(?:아니요|아니오|아뇨|아니)\W*")
_BLANKS = [
    (re.compile(question), statement)
    for question, statement in (
        (r"(?:어떻게 되|무엇[이인입]|(?:뭐|언제|얼마|어디)(?:[예에]요|야|인가|입니|세요)).*", "{}입니다"),
        (r"몇 ?살.*", "{}입니다"),
        (r"(?:어느|어떤|무슨) \S+?(?:[을를]|(?=(?:에서?)? ))|어디|무엇을?|뭐|뭘", "{}"),
    )
]
_ANSWERS = {
    "name": "이름은 {}입니다",
    "age": "{}입니다",
    "lives_in": "{}에 살아요",
    "comes_from": "고향은 {}입니다",
    "works_at": "{}에서 일해요",
    "works_as": "{}로 일해요",
    "studies_at": "{}에서 공부해요",
    "allergic_to": "{} 알레르기가 있어요",
    "diet": "{}입니다",
    "has": "{} 키워요",
}


class Reply(NamedTuple):
    statement: str
    negated: bool = False


def complete_reply(question: str, answer: str, morphemes: list[Morpheme], lexicon: Lexicon) -> Reply | None:
    asked = asked_for(question, lexicon.roles)
    question = question.rstrip("?! ").removeprefix("혹시 ")
    blanks = (
        question[: found.start()] + filled + question[found.end() :]
        for pattern, filled in _BLANKS
        if (found := pattern.search(question))
    )
    blank = next(blanks, None)
    is_no = _NO.fullmatch(answer) is not None
    if blank is None and (is_no or _YES.fullmatch(answer)):
        return Reply(question, is_no)
    nouns = [morpheme for morpheme in morphemes if morpheme.tag in NOUN_TAGS or morpheme.tag == "MM"]
    if not nouns or len(nouns) > 6 or any(m.tag in ("VV", "VA", "XSV", "XSA", "NP") for m in morphemes):
        return None
    value = answer[nouns[0].start : nouns[-1].end]
    if value in lexicon.fillers or value in lexicon.vague or answer.endswith("?"):
        return None
    if value.isdigit() and (asked == "age" or "몇" in question):
        value += "살"
    statement = _ANSWERS.get(asked, blank)
    return Reply(statement.replace("{}", value.removesuffix(" 알레르기"))) if statement else None
