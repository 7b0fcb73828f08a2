"""One clause about one subject, and the means to record what it claims."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from graphmem.language.extraction.english.clauses import Clause
from graphmem.language.extraction.english.morphology import Dictionary
from graphmem.language.extraction.english.phrases import Item, Phrases
from graphmem.language.extraction.english.referents import Party, Referents
from graphmem.language.extraction.english.words import Word
from graphmem.language.extraction.findings import Findings, Validity, validity
from graphmem.language.extraction.vocabulary import Lexicon
from graphmem.model.extraction import Stance
from graphmem.model.predicates import SINGLE_VALUED, is_among

_OF_PEOPLE = frozenset({"works_at", "works_as", "studies_at", "born_in", "spouse", "likes", "allergic_to"})


@dataclass(slots=True)
class Statement:
    clause: Clause
    subject: Party
    lexicon: Lexicon
    dictionary: Dictionary
    phrases: Phrases
    referents: Referents
    findings: Findings
    now: datetime

    @property
    def by_speaker(self) -> bool:
        return self.subject.name == self.findings.speaker

    def items(self, heads: list[Word]) -> list[Item]:
        return self.phrases.items(self.clause, heads)

    def prepositions(self) -> Iterator[Word]:
        """All that follow the verb, wherever the parser hung them, which is its least reliable choice."""
        for word in self.clause.words:
            if word.dep in ("prep", "agent", "dative") and word.i > self.clause.verb.i and not word.date:
                above = word.head
                while above and above is not self.clause.verb and not above.is_verb:
                    above = above.head
                if above is self.clause.verb and word.first("pobj", "pcomp") and not word.name:
                    yield word

    def when(self, stance: Stance = "assert", *, negated: bool = False, bygone: bool = False) -> Validity:
        clause = self.clause
        if clause.tense == "ended":
            # "Stopped in May" says when it ended; "used to in May" says when it held.
            was_habit = clause.verb.head is not None and clause.verb.head.lower == "used"
            return validity("end", clause.dates, self.now, bygone=was_habit)
        if stance == "assert" and (negated or clause.negated):
            stance = "deny"
        dates = clause.dates
        if clause.tense in ("present", "progressive"):
            dates = [
                date for date in dates if date.role != "in" and (date.role != "for" or clause.says("now"))
            ]
        elif clause.tense == "past":
            dates = [date for date in dates if date.role != "for"]
        return validity(stance, dates, self.now, bygone=bygone)

    def claim(
        self,
        predicate: str,
        value: str,
        when: Validity | None = None,
        *,
        subject: str | None = None,
        measure: bool = False,
        joins: bool = False,
    ) -> None:
        """`joins` marks a later member of a list, which must not replace the first."""
        if subject is None and not self.by_speaker and self.subject.role not in self.lexicon.pets:
            if self.subject.person or (self.subject.named and predicate in _OF_PEOPLE):
                self.findings.mention(self.subject.name, "person", certain=predicate in _OF_PEOPLE)
        when = when or self.when()
        joins = joins and when.stance == "assert" and is_among(predicate, SINGLE_VALUED)
        additive = (
            joins or self.clause.says("also", "too", "additionally") or "as well" in self.clause.sentence.text
        )
        self.findings.claim(
            subject or self.subject.name, predicate, value, when, additive=additive, measure=measure
        )
