"""Splits a sentence's morphemes into clauses, each of some noun phrases and the verb that ends it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from graphmem.extraction.korean.endings import Inflection, read_auxiliaries, read_ending
from graphmem.extraction.korean.morphemes import NOUN_TAGS, Cursor, Morpheme
from graphmem.extraction.korean.phrases import Phrase, case_of, spaced
from graphmem.extraction.vocabulary import Lexicon
from graphmem.text.dates import DateMention

COPULA = "이"
CALLED = "라고"
_SPEAKER = frozenset({"나", "저", "난", "전", "내", "제", "우리", "저희", "사용자", "유저"})
_VERB_TAGS = frozenset({"VV", "VA", "VX", "VCP", "VCN", "XSV", "XSA"})
_ASKING = frozenset(
    {"어디", "뭐", "무엇", "누구", "언제", "왜", "어떻게", "무슨", "어느", "몇", "얼마", "어떤", "혹시"}
)
_FORMERLY = frozenset({"예전", "옛날", "한때", "과거", "이전"})
_TIMES = _FORMERLY | {
    *("지금", "현재", "요즘", "요새", "최근", "이제", "매일", "평소", "원래", "사실", "이상", "그동안"),
    *("매주", "주말", "아침", "저녁", "얼마", "요즈음", "이번"),
}
_ASKING_ENDINGS = ("세요", "나요", "가요", "ᆸ니까", "습니까", "니", "ᆫ가요", "죠")


@dataclass(slots=True)
class Clause(Inflection):
    phrases: list[Phrase] = field(default_factory=list)
    dates: list[DateMention] = field(default_factory=list)
    verb: str = ""
    is_adjective: bool = False
    complement: Phrase | None = None
    """The noun before 이다 or 아니다."""
    by_speaker: bool = False
    also: bool = False
    is_habit: bool = False

    def phrase(self, *cases: str) -> Phrase | None:
        """The last phrase in the first of these cases that it has."""
        return next((p for case in cases for p in reversed(self.phrases) if p.case == case), None)


class ClauseSplitter:
    """Reads one sentence from left to right."""

    def __init__(
        self, text: str, morphemes: list[Morpheme], dates: list[DateMention], lexicon: Lexicon
    ) -> None:
        self._text = text
        self._cursor = Cursor(morphemes)
        self._dates = dates
        self._lexicon = lexicon
        self._clause = Clause()
        self._pending = Phrase(text, [])

    def clauses(self, *, answering: bool = False) -> list[Clause]:
        """With `answering`, a question's own endings are taken as a statement's."""
        clauses = list(self._scan())
        for last in clauses[-1:]:
            # 세요 asks or orders, except in speaking of an elder.
            of_elder = last.ending == "세요" and any(
                phrase.case in ("는", "가") and phrase.text in self._lexicon.roles for phrase in last.phrases
            )
            last.asserted |= of_elder or (answering and last.ending in _ASKING_ENDINGS)
            last.asserted &= "?" not in self._text[-3:]
        for following, clause in pairwise(reversed(clauses)):
            # In "살고 일하고 싶어요" the last verb's mood reaches back over 고.
            if clause.ending == "고" and not clause.past and not following.by_speaker:
                clause.asserted &= following.asserted or clause.verb == COPULA
        for clause, following in pairwise(clauses):
            following.asserted &= not clause.ending.endswith("면")
            # In "클라이밍은 손목 다쳐서 접었어" the topic belongs to the last verb.
            topic = clause.phrase("는")
            if topic and clause.ending.endswith("서") and not following.phrases and not following.complement:
                following.phrases.append(clause.phrases.pop(clause.phrases.index(topic)))
        return clauses

    def _scan(self) -> Iterator[Clause]:
        cursor = self._cursor
        while cursor:
            form = cursor.peek().form
            if (form in _ASKING and cursor.peek(1).form != "전") or form in self._lexicon.hedges:
                self._clause.asserted = False
            self._clause.is_habit |= form in ("마다", "매일", "매주", "취미")
            if self._read_date() or self._read_time_word() or self._read_speaker():
                continue
            if cursor.peek().tag not in _VERB_TAGS:
                self._read_other(cursor.pop())
            elif self._read_verb():
                yield self._clause
                self._clause = Clause()

    def _read_other(self, morpheme: Morpheme) -> None:
        cursor = self._cursor
        is_count = morpheme.tag == "MM" and cursor.peek().tag == "NNB"
        is_sign = (
            morpheme.form in ("%", "+", "++", "#", "-", "/", "℃") and cursor.peek(-2).end == morpheme.start
        )
        if morpheme.tag in NOUN_TAGS or is_count or (is_sign and self._pending.morphemes):
            self._pending.morphemes.append(morpheme)
        elif morpheme.form == "(":
            while cursor and cursor.pop().form != ")":
                pass
        elif (morpheme.tag.startswith("J") and morpheme.tag != "JKG") or morpheme.form == ",":
            self._clause.also |= morpheme.form == "도"
            self._close_phrase(case_of(morpheme))
        elif morpheme.tag == "MAG":
            self._close_phrase("")
            self._clause.negated |= morpheme.form in ("안", "못")

    def _read_date(self) -> bool:
        cursor = self._cursor
        date = next((date for date in self._dates if date.first <= cursor.peek().start < date.last), None)
        if date is None:
            return False
        morphemes = []
        while cursor and cursor.peek().start < date.last:
            morphemes.append(cursor.pop())
        if cursor.peek().tag == "VCP" and date.role != "for":  # "생일은 3월 5일이에요"
            self._pending.morphemes += morphemes
        else:
            self._clause.dates.append(date)
            self._close_phrase("")
            cursor.skip_particles()
        return True

    def _read_time_word(self) -> bool:
        """Time words look like nouns, and are nobody's subject or object."""
        cursor = self._cursor
        word, following = cursor.peek(), cursor.peek(1)
        is_earlier = word.form == "전" and following.form == "에"
        is_compound = following.tag in ("NNG", "NNP") and following.start == word.end
        if word.form in ("때", "시절"):
            self._pending = Phrase(self._text, [])
        elif (
            not (word.form in _TIMES or is_earlier)
            or not cursor.starts_word
            or is_compound
            or following.tag == "JKO"
        ):
            return False
        self._clause.formerly |= word.form in _FORMERLY or (is_earlier and cursor.peek(-1).form != "얼마")
        cursor.pop()
        self._close_phrase("")
        cursor.skip_particles()
        return True

    def _read_speaker(self) -> bool:
        cursor = self._cursor
        word = cursor.peek()
        is_pronoun = word.tag in ("NP", "MM") or (not cursor.peek(-1).tag and word.tag not in _VERB_TAGS)
        if word.form not in _SPEAKER or not cursor.starts_word or not is_pronoun:
            return False
        cursor.pop()
        has_particle = cursor.peek().tag.startswith("J")
        if cursor.take("의") or (word.form in ("내", "제", "우리", "저희", "사용자") and not has_particle):
            self._pending.mine = True
            if cursor.peek(1).form in self._lexicon.roles:
                cursor.take("집")  # "우리 집 개" is just "our dog".
        else:
            self._clause.by_speaker |= not has_particle or case_of(cursor.peek()) in ("", "는", "가")
            cursor.skip_particles()
        return True

    def _close_phrase(self, case: str) -> None:
        phrase, phrases = self._pending, self._clause.phrases
        if not phrase.morphemes:
            return
        phrase.case = case
        while phrases and phrases[-1].case == "와" and case != "와":
            phrase.others.insert(0, phrases.pop())
        phrases.append(phrase)
        self._pending = Phrase(self._text, [])

    def _read_verb(self) -> bool:
        """Reads a verb with all its endings. True if that ends the clause."""
        clause, cursor = self._clause, self._cursor
        stem = cursor.pop()
        verb, start = stem.form, stem.start
        if stem.tag in ("XSV", "XSA") and self._pending.morphemes:
            noun = spaced(self._pending.morphemes)[-1]
            del self._pending.morphemes[-len(noun) :]
            start = noun[0].start
            verb = self._text[start : noun[-1].end] + verb
        elif stem.tag == "VCP" and self._pending.morphemes:
            clause.complement, self._pending = self._pending, Phrase(self._text, [])
        self._close_phrase("")
        if clause.phrases and (
            (verb == "말" and cursor.take("고")) or (verb == "아니" and cursor.take("라"))
        ):
            clause.phrases[-1].case, clause.phrases[-1].denied = "와", True  # "A 말고 B", "A가 아니라 B"
            return False
        if stem.tag == "VCN":
            verb, clause.negated = COPULA, True
            clause.complement = clause.phrases.pop() if clause.phrases else None
        clause.verb, clause.is_adjective = verb, stem.tag in ("VA", "XSA")
        self._join_light_verb()
        read_auxiliaries(cursor, clause)
        return self._finish_verb(start)

    def _join_light_verb(self) -> None:
        """ "운전 안 해", "이사를 했어" and "이사 왔어" are 운전하다 and 이사하다."""
        clause, lexicon = self._clause, self._lexicon
        last = clause.phrases[-1] if clause.phrases else None
        if not last or last.case not in ("", "를", "는") or last.others:
            return
        noun = last.words[-1]
        if clause.verb == "하" or (noun == "이사" and clause.verb in ("오", "가")):
            frames = (*lexicon.states, *lexicon.starts, *lexicon.stops)
            if noun in lexicon.diets or any(frame.endswith(f" {noun}하") for frame in frames):
                clause.verb = noun + "하"
                clause.phrases[-1:] = [last.part(0, -1)] if len(last.words) > 1 else []

    def _finish_verb(self, start: int) -> bool:
        clause, cursor = self._clause, self._cursor
        if cursor.take("ᆫ|은 지"):  # "산 지 3년 됐어요"
            while cursor and cursor.peek().tag not in ("EF", "EC"):
                clause.dates += [date for date in self._dates if date.first == cursor.peek().start]
                cursor.pop()
            clause.begun = True
        elif clause.verb == COPULA and cursor.take("라고 하|부르"):
            clause.verb = CALLED
            clause.asserted &= cursor.peek().tag != "EP" and not clause.phrases
            while cursor:
                cursor.pop()
        elif cursor.take("ᆯ 음", "는|ᆫ|은 데"):
            return True
        elif cursor.peek().tag == "ETM" or cursor.peek()[:2] == ("기", "ETN"):
            ending, noun = cursor.pop(), cursor.peek()
            # "살 거예요", "사는 것 같아요", "이사할 계획이에요"
            if noun.form not in self._lexicon.hedges and (
                noun.tag != "NNB" or cursor.peek(1).tag not in ("VA", "VCP")
            ):
                self._embed(start, ending)
                return False
            clause.asserted = False
            cursor.pop()
            return True
        read_ending(cursor, clause)
        return True

    def _embed(self, start: int, ending: Morpheme) -> None:
        """A verb that only describes the next noun, or stands as one."""
        inner = self._clause
        arguments = [phrase for phrase in inner.phrases if phrase.case != "는"]
        topics = [phrase for phrase in inner.phrases if phrase.case == "는"]
        outer = self._clause = Clause(phrases=topics, by_speaker=inner.by_speaker, asserted=inner.asserted)
        if inner.is_adjective and ending.tag == "ETM" and self._cursor.take("거|것"):
            self._pending = Phrase.of(self._text[start : self._cursor.peek(-1).start] + "것")
        elif ending.tag == "ETN" or self._cursor.take("거|것"):
            is_noun = len(inner.verb) > 2 and inner.verb.endswith("하")
            objects = [phrase.text for phrase in arguments if phrase.case in ("", "를")]
            self._pending = Phrase.of(" ".join([*objects, inner.verb[:-1] if is_noun else inner.verb + "기"]))
        elif inner.verb == "좋아하" and not inner.negated:
            self._pending.favourite = True
            outer.phrases += [phrase for phrase in arguments if phrase.case == "가"]
        elif inner.is_adjective and inner.verb not in ("있", "없"):
            outer.phrases, outer.dates = inner.phrases, inner.dates
            if inner.verb not in self._lexicon.opinions:
                self._pending.adjective = self._text[start : ending.end]
        elif inner.verb == "살" and not arguments and self._cursor.take("곳|데"):
            self._pending = Phrase.of("거주지")
