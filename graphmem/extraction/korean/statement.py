"""One clause about one subject, and the means to record what it claims."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from graphmem.extraction.findings import Findings, Validity, validity
from graphmem.extraction.korean.clauses import Clause
from graphmem.extraction.korean.phrases import Phrase
from graphmem.extraction.records import ANIMAL, Stance
from graphmem.extraction.vocabulary import Lexicon
from graphmem.text.predicates import OBJECT_TYPES, SINGLE_VALUED, is_among

_CASES = ("를", "에", "에서", "로", "가", "와")


class Party(NamedTuple):
    name: str
    owner: str | None = None
    role: str | None = None
    """What it is to its owner, such as "sister"."""


@dataclass(slots=True)
class Statement:
    clause: Clause
    subject: Party
    speaker: str
    lexicon: Lexicon
    findings: Findings
    now: datetime

    @property
    def of_speaker(self) -> bool:
        return self.subject.name == self.speaker

    def frames(self) -> dict[str, str]:
        """The predicate that each particle gives with this clause's verb."""
        lexicon, clause = self.lexicon, self.clause
        changes = (lexicon.events, lexicon.stops, lexicon.starts) if clause.is_done or clause.begun else ()
        return {
            case: table[f"{case} {clause.verb}"]
            for case in _CASES
            for table in (*changes, lexicon.states)
            if f"{case} {clause.verb}" in table
        }

    def activity_with(self, phrase: Phrase, otherwise: str) -> str:
        """What one does with the thing: coffee is drunk and chess is played."""
        if phrase.text.lower() in self.lexicon.tools:
            return "uses"
        return self.lexicon.activities.get(phrase.words[-1], otherwise)

    def is_vague(self, phrase: Phrase) -> bool:
        last = phrase.morphemes[-1]
        is_bound = last.tag == "NNB" and len(phrase.morphemes) == 1
        if phrase.adjective and last.tag != "NP":
            return False
        return is_bound or last.tag == "NP" or phrase.words[-1] in self.lexicon.vague

    def is_personal_name(self, phrase: Phrase) -> bool:
        lexicon = self.lexicon
        common = (
            lexicon.types,
            lexicon.tools,
            lexicon.attributes,
            lexicon.roles,
            lexicon.professions,
            lexicon.vague,
        )
        if (
            any(phrase.text.lower() in words for words in common)
            or phrase.is_quantity
            or len(phrase.words) > 2
        ):
            return False
        return phrase.is_named or (len(phrase.morphemes) > 1 and phrase.morphemes[-1].form == "이")

    def when(self, stance: Stance = "assert", *, bygone: bool = False) -> Validity:
        clause = self.clause
        unused = "for" if clause.past or (clause.is_done and clause.dates) else "" if clause.begun else "in"
        dates = [date for date in clause.dates if date.role != unused]
        return validity("deny" if clause.negated else stance, dates, self.now, bygone=bygone)

    def claim(
        self,
        predicate: str,
        value: Phrase | str,
        when: Validity | None = None,
        *,
        subject: str | None = None,
        measure: bool = False,
    ) -> None:
        """Records a claim for each member of `value`."""
        subject, when = subject or self.subject.name, when or self.when()
        if isinstance(value, str):
            self.findings.claim(subject, predicate, value, when, measure=measure)
            return
        joins = self.clause.also
        for member in (*value.others, value):
            if self.is_vague(member):
                continue
            kind = OBJECT_TYPES.get(predicate)
            if kind and (member.is_named or predicate in ("lives_in", "name")):
                self.findings.mention(member.text, kind, certain=True)
            time = when._replace(stance="deny") if member.denied else when
            additive = joins and time.stance == "assert" and is_among(predicate, SINGLE_VALUED)
            self.findings.claim(subject, predicate, member.text, time, additive=additive, measure=measure)
            joins |= not member.denied

    def relate(self, owner: str, role: str, name: str) -> None:
        """Records that `name` is the owner's sister or dog."""
        self.findings.mention(name, ANIMAL if role in self.lexicon.pets else "person", certain=True)
        self.findings.claim(owner, role, name, Validity())
