"""Joins a short answer to its question: "어디 사세요?" and "부산이요" make "부산 사세요"."""

import re
from typing import NamedTuple

from graphmem.extraction.korean.morphemes import NOUN_TAGS, Morpheme
from graphmem.extraction.vocabulary import Lexicon

_YES = re.compile(r"(?:네|예|응|어|맞아요?|그럼요|물론이죠)\W*")
_NO = re.compile(r"(?:아니요|아니오|아뇨|아니)\W*")
_BLANKS = [
    (re.compile(question), statement)
    for question, statement in (
        (r"(?:무슨|어떤) 일을? ?하.*", "{}로 일해요"),
        (r"(?:어떻게 되|무엇[이인입]|(?:뭐|언제|얼마|어디)(?:[예에]요|야|인가|입니|세요)).*", "{}입니다"),
        (r"몇 ?살.*", "{}입니다"),
        (r"(?:어느|어떤|무슨) \S+?(?:[을를]|(?=(?:에서?)? ))|어디|무엇을?|뭐|뭘", "{}"),
    )
]


class Reply(NamedTuple):
    statement: str
    negated: bool = False


def complete_reply(question: str, answer: str, morphemes: list[Morpheme], lexicon: Lexicon) -> Reply | None:
    question = question.rstrip("?! ").removeprefix("혹시 ")
    blank = next(
        ((found, filled) for pattern, filled in _BLANKS if (found := pattern.search(question))), None
    )
    if blank is None:
        is_no = _NO.fullmatch(answer) is not None
        return Reply(question, is_no) if is_no or _YES.fullmatch(answer) else None
    nouns = [morpheme for morpheme in morphemes if morpheme.tag in NOUN_TAGS or morpheme.tag == "MM"]
    if not nouns or len(nouns) > 6 or any(m.tag in ("VV", "VA", "XSV", "XSA", "NP") for m in morphemes):
        return None
    value = answer[nouns[0].start : nouns[-1].end]
    if value in lexicon.fillers or value in lexicon.vague or answer.endswith("?"):
        return None
    found, filled = blank
    if found[0].startswith("몇") and value.isdigit():
        value += "살"
    return Reply(question[: found.start()] + filled.format(value) + question[found.end() :])
