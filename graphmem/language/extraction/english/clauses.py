"""Picks out the clauses that a sentence asserts, leaving questions, wishes, conditions and hearsay."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from graphmem.language.dates import DateMention
from graphmem.language.extraction.english.morphology import Dictionary
from graphmem.language.extraction.english.words import Sentence, Word
from graphmem.language.extraction.vocabulary import Lexicon

Tense = Literal["present", "progressive", "perfect", "past", "begun", "ended"]

SUBJECTS = ("nsubj", "nsubjpass", "csubj")
_OWN_CLAUSE = frozenset({"advcl", "ccomp", "relcl", "parataxis"})
_CONDITIONS = frozenset({"if", "unless", "whether", "assuming", "provided", "supposing"})
_REASONS = frozenset({"because", "since", "as", "although", "though", "while", "whereas", "cause"})
_QUESTION_WORDS = frozenset({"what", "where", "when", "why", "how", "who", "which"})
_AUXILIARIES = frozenset(
    re.findall(r"\w+", "do does did am is are was were have has can ca could would should will wo shall may")
)
_BREAKS = frozenset({",", ";", ":", "-", "--", "–", "—", "and", "but", "so", "..."})
_NEGATIONS = frozenset({"not", "n't", "never", "no", "neither", "nor"})


@dataclass(frozen=True, slots=True)
class Clause:
    sentence: Sentence
    verb: Word
    lemma: str
    subject: Word | None
    """None where a speaker left out "I"."""
    tense: Tense
    """"begun" and "ended" come from "started doing", "stopped doing" and "used to do"."""
    negated: bool
    passive: bool
    able: bool
    words: list[Word]
    """Its own words in order, without those of other clauses."""
    dates: list[DateMention]

    @property
    def is_done(self) -> bool:
        return self.tense in ("past", "perfect")

    def says(self, *words: str) -> bool:
        return any(word.lower in words for word in self.words)


class ClauseFinder:
    def __init__(self, lexicon: Lexicon, dictionary: Dictionary) -> None:
        self._lexicon = lexicon
        self._dictionary = dictionary
        self._hedge = re.compile(
            rf"\b(?:{'|'.join(map(re.escape, sorted(lexicon.hedges)))})\b", re.IGNORECASE
        )

    def is_hedged(self, sentence: Sentence, word: Word) -> bool:
        """Whether "if", "maybe" or the like comes earlier, with no "but" since."""
        turn = max((w.end for w in sentence.words[: word.i] if w.lower in ("but", ";")), default=0)
        return self._hedge.search(sentence.text, turn, word.start) is not None

    def find(self, sentence: Sentence) -> Iterator[Clause]:
        asked_from = _start_of_question(sentence)
        for verb in sentence.words[:asked_from]:
            if not _heads_clause(verb) or verb.quoted or not self._is_asserted(verb):
                continue
            if not self.is_hedged(sentence, verb) and (clause := self._clause(sentence, verb)):
                yield self._inner(clause)

    def _lemma(self, verb: Word) -> str:
        return self._dictionary.verb(verb.lower, verb.tag)

    def _is_asserted(self, verb: Word) -> bool:
        head = verb.head
        marks = {child.lower for child in verb.all("mark", "advmod")}
        if marks & _CONDITIONS or any(_is_condition(child) for child in verb.all("advcl")):
            return False
        if head is None:
            return True
        if verb.dep == "relcl":
            subject = verb.first(*SUBJECTS)
            return subject is not None and subject.lower == "who" and head.name is not None
        if verb.dep == "conj":
            subject = verb.first(*SUBJECTS)
            if subject and head.dep == "advcl":
                return not any(map(_is_condition, [head, *head.all("advcl")]))
            return self._is_asserted(head) if head.is_verb and head.head else not head.first("mark")
        if verb.dep == "advcl":
            return bool(marks & _REASONS or {"now", "that"} <= marks) or not (
                verb.first("mark") or marks & {"when", "whenever", "where", "once", "how", "why"}
            )
        if marks & _QUESTION_WORDS or any(child.tag in ("WP", "WDT") for child in verb.children):
            return False
        lemma = self._lemma(head)
        if verb.dep == "ccomp" and verb.i > head.i:
            subject = head.first(*SUBJECTS)
            is_own = subject is None or subject.lower in ("i", "we")
            return lemma in self._lexicon.factive and is_own and not head.first("neg")
        # Two sentences run together are parsed as one inside the other, and so is "..., she said".
        is_report = (
            lemma in self._lexicon.chatter and head.i > verb.i and not head.first("dobj", "xcomp", "prep")
        )
        speaker = head.first(*SUBJECTS)
        is_report = (
            is_report and speaker is not None and len(head.all("ccomp")) == 1 and speaker.lower != "you"
        )
        return verb.dep in ("ccomp", "parataxis", "dep") and not is_report

    def _clause(self, sentence: Sentence, verb: Word) -> Clause | None:
        # "I live here and work there": the second verb borrows the subject, and perhaps the auxiliaries.
        lender = verb
        while not lender.first(*SUBJECTS) and lender.dep in ("conj", "xcomp") and lender.head:
            lender = lender.head
        subjects = lender.all(*SUBJECTS)
        if verb.first("expl") or (not subjects and not self._drops_subject(sentence, lender)):
            return None
        auxiliaries = verb.all("aux", "auxpass")
        negated = _is_negated(sentence, verb)
        if verb is not lender and not auxiliaries and verb.head:
            joiners = {word.lower for word in verb.head.all("cc")}
            if verb.head.dep == "xcomp":
                return self._beside_complement(sentence, verb, lender)
            if verb.tag == verb.head.tag or verb.tag in ("VBG", "VB"):
                auxiliaries = verb.head.all("aux", "auxpass") or lender.all("aux", "auxpass")
                negated = negated or (_is_negated(sentence, verb.head) and not joiners & {"but", "and"})
        helpers = [self._lemma(word) for word in auxiliaries]
        able = bool({"can", "ca"} & set(helpers))
        if not able and any(word.tag in ("MD", "TO") for word in auxiliaries):
            return None
        finite = auxiliaries[0] if auxiliaries else verb
        words = _own_words(verb)
        dates = _dates(words) or [date for date in _dates(_own_words(lender)) if date.first < lender.start]
        passive = verb.tag in ("VBN", "VBD") and bool({"be", "get"} & set(helpers))
        tense: Tense = "present"
        if finite.tag == "VBD" or (not auxiliaries and verb.tag == "VBN"):
            tense = "past"
        elif verb.tag == "VBG":
            if not auxiliaries and (verb is not lender or subjects):
                return None
            tense = "begun" if "have" in helpers or sentence.lower(0) == "been" else "progressive"
        elif "have" in helpers:
            tense = "perfect"
        elif (
            not auxiliaries
            and verb.lower in ("quit", "put", "set", "cut", "hurt")
            and self._is_past(words, lender)
        ):
            tense = "past"
        subject = subjects[-1] if subjects else None
        return Clause(sentence, verb, self._lemma(verb), subject, tense, negated, passive, able, words, dates)

    def _beside_complement(self, sentence: Sentence, verb: Word, lender: Word) -> Clause | None:
        """ "I used to live in Oslo and work at Acme": what holds of the first verb holds of the second."""
        outer = self._clause(sentence, lender)
        inner = outer and self._inner(outer)
        if inner is None or inner.verb is not verb.head or verb.tag in ("VBD", "VBZ"):
            return None
        words = _own_words(verb)
        tense = "present" if any(word.lower == "now" for word in words) else inner.tense
        return replace(inner, verb=verb, lemma=self._lemma(verb), words=words, tense=tense)

    @staticmethod
    def _is_past(words: list[Word], lender: Word) -> bool:
        """For verbs whose past looks like their present."""
        return lender.tag == "VBD" or any(word.date or word.lower in ("just", "quit") for word in words)

    def _drops_subject(self, sentence: Sentence, verb: Word) -> bool:
        """ "Just moved to Busan" is about the speaker. "Move to Busan" and "Founded in 1990" are not."""
        if not all(
            word.tag in ("RB", "UH", ",") or word.lower == "been" for word in sentence.words[: verb.i]
        ):
            return False
        lemma = self._lemma(verb)
        if verb.tag == "VBG":
            return sentence.lower(verb.i - 1) in ("been", "currently")
        if (verb.tag in ("VBD", "VBN") and verb.lower != lemma) or lemma == "quit":
            return lemma in self._lexicon.habits
        return False

    def _inner(self, clause: Clause) -> Clause:
        """Looks through verbs that only say when: "used to", "started", "stopped"."""
        verb, lemma = clause.verb, clause.lemma
        inner = verb.first("xcomp")
        if verb.lower == "got" and clause.tense == "perfect" and not inner and not clause.passive:
            return replace(clause, lemma="have", tense="present")
        if inner is None or clause.passive or clause.negated or not inner.is_verb:
            return clause
        done = clause.is_done
        gives_up = lemma == "give" and clause.says("up")
        if verb.lower == "used" or (done and inner.tag == "VBG" and (lemma in ("stop", "quit") or gives_up)):
            if verb.lower == "used" and inner.i != verb.i + 2:
                return clause
            tense: Tense = "ended"
        elif done and lemma in ("start", "begin"):
            tense = "begun"
        else:
            return clause
        return replace(
            clause, verb=inner, lemma=self._lemma(inner), tense=tense, passive=bool(inner.first("auxpass"))
        )


def _heads_clause(word: Word) -> bool:
    if not word.is_verb or word.dep in ("aux", "auxpass", "xcomp", "amod", "acl", "pcomp", "csubj"):
        return False
    return word.head is None or word.dep == "conj" or word.first(*SUBJECTS) is not None


def _is_condition(verb: Word) -> bool:
    return any(mark.lower in _CONDITIONS for mark in verb.all("mark"))


def _is_negated(sentence: Sentence, verb: Word) -> bool:
    """A negation before the verb or right after it. A later "not" belongs to a contrast."""
    i = verb.i + 1
    while i < len(sentence.words) and (sentence.words[i].tag == "RB" or sentence.lower(i + 1) == "longer"):
        if sentence.lower(i) in _NEGATIONS:
            return sentence.lower(i + 1) not in ("only", "just")
        i += 1
    for word in reversed(sentence.words[: verb.i]):
        if word.lower in _NEGATIONS or word.lower in ("hardly", "barely", "rarely", "seldom"):
            return sentence.lower(word.i + 1) not in ("only", "just")
        if not (word.tag.startswith("RB") or word.dep in ("aux", "auxpass")):
            break
    return any(word.i < verb.i for word in verb.all("neg"))


def _own_words(verb: Word) -> list[Word]:
    words, pending = [], [verb]
    while pending:
        word = pending.pop()
        words.append(word)
        pending += [
            child
            for child in word.children
            if child.dep not in _OWN_CLAUSE and not (child.dep == "conj" and child.is_verb and word.is_verb)
        ]
    return sorted(words, key=lambda word: word.i)


def _dates(words: list[Word]) -> list[DateMention]:
    return list(dict.fromkeys(word.date for word in words if word.date))


def _start_of_question(sentence: Sentence) -> int:
    """Where the asking begins: "I live in Oslo, so what should I wear?" states something first."""
    words = sentence.words
    marked = "?" in sentence.text[-4:]
    for word in words:
        before = words[word.i - 1] if word.i else None
        if before and before.lower not in _BREAKS and not (word.i == 1 and before.tag == "UH"):
            continue
        after = word.i + (2 if sentence.lower(word.i + 1) == "n't" else 1)
        subject_follows = sentence.lower(after) in ("i", "you", "we", "he", "she", "they", "it", "there")
        opens = word.i == 0 or marked
        if word.lower in _AUXILIARIES and (
            subject_follows or (opens and word.lower not in ("have", "am", "was", "will", "may"))
        ):
            is_tag = word.i > 0 and after + 2 >= len(words)
            if subject_follows or marked or word.lower in ("is", "are", "does"):
                return 0 if is_tag else word.i
        if (
            word.lower in _QUESTION_WORDS
            and (marked or (sentence.lower(word.i + 1) in _AUXILIARIES and word.i == 0))
        ) or (marked and word.i and word.lower in ("any", "you")):
            return word.i
    return 0 if marked else len(words)
