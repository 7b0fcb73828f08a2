"""A verb with its subject, tense, negation and dates."""

from dataclasses import dataclass, replace
from typing import Literal

from graphmem.extraction.english.morphology import Dictionary
from graphmem.extraction.english.words import SUBJECTS, Sentence, Word, word_set
from graphmem.extraction.vocabulary import Lexicon
from graphmem.text.dates import DateMention

Tense = Literal["present", "progressive", "perfect", "past", "begun", "ended"]

_OWN_CLAUSE = word_set("advcl ccomp relcl parataxis")
_NEGATIONS = word_set("not n't never no neither nor")
_SAME_IN_PAST = word_set("put set cut hurt read")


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


class ClauseBuilder:
    def __init__(self, lexicon: Lexicon, dictionary: Dictionary) -> None:
        self._lexicon = lexicon
        self._dictionary = dictionary

    def build(self, sentence: Sentence, verb: Word) -> Clause | None:
        """None if the verb has no subject, or is in the future or under a modal."""
        clause = self._outer(sentence, verb)
        return clause and self._inner(clause)

    def _lemma(self, verb: Word) -> str:
        return self._dictionary.verb(verb.lower, verb.tag)

    def _outer(self, sentence: Sentence, verb: Word) -> Clause | None:
        # "I live here and work there": the second verb borrows the subject, and perhaps the auxiliaries.
        lender = verb
        while not lender.first(*SUBJECTS) and lender.dep in ("conj", "xcomp") and lender.head:
            lender = lender.head
        subjects = lender.all(*SUBJECTS)
        if verb.first("expl") or (not subjects and not self._drops_subject(sentence, lender)):
            return None
        if verb is not lender and verb.tag == "VBZ" and any(each.lower in ("i", "we") for each in subjects):
            return None  # It has a subject of its own, which the parser missed.
        auxiliaries, negated = verb.all("aux", "auxpass"), _is_negated(sentence, verb)
        if verb is not lender and not auxiliaries and (first := verb.head):
            if first.dep == "xcomp" and verb.tag not in ("VBD", "VBZ"):
                return self._beside_complement(sentence, verb, lender)
            if verb.tag in (first.tag, "VBG", "VB"):
                auxiliaries = first.all("aux", "auxpass") or lender.all("aux", "auxpass")
                negated |= _is_negated(sentence, first) and not first.has("but", "and")
        helpers = {self._lemma(word) for word in auxiliaries}
        able = bool({"can", "ca"} & helpers)
        is_participle = verb.tag == "VBG" and not auxiliaries and bool(subjects)
        if is_participle or (not able and any(word.tag in ("MD", "TO") for word in auxiliaries)):
            return None
        words = _own_words(verb)
        return Clause(
            sentence,
            verb,
            self._lemma(verb),
            subject=subjects[-1] if subjects else None,
            tense=_tense(verb, auxiliaries, helpers, words),
            negated=negated,
            passive=verb.tag in ("VBN", "VBD") and bool({"be", "get"} & helpers),
            able=able,
            words=words,
            dates=_dates(words) or [date for date in _dates(_own_words(lender)) if date.first < lender.start],
        )

    def _beside_complement(self, sentence: Sentence, verb: Word, lender: Word) -> Clause | None:
        """ "I used to live in Oslo and work at Acme": what holds of the first verb holds of the second."""
        first = self.build(sentence, lender)
        if first is None or first.verb is not verb.head:
            return None
        words = _own_words(verb)
        tense = "present" if any(word.lower == "now" for word in words) else first.tense
        return replace(first, verb=verb, lemma=self._lemma(verb), words=words, tense=tense)

    def _drops_subject(self, sentence: Sentence, verb: Word) -> bool:
        """ "Just moved to Busan" is about the speaker. "Move to Busan" and "Founded in 1990" are not."""
        if not all(w.tag in ("RB", "UH", ",") or w.lower == "been" for w in sentence.words[: verb.i]):
            return False
        if verb.tag == "VBG":
            return sentence.lower(verb.i - 1) in ("been", "currently")
        lemma = self._lemma(verb)
        is_past = verb.lower == "quit" or (verb.tag in ("VBD", "VBN") and verb.lower != lemma)
        return is_past and lemma in self._lexicon.habits

    def _inner(self, clause: Clause) -> Clause:
        """Looks through verbs that only say when: "used to", "started", "stopped", "have got"."""
        verb, lemma = clause.verb, clause.lemma
        inner = verb.first("xcomp")
        if verb.lower == "got" and clause.tense == "perfect" and not inner and not clause.passive:
            return replace(clause, lemma="have", tense="present")
        if inner is None or clause.passive or clause.negated or not inner.is_verb:
            return clause
        stops = lemma in ("stop", "quit") or (lemma == "give" and verb.has("up"))
        if verb.lower == "used" and clause.sentence.lower(verb.i + 1) == "to":
            tense: Tense = "ended"
        elif clause.is_done and stops and inner.tag == "VBG":
            tense = "ended"
        elif clause.is_done and lemma in ("start", "begin"):
            tense = "begun"
        else:
            return clause
        passive = inner.first("auxpass") is not None
        return replace(clause, verb=inner, lemma=self._lemma(inner), tense=tense, passive=passive)


def _tense(verb: Word, auxiliaries: list[Word], helpers: set[str], words: list[Word]) -> Tense:
    finite = auxiliaries[0] if auxiliaries else verb
    has_auxiliary = "have" in helpers or (finite.lower in ("'s", "been") and verb.has("been"))
    looks_past = verb.tag == "VBN" or (verb.lower.endswith("ed") and not verb.lower.endswith("eed"))
    if finite.tag == "VBD" or (looks_past and not auxiliaries):
        return "past"
    if verb.tag == "VBG":
        return "begun" if has_auxiliary else "progressive"
    if has_auxiliary:
        return "perfect"
    follows_past = verb.dep == "conj" and verb.head is not None and verb.head.tag == "VBD"
    is_dated = follows_past or any(word.date or word.lower == "just" for word in words)
    is_past = verb.lower == "quit" or (verb.lower in _SAME_IN_PAST and is_dated)
    return "past" if is_past and not auxiliaries else "present"


def _is_negated(sentence: Sentence, verb: Word) -> bool:
    """A negation before the verb or right after it. A later "not" belongs to a contrast."""
    for side in (sentence.words[verb.i + 1 :], reversed(sentence.words[: verb.i])):
        for word in side:
            following = sentence.lower(word.i + 1)
            if (
                word.lower in _NEGATIONS
                and (word.tag != "DT" or following == "longer")
                and word.dep != "preconj"
            ):
                return following not in ("only", "just")
            if not word.tag.startswith("RB") and (word.i > verb.i or word.dep not in ("aux", "auxpass")):
                break
    return any(word.i < verb.i for word in verb.all("neg"))


def _own_words(verb: Word) -> list[Word]:
    words = [verb]
    for word in words:
        words += [
            child
            for child in word.children
            if child.dep not in _OWN_CLAUSE and not (child.dep == "conj" and child.is_verb and word.is_verb)
        ]
    return sorted(words, key=lambda word: word.i)


def _dates(words: list[Word]) -> list[DateMention]:
    return list(dict.fromkeys(word.date for word in words if word.date))
