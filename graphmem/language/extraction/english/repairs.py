"""Mends the mistakes that the small parser makes again and again in short, informal sentences."""

from graphmem.language.extraction.english.clauses import SUBJECTS
from graphmem.language.extraction.english.morphology import Dictionary
from graphmem.language.extraction.english.words import Sentence, Word
from graphmem.language.extraction.vocabulary import Lexicon


class Repairer:
    def __init__(self, lexicon: Lexicon, dictionary: Dictionary) -> None:
        self._dictionary = dictionary
        self._roles = lexicon.roles
        self._frames = lexicon.states.keys() | lexicon.starts.keys()
        self._everyday = lexicon.habits | {frame.split()[0] for frame in self._frames}

    def repair(self, sentence: Sentence) -> None:
        for word in sentence.words[1:]:
            if word.is_verb and word.dep == "conj" and self._is_listed_noun(sentence, word):
                word.tag = "NN"
                word.attach(_noun_before(sentence, word), "conj")
            elif not word.name and (not word.is_verb or word.dep == "conj"):
                self._restore_verb(sentence, word)

    def _is_listed_noun(self, sentence: Sentence, word: Word) -> bool:
        """ "Allergic to peanuts and shellfish": a last item, taken for a verb with nothing after it."""
        if word.tag not in ("VB", "VBP", "VBG") or any(
            child.dep not in ("punct", "cc", "conj") for child in word.children
        ):
            return False
        noun = _noun_before(sentence, word)
        return noun is not None and noun.head is not None and word not in _ancestors(noun)

    def _restore_verb(self, sentence: Sentence, word: Word) -> None:
        """ "... and work at Acme", "Ana lives in Graz", "I like tea": verbs taken for something else."""
        if word.tag not in ("NN", "NNS", "IN", "UH", "VB", "VBP", "VBZ"):
            return
        lemma = self._dictionary.verb(word.lower)
        i = word.i - 1
        while i > 0 and sentence.words[i].tag == "RB":
            i -= 1
        before = sentence.words[i]
        has_frame = f"{lemma} {sentence.lower(word.i + 1)}" in self._frames
        tag = "VBP" if lemma == word.lower else "VBZ"
        if before.lower in ("and", "but", ",") and lemma in self._everyday and not word.first(*SUBJECTS):
            takes_object = word.first("dobj") is not None or sentence.lower(word.i + 1) in ("a", "an", "the")
            first = next((w for w in reversed(sentence.words[:i]) if w.is_verb and w.first(*SUBJECTS)), None)
            if first and (has_frame or takes_object) and word not in _ancestors(first):
                if not word.is_verb or (word.head and not word.head.is_verb):
                    word.tag = tag
                    word.attach(first, "conj")
            return
        if word.is_verb or lemma not in self._dictionary.verbs:
            return
        is_pronoun = before.lower in ("i", "we") and tag == "VBP" and word.dep != "appos"
        is_third = tag == "VBZ" and (
            before.name is not None or before.lower in self._roles or (before.is_noun and i == 1)
        )
        is_third = (
            is_third
            and word.i + 1 < len(sentence.words)
            and (
                has_frame
                or (not any(w.is_verb for w in sentence.words)
                and (before.name is not None or lemma in self._everyday))
            )
        )
        if (
            (is_pronoun
            and not (before.head and before.head.is_verb and before.head.i < word.i + 3))
            or is_third
        ):
            _make_verb(sentence, word, before, tag)


def _make_verb(sentence: Sentence, word: Word, subject: Word, tag: str) -> None:
    above = word.head
    word.tag = tag
    word.attach(None, "ROOT")
    subject.attach(word, "nsubj")
    for other in sentence.words[: subject.i]:
        if (
            other.dep in ("det", "poss", "compound", "amod", "nmod")
            and other.head
            and other.head.i > subject.i
        ):
            other.attach(subject, other.dep)
    for child in word.all("pobj"):
        child.attach(word, "dobj")
    following = sentence.words[word.i + 1] if word.i + 1 < len(sentence.words) else None
    if following and following.tag == "IN":
        following.attach(word, "prep")
    elif above and above.i > word.i and above.is_noun:
        above.attach(word, "dobj")


def _noun_before(sentence: Sentence, word: Word) -> Word | None:
    i = word.i - 1
    while i > 0 and sentence.lower(i) in (",", "and", "or"):
        i -= 1
    noun = sentence.words[i]
    return noun if i < word.i - 1 and noun.is_noun and noun.dep in ("dobj", "pobj", "conj") else None


def _ancestors(word: Word) -> list[Word]:
    found = []
    while word.head:
        word = word.head
        found.append(word)
    return found
