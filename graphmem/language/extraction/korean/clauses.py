"""Splits morphemes into clauses. Each ends in a verb, whose endings say whether it is asserted."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from graphmem.language.dates import DateMention
from graphmem.language.extraction.korean.phrases import NOUN_TAGS, Morpheme, Phrase, case_of, spaced
from graphmem.language.extraction.vocabulary import Lexicon

COPULA = "이"
_SPEAKER = frozenset({"나", "저", "난", "전", "내", "제", "우리", "저희"})
_VERB_TAGS = frozenset({"VV", "VA", "VX", "VCP", "VCN", "XSV", "XSA"})
_STATING = re.compile(
    r"[어아여][요용]?|[예에]요|야|요|[ᆫ는]?다|[ᆸ습]니다|[음ᆷ]|거든요?|[ᆫ는]?답니다|지요?|죠|[ᆫ은는]데요?|고요?|구요"
    r"|지만|[어아라]서|으?니까|으?며|으?면서|다가|으나|잖아요?|라"
)
_ASKING = frozenset(
    {"어디", "뭐", "무엇", "누구", "언제", "왜", "어떻게", "무슨", "어느", "몇", "얼마", "어떤", "혹시"}
)
_FORMERLY = frozenset({"예전", "옛날", "한때", "과거", "이전"})
_TIMES = _FORMERLY | {
    "지금",
    "현재",
    "요즘",
    "요새",
    "최근",
    "이제",
    "매일",
    "평소",
    "이번",
    "원래",
    "사실",
    "이상",
    "그동안",
    "매주",
    "주말",
    "아침",
    "저녁",
    "얼마",
}


@dataclass(slots=True)
class Clause:
    phrases: list[Phrase] = field(default_factory=list)
    dates: list[DateMention] = field(default_factory=list)
    verb: str = ""
    is_adjective: bool = False
    complement: Phrase | None = None
    """The noun before 이다 or 아니다."""
    by_speaker: bool = False
    negated: bool = False
    past: bool = False
    formerly: bool = False
    asserted: bool = True
    also: bool = False
    ending: str = ""
    closes_sentence: bool = False


class ClauseSplitter:
    """Reads one sentence from left to right."""

    def __init__(
        self, text: str, morphemes: list[Morpheme], dates: list[DateMention], lexicon: Lexicon
    ) -> None:
        self._text = text
        self._morphemes = morphemes
        self._dates = dates
        self._lexicon = lexicon
        self._i = 0
        self._clause = Clause()
        self._pending = Phrase(text, [])

    def clauses(self, *, answering: bool = False) -> list[Clause]:
        """With `answering`, a question's own endings are taken as a statement's."""
        clauses = list(self._scan())
        if clauses and answering:
            clauses[-1].asserted = clauses[-1].asserted or clauses[-1].ending in (
                "세요",
                "나요",
                "가요",
                "ᆸ니까",
                "니",
            )
        elif clauses and "?" in self._text[-3:]:
            clauses[-1].asserted = False
        for clause, following in reversed(list(itertools.pairwise(clauses))):
            # In "살고 일하고 싶어요" the last verb's mood reaches back over 고.
            if clause.ending == "고" and not clause.past and not following.by_speaker:
                clause.asserted &= following.asserted or clause.verb == COPULA
                clause.formerly |= following.formerly
        for clause, following in itertools.pairwise(clauses):
            following.asserted &= clause.ending not in ("면", "으면", "다면", "ᆫ다면", "라면", "는다면")
        return clauses

    def _peek(self, offset: int = 0) -> Morpheme:
        i = self._i + offset
        return self._morphemes[i] if 0 <= i < len(self._morphemes) else Morpheme("", "", -1, -1)

    def _take(self, *forms: str) -> bool:
        """Steps over these morphemes, if they come next. A form may list alternatives with "|"."""
        if all(self._peek(n).form in form.split("|") for n, form in enumerate(forms)):
            self._i += len(forms)
            return True
        return False

    def _scan(self) -> Iterator[Clause]:
        while self._i < len(self._morphemes):
            morpheme = self._peek()
            if (
                morpheme.form in _ASKING and self._peek(1).form != "전"
            ) or morpheme.form in self._lexicon.hedges:
                self._clause.asserted = False
            if self._skip_time() or self._read_speaker():
                continue
            if morpheme.tag in _VERB_TAGS:
                if self._read_verb():
                    yield self._clause
                    self._clause = Clause()
                continue
            self._i += 1
            if morpheme.tag in NOUN_TAGS or self._joins_noun(morpheme):
                self._pending.morphemes.append(morpheme)
            elif morpheme.form == "(":
                while self._peek().tag and not self._take(")"):
                    self._i += 1
            elif (morpheme.tag.startswith("J") and morpheme.tag != "JKG") or morpheme.form == ",":
                self._clause.also |= morpheme.form == "도"
                self._close_phrase(case_of(morpheme))
            elif morpheme.tag == "MAG":
                self._close_phrase("")
                self._clause.negated |= morpheme.form in ("안", "못")

    def _joins_noun(self, morpheme: Morpheme) -> bool:
        is_count = morpheme.tag == "MM" and self._peek().tag == "NNB"
        is_sign = (
            morpheme.form in ("%", "+", "++", "#", "-", "/", "℃") and self._peek(-2).end == morpheme.start
        )
        return is_count or (is_sign and bool(self._pending.morphemes))

    def _skip_time(self) -> bool:
        """Time words look like nouns, and are nobody's subject or object."""
        morpheme = self._peek()
        date = next((date for date in self._dates if date.first <= morpheme.start < date.last), None)
        if date:
            stop = next(
                (n for n in range(self._i, len(self._morphemes)) if self._morphemes[n].start >= date.last),
                len(self._morphemes),
            )
            if self._peek(stop - self._i).tag == "VCP" and date.role != "for":
                self._pending.morphemes += self._morphemes[self._i : stop]  # "생일은 3월 5일이에요"
                self._i = stop
                return True
            self._clause.dates.append(date)
            self._i = stop
        elif (
            (morpheme.form in _TIMES or (morpheme.form == "전" and self._peek(1).form == "에"))
            and self._peek(-1).end <= morpheme.start - 1
        ) or (self._i == 0 and morpheme.form in _TIMES):
            if (self._peek(1).tag in ("NNG", "NNP") and self._peek(1).start == morpheme.end) or self._peek(
                1
            ).form in ("을", "를"):
                return False
            self._clause.formerly |= morpheme.form in _FORMERLY or (
                morpheme.form == "전" and self._peek(-1).form != "얼마"
            )
            self._i += 1
        else:
            return False
        self._close_phrase("")
        while self._peek().tag.startswith("J") or self._peek().form == "쯤":
            self._i += 1
        return True

    def _read_speaker(self) -> bool:
        morpheme = self._peek()
        starts_word = self._peek(-1).end < morpheme.start or self._i == 0
        if (
            morpheme.form not in _SPEAKER
            or not starts_word
            or not (morpheme.tag in ("NP", "MM") or self._i == 0)
        ):
            return False
        if morpheme.tag[0] == "V":
            return False
        self._i += 1
        if self._take("의") or (
            morpheme.form in ("내", "제", "우리", "저희") and not self._peek().tag.startswith("J")
        ):
            self._pending.mine = True
            if self._peek(1).tag in ("NNG", "NNP"):
                self._take("집")  # "우리 집 개" is just "our dog".
            return True
        particle = case_of(self._peek()) if self._peek().tag.startswith("J") else ""
        self._clause.by_speaker |= particle in ("", "는", "가")
        while self._peek().tag.startswith("J"):
            self._i += 1
        return True

    def _close_phrase(self, case: str) -> None:
        phrase = self._pending
        if not phrase.morphemes:
            return
        phrase.case = case
        phrases = self._clause.phrases
        while phrases and phrases[-1].case == "와" and case != "와":
            phrase.others.insert(0, phrases.pop())
        phrases.append(phrase)
        self._pending = Phrase(self._text, [])

    def _read_verb(self) -> bool:
        """Reads a verb with all its endings. True if that ends the clause."""
        clause, morpheme = self._clause, self._peek()
        start = morpheme.start
        self._i += 1
        verb = morpheme.form
        if morpheme.tag in ("XSV", "XSA") and self._pending.morphemes:
            stem = spaced(self._pending.morphemes)[-1]
            del self._pending.morphemes[-len(stem) :]
            start = stem[0].start
            verb = self._text[start : stem[-1].end] + verb
        if morpheme.tag == "VCP":
            clause.complement = self._pending if self._pending.morphemes else None
            self._pending = Phrase(self._text, [])
        self._close_phrase("")
        if verb == "말" or (verb == "아니" and self._peek().form == "라"):
            self._i += 1
            if clause.phrases:  # "A 말고 B", "A가 아니라 B"
                clause.phrases[-1].case, clause.phrases[-1].denied = "와", True
            return False
        if morpheme.tag == "VCN":
            verb, clause.negated = COPULA, True
            clause.complement = clause.phrases.pop() if clause.phrases else None
        clause.verb, clause.is_adjective = verb, morpheme.tag in ("VA", "XSA")
        self._join_light_verb()
        self._read_auxiliaries()
        return self._read_ending(start)

    def _join_light_verb(self) -> None:
        """ "운전 안 해", "이사를 했어" and "이사 왔어" are 운전하다 and 이사하다."""
        clause = self._clause
        last = clause.phrases[-1] if clause.phrases else None
        if not last or last.case not in ("", "를", "는") or last.others:
            return
        noun = last.words[-1]
        is_known = any(
            frame.endswith(f" {noun}하")
            for frame in (*self._lexicon.states, *self._lexicon.starts, *self._lexicon.stops)
        )
        if is_known and (clause.verb == "하" or (noun == "이사" and clause.verb in ("오", "가"))):
            clause.verb = noun + "하"
            clause.phrases[-1:] = [last.part(0, -1)] if len(last.words) > 1 else []

    def _read_auxiliaries(self) -> None:
        clause = self._clause
        while True:
            morpheme = self._peek()
            if morpheme.tag == "EP":
                self._i += 1
                clause.past |= morpheme.form[0] in "었았였"
                clause.formerly |= len(morpheme.form) == 2 and clause.past
                clause.asserted &= morpheme.form != "겠"
            elif (
                self._take("지", "않|못하")
                or self._take("지|진", "는|도|ᆫ", "않|못하")
                or self._take("지", "못", "하")
                or self._take("ᆯ|을", "수|줄", "없|모르")
                or self._take("ᆯ|을", "수", "가", "없")
            ):
                clause.negated = True
            elif self._take("곤", "하"):
                clause.formerly = True
            elif self._take("ᆫ|은", "지"):
                self._read_duration()
            elif self._take("기", "시작", "하", "었") or self._take("게", "되", "었"):
                clause.past = any(frame.endswith(f" {clause.verb}") for frame in self._lexicon.starts)
            elif not (
                self._take("고|어|아", "있|계시")
                or self._take("는", "중", "이")
                or self._take("어|아", "버리|오|두|놓")
                or self._take("ᆯ|을", "줄", "알")
            ):
                return

    def _read_duration(self) -> None:
        """ "산 지 3년 됐어요" says that it still holds."""
        while self._peek().tag and self._peek().tag not in ("EF", "EC"):
            start = self._peek().start
            self._clause.dates += [date for date in self._dates if date.first == start]
            self._i += 1

    def _read_ending(self, start: int) -> bool:
        clause, ending = self._clause, self._peek()
        if self._take("ᆯ", "음") or self._take("는|ᆫ|은", "데"):
            return True
        if ending.tag == "ETM" or (ending.tag == "ETN" and ending.form == "기"):
            self._i += 1
            if (
                self._peek().tag == "NNB" and self._peek(1).tag in ("VA", "VCP")
            ) or self._peek().form in self._lexicon.hedges:
                clause.asserted = False  # "살 거예요", "사는 것 같아요", "이사할 계획이에요"
                clause.ending = ending.form
                self._i += 1
                return True
            self._embed(start, ending)
            return False
        self._i += ending.tag.startswith("E")
        clause.ending = ending.form
        if clause.verb == COPULA and ending.form == "라고" and self._peek().form in ("하", "부르"):
            is_own_name = self._peek(1).tag != "EP" and not clause.phrases
            clause.verb, clause.asserted = "라고", is_own_name
            self._i = len(self._morphemes)
            return True
        if ending.form == "다가":
            clause.past = clause.formerly = True
        if self._peek().tag == "VX" or (ending.tag.startswith("E") and not _STATING.fullmatch(ending.form)):
            clause.asserted = False
            while self._peek().tag in ("VX", "EP") or (
                self._peek(-1).tag in ("VX", "EP") and self._peek().tag.startswith("E")
            ):
                self._i += 1
        clause.closes_sentence = self._peek(-1).tag == "EF"
        return True

    def _embed(self, start: int, ending: Morpheme) -> None:
        """A verb that only describes the next noun, or stands as one."""
        inner = self._clause
        outer = [phrase for phrase in inner.phrases if phrase.case == "는"]
        arguments = [phrase for phrase in inner.phrases if phrase.case != "는"]
        self._clause = Clause(
            outer,
            inner.dates if inner.is_adjective else [],
            by_speaker=inner.by_speaker,
            asserted=inner.asserted,
        )
        if ending.tag == "ETN" or self._take("거|것"):
            nouns = [phrase.text for phrase in arguments if phrase.case in ("", "를")]
            activity = (
                inner.verb.removesuffix("하")
                if len(inner.verb) > 2 and inner.verb.endswith("하")
                else inner.verb + "기"
            )
            text = " ".join([*nouns, activity])
            self._pending = Phrase(text, [Morpheme(text, "NNG", 0, len(text))])
        elif inner.verb == "좋아하" and not inner.negated:
            self._pending.favourite = True
            self._clause.phrases += [phrase for phrase in arguments if phrase.case == "가"]
        elif inner.is_adjective and inner.verb not in ("있", "없"):
            self._clause.phrases = inner.phrases
            if inner.verb not in self._lexicon.opinions:
                self._pending.adjective = self._text[start : ending.end]
        elif inner.verb == "살" and not arguments and self._take("곳|데"):
            self._pending = Phrase("거주지", [Morpheme("거주지", "NNG", 0, 3)])
