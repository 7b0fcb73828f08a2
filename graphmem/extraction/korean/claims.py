"""Reads the claims of one message, a clause at a time, keeping track of who is being spoken of."""

from datetime import datetime

from graphmem.extraction.findings import Findings, belonging
from graphmem.extraction.korean.clauses import CALLED, COPULA, Clause
from graphmem.extraction.korean.copulas import description, read_copula
from graphmem.extraction.korean.phrases import Phrase
from graphmem.extraction.korean.statement import Party, Statement
from graphmem.extraction.korean.verbs import read_verb
from graphmem.extraction.vocabulary import Lexicon

_THIRD_PERSON = frozenset({"그", "그녀", "걔", "그분", "얘", "쟤"})
_NOBODY_TO_REMEMBER = frozenset({"너", "당신", "네", "니", "사람", "다들", "누구", "누가"})


class ClaimReader:
    """Korean leaves subjects out: the last person spoken of carries on, and at first that is the speaker."""

    def __init__(self, speaker: str, lexicon: Lexicon, findings: Findings, now: datetime) -> None:
        self._speaker = Party(speaker)
        self._lexicon = lexicon
        self._findings = findings
        self._now = now
        self._topic: Party | None = self._speaker
        self._introduced: Party | None = None

    def read(self, clauses: list[Clause]) -> None:
        for clause in clauses:
            statement = Statement(
                clause, self._speaker, self._speaker.name, self._lexicon, self._findings, self._now
            )
            self._follow_topic(statement)
            is_planned = any(date.period.start > self._now and date.role != "until" for date in clause.dates)
            if self._topic and clause.asserted and not is_planned and not (clause.past and clause.negated):
                statement.subject = self._topic
                _read_statement(statement)

    def _follow_topic(self, statement: Statement) -> None:
        """Makes the clause's subject the topic if it is a person, and takes it out of the phrases."""
        clause = statement.clause
        people = [self._person(statement, phrase) for phrase in clause.phrases]
        introduced, self._introduced = self._introduced, next((party for party, _ in people if party), None)
        first = clause.phrases[0] if clause.phrases else None
        if clause.by_speaker:
            self._topic = self._speaker
        elif first is None or first.case not in ("는", "가", ""):
            return
        elif first.text in _NOBODY_TO_REMEMBER:
            self._topic = None
        elif first.text in _THIRD_PERSON:
            self._topic = introduced if self._topic is self._speaker else self._topic
            del clause.phrases[0]
        elif (party := people[0][0]) and not _is_object(statement, first, rest := people[0][1]):
            self._topic = party
            rest.case, rest.mine = first.case, True
            clause.phrases[:1] = [rest] if rest.morphemes else []
        elif first.mine:
            self._topic = self._speaker
        elif introduced and first.text in ("이름", "나이"):  # "강아지를 키워요. 이름은 보리예요."
            self._topic = introduced

    def _person(self, statement: Statement, phrase: Phrase) -> tuple[Party | None, Phrase]:
        """The person that a phrase starts with, and its other words. "동생 지은이" also says who 지은 is."""
        words, roles, owner = phrase.words, self._lexicon.roles, self._speaker.name
        n = int(len(words) > 1 and words[0] in ("직장", "회사", "대학", "학교") and words[1] in roles)
        if words[-1] in ("알레르기", "알러지") and roles.get(words[0]) in self._lexicon.pets:
            return None, phrase
        if role := roles.get(words[n]):
            name = phrase.part(n + 1, n + 2)
            value = statement.clause.complement
            # Pets are named with common nouns: only a name fits before an age.
            has_age = value is not None and (description(value, self._lexicon) or ("",))[0] == "age"
            fits = has_age and name.text not in self._lexicon.attributes
            if name.morphemes and (fits or statement.is_personal_name(name)):
                statement.relate(owner, role, name.text)
                return Party(name.text, role=role), phrase.part(n + 2)
            return Party(belonging(owner, words[n]), owner, role), phrase.part(n + 1)
        first = phrase.part(0, 1)
        has_honorific = first.is_named and first.morphemes[-1].form in ("이", "씨", "님")
        if has_honorific or (statement.is_personal_name(first) and self._acts_as_person(statement, phrase)):
            self._findings.mention(first.text, "person")
            return Party(first.text), phrase.part(1)
        return None, phrase

    def _acts_as_person(self, statement: Statement, phrase: Phrase) -> bool:
        clause, words = statement.clause, phrase.words
        if len(words) > 1:
            return len(words) == 2 and words[1] in self._lexicon.attributes
        if value := clause.complement:
            return value.words[-1] in self._lexicon.roles or description(value, self._lexicon) is not None
        return phrase.case in ("는", "가") and len(clause.phrases) > 1 and bool(statement.frames())


def _is_object(statement: Statement, person: Phrase, rest: Phrase) -> bool:
    """ "고양이 키워요" and "동생이 있어요" are about the speaker."""
    clause = statement.clause
    if (rest.morphemes and not rest.is_quantity) or clause.verb == COPULA:
        return False
    is_alone = all(phrase is person or phrase.is_quantity for phrase in clause.phrases)
    return is_alone and bool(statement.frames() or clause.verb == "없")


def _read_statement(statement: Statement) -> None:
    clause = statement.clause
    if clause.verb not in (CALLED, COPULA):
        read_verb(statement)
    elif clause.complement and clause.verb == CALLED:
        statement.claim("name", clause.complement)
    elif clause.complement:
        read_copula(statement, clause.complement)
