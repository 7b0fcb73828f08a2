"""Tells what a sentence asserts from what it asks, supposes, wishes or reports."""

import re
from collections.abc import Iterator

from graphmem.extraction.english.morphology import Dictionary
from graphmem.extraction.english.words import SUBJECTS, Sentence, Word, word_set
from graphmem.extraction.vocabulary import Lexicon

_CONDITIONS = word_set("if unless whether assuming provided supposing")
_REASONS = word_set("because since although though while whereas cause")
_QUESTION_WORDS = word_set("what where when why how who which")
_AUXILIARIES = word_set(
    "do does did am is are was were have has had can ca could would should will wo shall may"
)
_PERSONAL_PRONOUNS = word_set("i you we he she they it there")
_BREAKS = word_set(", ; : - – and but so ...")


class Mood:
    def __init__(self, lexicon: Lexicon, dictionary: Dictionary) -> None:
        self._lexicon = lexicon
        self._dictionary = dictionary
        self._hedge = re.compile(rf"\b(?:{'|'.join(map(re.escape, lexicon.hedges))})\b", re.IGNORECASE)

    def asserted_verbs(self, sentence: Sentence) -> Iterator[Word]:
        for word in sentence.words[: _start_of_question(sentence)]:
            is_candidate = _heads_clause(word) and not word.quoted
            if is_candidate and self._is_asserted(word) and not self.is_hedged(sentence, word):
                yield word

    def is_hedged(self, sentence: Sentence, word: Word) -> bool:
        """Whether "if", "maybe" or the like comes earlier, with no "but" since."""
        turn = max((w.end for w in sentence.words[: word.i] if w.lower in ("but", ";")), default=0)
        return self._hedge.search(sentence.text, turn, word.start) is not None

    def _is_asserted(self, verb: Word) -> bool:
        head, subject = verb.head, verb.first(*SUBJECTS)
        marks = {child.lower for child in verb.all("mark", "advmod")}
        if _is_conditional(verb):
            return False
        if head is None:
            return True
        if verb.dep == "relcl":
            return subject is not None and subject.lower == "who" and head.name is not None
        if verb.dep == "acl":  # "A reminder that ..."
            return head.lower in self._lexicon.factive
        if verb.dep == "conj":
            if subject and head.dep == "advcl":
                return not _is_conditional(head)
            return self._is_asserted(head) if head.is_verb and head.head else not head.first("mark")
        if verb.dep == "advcl":
            is_run_on = not (verb.first("mark") or marks & _QUESTION_WORDS or marks & {"whenever", "once"})
            is_reason = bool(marks & _REASONS) or (
                "as" in marks and (verb.i < head.i or verb.first("acomp", "attr"))
            )
            return is_run_on or bool(is_reason) or {"now", "that"} <= marks
        if marks & _QUESTION_WORDS or any(child.tag in ("WP", "WDT") for child in verb.children):
            return False
        return verb.dep in ("ccomp", "parataxis", "dep") and self._vouches_for(head, verb)

    def _vouches_for(self, outer: Word, inner: Word) -> bool:
        lemma = self._dictionary.verb(outer.lower, outer.tag)
        teller = outer.first(*SUBJECTS)
        if inner.i > outer.i and inner.dep == "ccomp":
            while teller is None and outer.head and outer.dep in ("xcomp", "conj"):
                outer = outer.head
                teller = outer.first(*SUBJECTS)
            is_own = teller is None or teller.lower in ("i", "we") or lemma == "be"
            return lemma in self._lexicon.factive and is_own and not outer.first("neg")
        # Two sentences run together are parsed as one inside the other, and so is "..., she said".
        is_bare = not outer.first("dobj", "xcomp", "prep") and len(outer.all("ccomp")) == 1
        return not (lemma in self._lexicon.chatter and is_bare and teller and teller.lower != "you")


def _heads_clause(word: Word) -> bool:
    if not word.is_verb or word.dep in ("aux", "auxpass", "xcomp", "amod", "pcomp", "csubj"):
        return False
    return word.head is None or word.dep == "conj" or word.first(*SUBJECTS) is not None


def _is_conditional(verb: Word) -> bool:
    """Whether it is a condition, or depends on one."""
    return any(mark.lower in _CONDITIONS for each in (verb, *verb.all("advcl")) for mark in each.all("mark"))


def _start_of_question(sentence: Sentence) -> int:
    """Where the asking begins: "I live in Oslo, so what should I wear?" states something first."""
    words = sentence.words
    marked = "?" in sentence.text[-4:]
    for word in words:
        i = word.i
        after = i + (2 if sentence.lower(i + 1) == "n't" else 1)
        follows_break = i == 0 or words[i - 1].lower in _BREAKS or (i == 1 and words[0].tag == "UH")
        if word.lower in _AUXILIARIES and follows_break:
            is_inverted = sentence.lower(after) in _PERSONAL_PRONOUNS or marked
            if is_inverted or (i == 0 and word.lower in ("is", "are", "does")):
                is_tag = i > 0 and after + 2 >= len(words)  # "..., don't I?"
                return 0 if is_tag else i
        elif word.lower in _QUESTION_WORDS and sentence.lower(after) in _AUXILIARIES:
            if follows_break or sentence.lower(after + 1) in _PERSONAL_PRONOUNS:
                return i
        elif marked and follows_break and (word.lower in _QUESTION_WORDS or word.lower in ("any", "you")):
            return i
    return 0 if marked else len(words)
