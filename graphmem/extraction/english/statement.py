"""One clause about one subject, and the means to record what it claims."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from graphmem.extraction.english.clauses import Clause
from graphmem.extraction.english.morphology import Dictionary
from graphmem.extraction.english.phrases import Item, Phrases
from graphmem.extraction.english.referents import Party, Referents
from graphmem.extraction.english.words import Word
from graphmem.extraction.findings import Findings, Validity, validity
from graphmem.extraction.records import ANIMAL, USER, Stance
from graphmem.extraction.vocabulary import Lexicon
from graphmem.text.predicates import DUTIES, SINGLE_VALUED, is_among

_OF_PEOPLE = frozenset(
    {"works_at", "works_as", "studies_at", "born_in", "spouse", "likes", "plays", "speaks"}
)
_AS_WELL = re.compile(r"\b(?:too|as well)\W*$")
_REASONS = ("of", "because", "due", "since", "as")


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
        verb = self.clause.verb
        for word in self.clause.words:
            if (
                word.dep in ("prep", "agent", "dative")
                and word.i > verb.i
                and not word.date
                and not word.name
            ):
                above = word.head
                while above and not above.is_verb:
                    above = above.head
                if above is verb and word.first("pobj", "pcomp") and not word.quoted:
                    yield word
        for other in verb.all("conj"):
            if other.i == verb.i + 2:  # "I live and work in Zurich"
                yield from (prep for prep in other.all("prep") if prep.lower == "in" and not prep.date)

    def governed_by(self, *prepositions: str) -> list[Word]:
        return [noun for p in self.prepositions() if p.lower in prepositions for noun in p.all("pobj")]

    def is_qualified(self, governor: Word) -> bool:
        """ "I don't drink coffee after six" does not deny drinking coffee."""
        clause = self.clause
        if clause.says("often", "always", "usually", "yet", "well", "enough", "every", "today", "tonight"):
            return True
        if clause.says("much") and (clause.says("as") or not clause.says("like", "enjoy")):
            return True
        return any(
            prep.i > governor.i and prep.lower not in _REASONS and clause.sentence.lower(prep.i + 1) != "all"
            for prep in self.prepositions()
        )

    def could_be_name(self, item: Item) -> bool:
        """For text in lower case too, where only the grammar marks a name."""
        if item.name or item.word.tag.startswith("NNP") or item.word.label in ("GPE", "ORG"):
            return True
        return item.is_bare and not all(map(self.dictionary.knows, item.text.lower().split()))

    def stage_in(self, item: Item) -> str | None:
        """Plain words with no article, as in "legal review", or "the proposal stage"."""
        stage = re.sub(r" (?:stage|phase)$", "", item.text)
        is_whole = all(word.text in stage for word in item.word.all("amod"))
        is_plain = is_whole and stage.islower() and all(map(self.dictionary.knows, re.split("[ -]", stage)))
        return stage if stage != item.text or (is_plain and item.is_bare and not item.is_quantity) else None

    def is_of_the_team(self, noun: Word) -> bool:
        """Among several speakers, "our database" is one thing, whoever says it."""
        return noun.has("our") and self.findings.speaker != USER and not self.referents.role(noun)

    def activity_with(self, item: Item, otherwise: str) -> str:
        """What one does with the thing: coffee is drunk and chess is played."""
        if item.text.lower() in self.lexicon.tools:
            return "uses"
        return self.lexicon.activities.get(item.word.lower, otherwise)

    def attribute(self, phrase: str) -> str:
        """The predicate for "my <phrase>"."""
        words = (
            phrase.lower()
            .replace("-", " ")
            .replace("favourite", "favorite")
            .replace("colour", "color")
            .split()
        )
        return self.lexicon.attributes.get(" ".join(words)) or "_".join(filter(str.isalnum, words))

    def when(self, stance: Stance = "assert", *, negated: bool = False, bygone: bool = False) -> Validity:
        clause = self.clause
        if clause.tense == "ended":
            # "Stopped in May" says when it ended; "used to in May" says when it held.
            return validity("end", clause.dates, self.now, bygone=clause.says("used"))
        if stance == "assert" and (negated or clause.negated):
            stance = "deny"
        dates = clause.dates
        if clause.tense in ("present", "progressive"):
            dates = [d for d in dates if d.role != "in" and (d.role != "for" or clause.says("now"))]
        elif clause.tense == "past":
            dates = [date for date in dates if date.role != "for"]
        return validity(stance, dates, self.now, bygone=bygone)

    def state(self, *, negated: bool = False) -> Validity:
        """When something said with "to be" holds: "was" means that it is over."""
        return self.when(negated=negated, bygone=self.clause.tense == "past" and self.clause.lemma == "be")

    def claim(
        self,
        predicate: str,
        value: str,
        when: Validity | None = None,
        *,
        subject: str | None = None,
        measure: bool = False,
        tentative: bool = False,
        joins: bool = False,
    ) -> None:
        """`joins` marks a later member of a list, which must not replace the first."""
        party, when = self.subject, when or self.when()
        is_person = party.person or (party.named and predicate in _OF_PEOPLE)
        if is_person and subject is None and not self.by_speaker and party.role not in self.lexicon.pets:
            self.findings.mention(party.name, "person", certain=predicate in _OF_PEOPLE)
        joins = joins and when.stance == "assert" and is_among(predicate, SINGLE_VALUED | DUTIES)
        additive = joins or self.clause.says("also") or _AS_WELL.search(self.clause.sentence.text) is not None
        self.findings.claim(
            subject or party.name,
            predicate,
            value,
            when,
            additive=additive,
            measure=measure,
            tentative=tentative,
        )

    def relate(self, owner: str, role: str, name: str, when: Validity) -> None:
        """Records that `name` is the owner's sister, dog or boat."""
        kind = (
            ANIMAL
            if role in self.lexicon.pets
            else "person"
            if role in self.lexicon.roles.values()
            else "thing"
        )
        self.findings.mention(name, kind, certain=True)
        self.findings.claim(owner, role, name, when)
        self.referents.known_as[owner, role] = name
