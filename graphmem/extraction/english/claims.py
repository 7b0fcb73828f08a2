"""Reads the claims of one message, a sentence at a time."""

import re
from datetime import datetime

from graphmem.extraction.english.actions import read_action
from graphmem.extraction.english.clauses import Clause, ClauseBuilder
from graphmem.extraction.english.copulas import read_copula, read_naming
from graphmem.extraction.english.duties import read_duty
from graphmem.extraction.english.frames import read_frames
from graphmem.extraction.english.mood import Mood
from graphmem.extraction.english.morphology import Dictionary
from graphmem.extraction.english.people import names_a_job, read_age
from graphmem.extraction.english.phrases import Phrases, listed
from graphmem.extraction.english.referents import Heard, Party, Referents
from graphmem.extraction.english.repairs import Repairer
from graphmem.extraction.english.statement import Statement
from graphmem.extraction.english.switches import read_switch
from graphmem.extraction.english.words import Sentence, Word, word_set
from graphmem.extraction.findings import Findings, Validity
from graphmem.extraction.records import ANIMAL
from graphmem.extraction.vocabulary import Lexicon

_CALL_ME = re.compile(
    r"(?:^|[,;] |\b(?:but|and) )"
    r"(?:(?:please|just|you can|you may|(?:my )?friends|people|everyone) )*calls? me ",
    re.IGNORECASE,
)
_TITLE = re.compile(
    r"(?:, | \()(?:(?:the|an?) )?(?:new |(?P<former>former |ex-))?"
    r"(?P<job>[\w -]{2,40}?(?= at )|[\w -]{2,30}?) (?:at|of) "
)
_PROPERTY_VERBS = word_set("be use run cost weigh have set call name build write")
# In a longer sentence the parse is too often wrong to believe it of a common noun.
_LONGEST_TRUSTED = 60
_JOKE = re.compile(r"\b(?:just kidding|jk|just joking|in my dreams)\b", re.IGNORECASE)


class ClaimReader:
    def __init__(self, lexicon: Lexicon, dictionary: Dictionary) -> None:
        self._lexicon = lexicon
        self._dictionary = dictionary
        self.phrases = Phrases(lexicon, dictionary)
        self._clauses = ClauseBuilder(lexicon, dictionary)
        self._mood = Mood(lexicon, dictionary)
        self._repairer = Repairer(lexicon, dictionary)

    def read(self, heard: Heard, referents: Referents, findings: Findings, now: datetime) -> None:
        sentence = heard.sentence
        self._repairer.repair(sentence)
        referents.hear(heard)
        if _JOKE.search(sentence.text):
            return
        self._read_relations(heard, referents, findings)
        self._read_titles(sentence, findings)
        self._read_call_me(sentence, findings)
        self._read_capacity(sentence, findings)
        for verb in self._mood.asserted_verbs(sentence):
            clause = self._clauses.build(sentence, verb)
            if clause is None or _is_planned(clause, now):
                continue
            for party in self._subjects(clause, referents, findings):
                statement = Statement(
                    clause, party, self._lexicon, self._dictionary, self.phrases, referents, findings, now
                )
                _read_statement(statement)

    def _read_relations(self, heard: Heard, referents: Referents, findings: Findings) -> None:
        """ "My sister Ana" is taken for granted, so it holds even inside a question."""
        sentence = heard.sentence
        for word in sentence.words:
            role = None if word.quoted or word.name else referents.role(word)
            names = self.phrases.names_given(sentence, word) if role else []
            owner = referents.owner(word) if names else None
            if not role or not owner or owner == heard.listener or self._mood.is_hedged(sentence, word):
                continue
            when = Validity("end" if sentence.lower(word.i - 1) in ("former", "ex", "late") else "assert")
            for name in names:
                # In "That's my dog, Mel!" the name is the listener's.
                is_addressed = sentence.lower(word.i + 1) == "," and (heard.listener or "").startswith(
                    name.text
                )
                if not is_addressed:
                    findings.mention(
                        name.text, ANIMAL if role in self._lexicon.pets else "person", certain=True
                    )
                    findings.claim(owner, role, name.text, when)
                    referents.known_as[owner, role] = name.text

    def _read_titles(self, sentence: Sentence, findings: Findings) -> None:
        """ "Jane Park, the CTO of Acme," is taken for granted too."""
        for name in sentence.names:
            title = _TITLE.match(sentence.text, name.words[-1].end)
            if not title or name.words[0].quoted or self._mood.is_hedged(sentence, name.words[0]):
                continue
            employer = next((each for each in sentence.names if each.words[-1].end > title.end()), None)
            is_there = employer and employer.words[0].start <= title.end() + len("the ")
            if (
                employer
                and is_there
                and names_a_job(title["job"], self._lexicon)
                and employer.type != "person"
            ):
                when = Validity("end" if title["former"] else "assert")
                findings.mention(name.text, "person", certain=True)
                findings.mention(
                    firm := re.split(" (?:of|at) ", employer.text)[-1], "organization", certain=True
                )
                findings.claim(name.text, "works_as", title["job"], when)
                findings.claim(name.text, "works_at", firm, when)

    def _read_capacity(self, sentence: Sentence, findings: Findings) -> None:
        """ "As a nurse, I ..." """
        first = sentence.words[0]
        noun = first.first("pobj") if first.lower == "as" and not first.quoted else None
        if not noun or not findings.speaker or any(word.tag == "VBD" for word in sentence.words):
            return
        if "i" in (sentence.lower(noun.i + 1), sentence.lower(noun.i + 2)):
            if noun.lower in self._lexicon.diets:
                findings.claim(findings.speaker, "diet", noun.lower, Validity())
            elif noun.lower in self._lexicon.professions and (job := self.phrases.noun(sentence, noun)):
                findings.claim(findings.speaker, "works_as", job, Validity())

    def _read_call_me(self, sentence: Sentence, findings: Findings) -> None:
        asked = _CALL_ME.search(sentence.text)
        word = asked and next((word for word in sentence.words if word.start == asked.end()), None)
        if not word or word.quoted or not findings.speaker or sentence.text.endswith("?"):
            return
        is_last = word.i + 2 >= len(sentence.words) and word.lower not in self._dictionary.adjectives
        if word.name or (is_last and word.is_noun and not word.date and word.label not in ("DATE", "TIME")):
            name = word.name.text if word.name else word.text
            findings.mention(name, "person", certain=True)
            findings.claim(findings.speaker, "name", name, Validity())

    def _subjects(self, clause: Clause, referents: Referents, findings: Findings) -> list[Party]:
        if clause.subject is None:
            return [Party(findings.speaker, person=True, named=True)] if findings.speaker else []
        if clause.subject.date or (
            clause.subject.is_verb and not clause.subject.name and clause.lemma != "be"
        ):
            return []
        parties = ((word, referents.party(word)) for word in listed(clause.sentence, clause.subject))
        return [party for word, party in parties if party and self._is_specific(clause, word, party)]

    def _is_specific(self, clause: Clause, word: Word, party: Party) -> bool:
        """ "The backend" is something; "life" and "a good book" make only sayings."""
        if word.has("no", "neither", "every", "any"):
            return False
        if word.lower == "it":
            # Most often "it" stands for a situation, so only plain properties are believed.
            return clause.lemma in _PROPERTY_VERBS and clause.tense == "present"
        if party.named or party.owner or any(number.i == word.i + 1 for number in word.all("nummod")):
            return True
        if len(clause.sentence.words) > _LONGEST_TRUSTED:
            return False
        if clause.lemma == "be" and any(noun.first("poss") for noun in clause.verb.all("attr")):
            return True
        if word.has("the", "our") or any(part.name for part in word.all("compound")):
            return " of " in party.name or " for " in party.name or not word.first("relcl", "acl", "prep")
        is_terse = word.tag == "NN" and not word.first("det") and clause.lemma in ("be", "set")
        return is_terse and any(
            other.name or other.tag == "CD" for other in clause.words if other.i > clause.verb.i
        )


def _is_planned(clause: Clause, now: datetime) -> bool:
    """ "I start at Acme next week" is in the present tense, and not yet true."""
    if clause.tense not in ("present", "progressive") or clause.lemma == "be" or clause.passive:
        return False
    if clause.tense == "progressive" and any(d.role == "in" and d.period.end <= now for d in clause.dates):
        return True
    return clause.says("soon", "someday") or any(
        d.role != "until" and d.period.start > now for d in clause.dates
    )


def _read_statement(statement: Statement) -> None:
    clause = statement.clause
    changes_diet = clause.is_done and clause.sentence.lower(clause.verb.i + 1) in statement.lexicon.diets
    is_copula = not clause.able and (
        clause.lemma in ("be", "become") or (clause.lemma == "go" and changes_diet)
    )
    has_age = (is_copula or clause.lemma == "turn") and read_age(statement)
    if has_age and not any(word.is_noun and word.lower[:4] != "year" for word in clause.verb.all("attr")):
        return
    if read_naming(statement) or read_duty(statement) or read_switch(statement):
        return
    is_owned_thing = statement.subject.owner is not None and not statement.subject.person
    if not (is_copula and is_owned_thing) and read_frames(statement):
        return
    if is_copula:
        read_copula(statement)
    elif clause.lemma != "be":
        read_action(statement)
