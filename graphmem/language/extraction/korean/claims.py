"""Reads the claims of one message, a clause at a time."""

import re
from datetime import datetime
from typing import NamedTuple

from graphmem.language.extraction.findings import Findings, Validity, belonging, validity
from graphmem.language.extraction.korean.clauses import COPULA, Clause
from graphmem.language.extraction.korean.phrases import Phrase
from graphmem.language.extraction.vocabulary import Lexicon
from graphmem.model.extraction import Stance
from graphmem.model.predicates import LASTING, OBJECT_TYPES, SINGLE_VALUED, is_among

_TENS = {
    "열": 10,
    "스물": 20,
    "스무": 20,
    "서른": 30,
    "마흔": 40,
    "쉰": 50,
    "예순": 60,
    "일흔": 70,
    "여든": 80,
    "아흔": 90,
}
_ONES = {word: n for n, word in enumerate("한 두 세 네 다섯 여섯 일곱 여덟 아홉".split(), 1)}
_AGE = re.compile(rf"(?:만 ?)?(?:(\d{{1,3}})|({'|'.join(_TENS)})? ?({'|'.join(_ONES)})?) ?[살세]")
_PRONOUNS = frozenset({"그", "그녀", "걔", "그분", "얘", "쟤"})


class Party(NamedTuple):
    name: str
    person: bool = True
    owner: str | None = None
    role: str | None = None


class ClaimReader:
    """Korean leaves subjects out: the last person spoken of carries on, and at first that is the speaker."""

    def __init__(self, speaker: str, lexicon: Lexicon, findings: Findings, now: datetime) -> None:
        self._speaker = Party(speaker)
        self._lexicon = lexicon
        self._findings = findings
        self._now = now
        self._topic: Party | None = self._speaker
        self._clause = Clause()

    def read(self, clauses: list[Clause]) -> None:
        for clause in clauses:
            self._clause = clause
            if clause.by_speaker:
                self._topic = self._speaker
            self._take_person()
            is_planned = any(d.period.start > self._now and d.role != "until" for d in clause.dates)
            if clause.asserted and not is_planned and self._topic:
                self._read_clause(self._topic)

    def _take_person(self) -> None:
        """Makes the clause's subject the topic if it is a person, and takes it out of the phrases."""
        clause = self._clause
        for phrase in clause.phrases:
            is_subject = (
                phrase is clause.phrases[0] and phrase.case in ("는", "가", "") and not clause.by_speaker
            )
            party, rest = self._person(phrase)
            if not is_subject:
                continue
            if phrase.text in ("너", "당신", "네", "니", "사람", "다들", "누구", "누가"):
                self._topic = None
            elif phrase.text in _PRONOUNS:
                self._topic = None if self._topic is self._speaker else self._topic
                clause.phrases = clause.phrases[1:]
            elif party and not self._is_object(phrase, rest):
                self._topic = party
                if rest.morphemes:
                    rest.case, rest.mine = phrase.case, True
                clause.phrases = ([rest] if rest.morphemes else []) + clause.phrases[1:]
            elif phrase.mine:
                self._topic = self._speaker

    def _is_object(self, person: Phrase, rest: Phrase) -> bool:
        """ "고양이 키워요" and "동생이 있어요" are about the speaker."""
        clause = self._clause
        if (rest.morphemes and not rest.is_quantity) or clause.verb == COPULA:
            return False
        others = [phrase for phrase in clause.phrases if phrase is not person and not phrase.is_quantity]
        return not others and bool(self._frames() or clause.verb == "없")

    def _person(self, phrase: Phrase) -> tuple[Party | None, Phrase]:
        """The person that a phrase starts with, and its other words. "동생 지은이" also says who 지은 is."""
        words = phrase.words
        skip = (
            words[0] in ("제일", "친한", "직장", "회사")
            and len(words) > 1
            and words[1] in self._lexicon.roles
        )
        role = self._lexicon.roles.get(words[skip])
        owner = self._speaker.name
        if role:
            name = phrase.part(skip + 1, skip + 2)
            is_last = len(words) == skip + 2 and phrase.case != ""
            if name.morphemes and self._is_personal_name(name, expected=is_last):
                self._relate(owner, role, name.text)
                return Party(name.text, role=role), phrase.part(skip + 2)
            return Party(belonging(owner, words[skip]), owner=owner, role=role), phrase.part(skip + 1)
        first = phrase.part(0, 1)
        has_honorific = first.morphemes[-1].form in ("이", "씨", "님") and first.is_named
        acts = len(self._clause.phrases) > 1 and any(self._frames().values()) and phrase.case != ""
        is_described = self._clause.complement is not None and self._describes_person(self._clause.complement)
        owns = len(words) == 2 and words[1] in self._lexicon.attributes and self._is_personal_name(first)
        if (
            has_honorific
            or owns
            or (len(words) == 1 and (acts or is_described) and self._is_personal_name(first))
        ):
            self._findings.mention(first.text, "person")
            return Party(first.text), phrase.part(1)
        return None, phrase

    def _is_personal_name(self, phrase: Phrase, *, expected: bool = False) -> bool:
        text, lexicon = phrase.text, self._lexicon
        known = (
            lexicon.types,
            lexicon.tools,
            lexicon.attributes,
            lexicon.roles,
            lexicon.professions,
            lexicon.vague,
        )
        if any(text.lower() in words for words in known) or phrase.is_quantity or len(phrase.words) > 2:
            return False
        return phrase.is_named or (
            expected and phrase.morphemes[-1].form == "이" and len(phrase.morphemes) > 1
        )

    def _relate(self, owner: str, role: str, name: str) -> None:
        self._findings.mention(name, "thing" if role in self._lexicon.pets else "person", certain=True)
        self._findings.claim(owner, role, name, Validity())

    def _frames(self) -> dict[str, str]:
        """The predicate that each particle gives with this clause's verb."""
        lexicon, verb = self._lexicon, self._clause.verb
        return {
            case: table[f"{case} {verb}"]
            for table in (lexicon.events, lexicon.stops, lexicon.starts, lexicon.states)
            for case in ("를", "에", "에서", "로", "가", "와")
            if f"{case} {verb}" in table and (self._clause.past or table is lexicon.states)
        }

    def _when(self, stance: Stance = "assert", *, bygone: bool = False) -> Validity:
        clause = self._clause
        dates = [date for date in clause.dates if (date.role != "for" if clause.past else date.role != "in")]
        return validity("deny" if clause.negated else stance, dates, self._now, bygone=bygone)

    def _claim(
        self, subject: str, predicate: str, value: Phrase | str, when: Validity, *, measure: bool = False
    ) -> None:
        members = [value] if isinstance(value, str) else [*value.others, value]
        joins = False
        for member in members:
            text = member if isinstance(member, str) else member.text
            is_denied = isinstance(member, Phrase) and member.denied
            if isinstance(member, Phrase) and self._is_vague(member):
                continue
            is_name = text and (
                isinstance(member, str) or member.is_named or predicate in ("lives_in", "name")
            )
            if is_name and (kind := OBJECT_TYPES.get(predicate)):
                self._findings.mention(text, kind, certain=True)
            additive = (
                (joins or self._clause.also)
                and when.stance == "assert"
                and is_among(predicate, SINGLE_VALUED)
            )
            time = when._replace(stance="deny") if is_denied else when
            self._findings.claim(subject, predicate, text, time, additive=additive, measure=measure)
            joins |= not is_denied

    def _is_vague(self, phrase: Phrase) -> bool:
        last = phrase.morphemes[-1]
        return (
            phrase.words[-1] in self._lexicon.vague
            or last.tag == "NP"
            or (last.tag == "NNB" and len(phrase.morphemes) == 1)
        )

    def _read_clause(self, subject: Party) -> None:
        clause = self._clause
        if clause.past and clause.negated:
            return
        if clause.verb == "라고" and clause.complement:
            self._claim(subject.name, "name", clause.complement, Validity())
        elif clause.verb == COPULA:
            if clause.complement:
                self._read_copula(subject, clause.complement)
        elif not (self._read_allergy(subject) or self._read_switch(subject) or self._read_frames(subject)):
            self._read_other(subject)

    def _phrase(self, *cases: str) -> Phrase | None:
        return next((p for case in cases for p in reversed(self._clause.phrases) if p.case == case), None)

    def _read_allergy(self, subject: Party) -> bool:
        clause = self._clause
        allergy = next((p for p in clause.phrases if re.search("알레르기$|알러지$", p.text)), None)
        if not allergy or clause.verb not in ("있", "없", "심하", "생기"):
            return False
        clause.negated |= clause.verb == "없"
        cause = self._phrase("에")
        when = self._when(bygone=clause.past and clause.verb != "생기")
        for phrase in [*(cause or allergy).others, cause or allergy]:
            if text := re.sub(" ?(?:알레르기|알러지)$", "", phrase.text):
                self._claim(subject.name, "allergic_to", text, when)
        return True

    def _activity(self, phrase: Phrase, otherwise: str) -> str:
        if phrase.text.lower() in self._lexicon.tools:
            return "uses"
        return self._lexicon.activities.get(phrase.words[-1], otherwise)

    def _read_switch(self, subject: Party) -> bool:
        clause = self._clause
        old, new, thing = self._phrase("에서"), self._phrase("로"), self._phrase("를", "는", "가")
        if clause.verb not in self._lexicon.switches or not clause.past or not new:
            return False
        owner, measure = subject.name, False
        if thing and thing.text in self._lexicon.jobs:
            predicate = "works_at"
        elif thing and thing.text in self._lexicon.attributes:
            predicate, measure = self._lexicon.attributes[thing.text], new.is_quantity
        elif thing and not thing.is_named and not self._activity(thing, ""):
            owner, predicate, measure = thing.text, "is", True
        else:
            old = old or thing
            otherwise = "works_at" if clause.verb == "옮기" else "uses"
            predicate = self._activity(
                new, "lives_in" if self._lexicon.types.get(new.text) == "place" else otherwise
            )
        if old:
            self._claim(owner, predicate, old, self._when("end"), measure=measure)
        self._claim(owner, predicate, new, self._when(), measure=measure)
        return True

    def _read_frames(self, subject: Party) -> bool:
        clause = self._clause
        if clause.verb == "없":
            clause.verb, clause.negated = "있", True
        frames = self._frames()
        marked = [(phrase, phrase.case) for phrase in clause.phrases if phrase.case in frames]
        loose = [
            phrase
            for phrase in clause.phrases
            if phrase.case in ("", "는", "가") and phrase.case not in frames
        ]
        if frames and loose and not marked:
            marked = [(loose.pop(), next(iter(frames)))]
        if not marked:
            if frames.get("를") == "works_at" and f"를 {clause.verb}" in self._lexicon.stops:
                self._claim(subject.name, "works_at", "", self._when("end"))
            return bool(frames) and clause.verb.removesuffix("하") not in self._lexicon.pastimes
        if clause.verb == "있":
            return self._read_having(subject, marked[0][0])
        if loose and loose[0].case and not clause.by_speaker and subject is self._speaker:
            if self._is_vague(loose[0]):
                return True
            subject = Party(loose[0].text, person=False)
        for phrase, case in marked:
            self._read_frame(subject, f"{case} {clause.verb}", frames[case], phrase)
        return True

    def _read_having(self, subject: Party, thing: Phrase) -> bool:
        """있다 is also "to be somewhere", so only what people plainly have is believed."""
        clause = self._clause
        thing = next((p for p in clause.phrases if p.words[0] in self._lexicon.roles), thing)
        is_owned = thing.words[0] in self._lexicon.roles or clause.by_speaker or subject is not self._speaker
        if is_owned and not clause.past and not self._phrase("에"):
            count = [p.text for p in clause.phrases if p is not thing and p.is_quantity]
            self._claim(subject.name, "has", " ".join([thing.text, *count]) if count else thing, self._when())
        return True

    def _read_frame(self, subject: Party, frame: str, predicate: str, phrase: Phrase) -> None:
        clause, lexicon = self._clause, self._lexicon
        noun = phrase.words[-1]
        if frame in lexicon.stops:
            if noun in lexicon.jobs:
                self._claim(subject.name, "works_at", phrase.part(0, -1).text, self._when("end"))
            elif predicate == "does":
                is_employer = phrase.is_named and clause.verb != "끊"
                predicate = self._activity(phrase, "works_at" if is_employer else "does")
                self._claim(subject.name, predicate, phrase, self._when("end"))
            else:
                self._claim(subject.name, predicate, phrase, self._when("end"))
            return
        is_state = frame in lexicon.states
        if predicate in ("does", "plays") and is_state:
            predicate = self._activity(phrase, predicate)
            if predicate == "does" and (clause.verb == "하" and noun not in lexicon.pastimes):
                return
        elif (
            predicate == "works_at"
            and re.search("(?:학교|대학|대학원|[가-힣]{2}대)$", noun)
            and clause.verb == "다니"
        ):
            predicate = "studies_at"
        elif predicate == "works_at" and noun in lexicon.pastimes:
            predicate = "goes_to"
        elif predicate == "works_at" and noun in lexicon.jobs and len(phrase.words) == 1:
            return
        elif predicate == "works_at" and lexicon.types.get(phrase.text) == "place":
            predicate = "works_in"
        elif predicate == "lives_in" and noun in lexicon.homes:
            phrase, predicate = (phrase.part(0, 1), predicate) if phrase.is_named else (phrase, "home")
        bygone = is_state and clause.past
        if bygone and not clause.formerly and predicate not in LASTING:
            if event := lexicon.events.get(frame):
                self._claim(subject.name, event, phrase, self._when())
            return
        self._claim(subject.name, predicate, phrase, self._when(bygone=bygone), measure=predicate == "set_to")

    def _read_other(self, subject: Party) -> None:
        """A verb that the vocabulary lacks keeps its dictionary form."""
        clause, lexicon = self._clause, self._lexicon
        topic, thing = self._phrase("는"), self._phrase("를")
        noun = clause.verb.removesuffix("하")
        if clause.verb in lexicon.chatter or clause.verb in lexicon.opinions:
            return
        if clause.is_adjective:
            about = topic.text if topic and not self._is_vague(topic) else subject.owner and subject.name
            if about and not clause.past and not clause.by_speaker:
                detail = self._phrase("가")
                lead = (
                    detail.source[detail.morphemes[0].start : detail.morphemes[-1].end + 1] + " "
                    if detail
                    else ""
                )
                self._claim(about, "is", f"{lead}{clause.verb}다", self._when())
        elif noun in lexicon.diets and not clause.past:
            self._claim(subject.name, "diet", noun, self._when())
        elif noun in lexicon.pastimes and (clause.formerly or not clause.past):
            self._claim(subject.name, "does", noun, self._when(bygone=clause.past))
        elif thing and (
            clause.past or clause.ending not in ("어", "어요", "아", "아요") or clause.by_speaker or topic
        ):
            doer = topic or self._phrase("가")
            self._claim(doer.text if doer else subject.name, clause.verb + "다", thing, self._when())

    def _describes_person(self, value: Phrase) -> bool:
        return self._description(value) is not None or value.words[-1] in self._lexicon.roles

    def _description(self, value: Phrase) -> tuple[str, str] | None:
        """What "X이다" says of a person."""
        lexicon, noun = self._lexicon, value.words[-1]
        if (age := _AGE.fullmatch(value.text)) and any(age.groups()):
            return "age", age[1] or str(_TENS.get(age[2], 0) + _ONES.get(age[3], 0))
        if noun in ("출신", "팬") and len(value.words) > 1:
            return "comes_from" if noun == "출신" else "likes", value.part(0, -1).text
        if noun in lexicon.diets:
            return "diet", noun
        if any(noun.endswith(profession) for profession in lexicon.professions):
            return "works_as", value.text
        return ("is", value.text) if noun in lexicon.traits else None

    def _read_copula(self, subject: Party, value: Phrase) -> None:
        clause, lexicon = self._clause, self._lexicon
        topic = self._phrase("는", "가", "")
        when = self._when(bygone=clause.past)
        if topic is None and len(value.words) > 1 and value.words[0] in lexicon.attributes:
            topic, value = value.part(0, 1), value.part(1)
        if value.words[-1] == "중" and len(value.words) > 1:  # "근무 중이에요"
            clause.verb = value.words[-2] + "하"
            clause.phrases += [value.part(0, -2)] if len(value.words) > 2 else []
            self._read_frames(subject)
        elif topic is not None:
            self._read_attribute(subject, topic, value, when)
        elif value.mine and value.text in lexicon.roles and subject is not self._speaker:
            self._relate(self._speaker.name, lexicon.roles[value.text], subject.name)
        elif description := self._description(value):
            if clause.by_speaker or subject is not self._speaker or description[0] != "is":
                self._claim(subject.name, *description, when)
                if employer := description[0] == "works_as" and self._phrase("에서"):
                    self._claim(subject.name, "works_at", employer, when)
        elif self._is_personal_name(value) and not clause.past and not clause.negated:
            if subject.owner and subject.role:
                self._relate(subject.owner, subject.role, value.text)
            elif clause.by_speaker:
                self._claim(subject.name, "name", value, when)

    def _read_attribute(self, subject: Party, topic: Phrase, value: Phrase, when: Validity) -> None:
        lexicon = self._lexicon
        known = lexicon.attributes.get(topic.text)
        predicate = known or "_".join(topic.words)
        if topic.favourite:
            predicate = f"favorite_{known or lexicon.favourites.get(topic.text, predicate)}"
        if self._is_vague(topic) or (value.words[-1] in lexicon.opinions):
            return
        if predicate == "age" and (description := self._description(value)):
            self._claim(subject.name, *description, when)
        elif predicate == "name" and subject.owner and subject.role:
            self._relate(subject.owner, subject.role, value.text)
            self._topic = Party(value.text, role=subject.role)
        elif value.mine and value.text in lexicon.roles:
            self._relate(self._speaker.name, lexicon.roles[value.text], topic.text)
        elif known or topic.favourite or topic.mine:
            self._claim(subject.name, predicate, value, when, measure=value.is_quantity)
        elif topic.case == "는" and not self._clause.past:
            replaces = value.is_quantity or value.is_named
            self._claim(topic.text, "is", value, when, measure=replaces)
