"""Mends the mistakes that the small parser makes again and again in short, informal sentences."""

from graphmem.extraction.english.morphology import Dictionary, singular
from graphmem.extraction.english.words import SUBJECTS, Sentence, Word
from graphmem.extraction.vocabulary import Lexicon

_JOINERS = (",", "and", "or")
_MODIFIER_OF_TAG = {"DT": "det", "PRP$": "poss", "CD": "nummod", "JJ": "amod"}


class Repairer:
    def __init__(self, lexicon: Lexicon, dictionary: Dictionary) -> None:
        self._dictionary = dictionary
        self._roles = lexicon.roles
        frames = lexicon.states.keys() | lexicon.starts.keys() | {f"{verb} to" for verb in lexicon.switches}
        self._frames = {frame.removeprefix("be ").removeprefix("have ") for frame in frames} - {
            "set to",
            "rise to",
        }
        self._everyday = lexicon.habits | {frame.split()[0] for frame in lexicon.states}

    def repair(self, sentence: Sentence) -> None:
        for word in sentence.words[1:]:
            if word.lower == "to" and word.dep == "aux":
                self._restore_preposition(sentence, word)
            elif word.dep == "aux" and word.lower in ("have", "has") and word.head and word.head.tag == "NN":
                _restore_have(word, word.head)
            elif word.is_verb and word.dep == "conj" and (noun := _list_continued_by(sentence, word)):
                word.tag = "NN"
                word.attach(noun, "conj")
            elif word.tag == "VB" and word.dep == "xcomp" and sentence.lower(word.i - 1) in self._frames:
                word.tag, word.dep = "NN", "dobj"  # "I play squash": an infinitive would have its "to".
            elif word.tag in ("VBZ", "VBD", "VBN") and word.dep in ("advcl", "acl"):
                _restore_subject(sentence, word)
            elif not word.name and word.tag in ("NN", "NNS", "IN", "UH", "VB", "VBP", "VBZ"):
                self._restore_verb(sentence, word)
        for word in sentence.words:
            owner, noun = word.first("poss"), word.head
            if owner and word.dep == "compound" and noun and not (noun.name or noun.first("poss", "det")):
                owner.attach(noun, "poss")  # In "my user ID" it is the ID that is mine.
        first = sentence.words[0]
        if first.name and first.dep == "advmod" and first.head and not first.head.first(*SUBJECTS):
            first.tag, first.dep = "NNP", "nsubj"  # A key such as "SUP-2281"
        self._restore_list(sentence)
        self._restore_object(sentence)

    def _restore_object(self, sentence: Sentence) -> None:
        """ "I can't stand cilantro": a last word that the tagger has never seen, left out of the clause."""
        words = [word for word in sentence.words if word.tag != "."]
        if len(words) < 3:
            return
        verb, last = words[-2:]
        lemma = self._dictionary.verb(verb.lower)
        takes_object = verb.is_verb and lemma not in ("be", "have", "do", "go", "get")
        is_stray = last.head is verb and last.dep != "dobj" and not last.date and last.text.isalpha()
        is_noun = last.lower not in self._dictionary.adjectives and last.tag not in ("PRP", "UH", "RP", "VBG")
        if takes_object and is_stray and is_noun:
            last.tag = "NN"
            last.attach(verb, "dobj")

    def _restore_preposition(self, sentence: Sentence, to: Word) -> None:
        """ "Allergic to shellfish" and "moved to busan", taken for infinitives."""
        before, noun = sentence.words[to.i - 1], to.head
        if (before.lower in ("back", "over") and before.head) or (
            before.dep == "dobj" and before.head and noun and noun.name
        ):
            before = before.head
        is_frame = {f"{before.lower} to", f"{self._dictionary.verb(before.lower)} to"} & self._frames
        if not is_frame or noun is None or noun.descends_from(to) or before.descends_from(noun):
            return
        if not before.is_verb or noun.name or noun.lower not in self._dictionary.verbs:
            to.tag, noun.tag = "IN", "NN"
            to.attach(before, "prep")
            noun.attach(to, "pobj")

    def _restore_verb(self, sentence: Sentence, word: Word) -> None:
        """ "... and work at Acme", "Ana lives in Graz", "I like tea": verbs taken for something else."""
        lemma = self._dictionary.verb(word.lower)
        if lemma not in self._dictionary.verbs:
            return
        i = word.i - 1
        while i > 0 and sentence.words[i].tag == "RB":
            i -= 1
        before = sentence.words[i]
        tag = "VBP" if lemma == word.lower else "VBZ"
        if before.lower in ("and", "but", ","):
            self._join_verb(sentence, word, lemma, tag)
        elif not word.is_verb and self._is_subject_of(sentence, before, word, lemma):
            _make_verb(sentence, word, before, tag)

    def _join_verb(self, sentence: Sentence, word: Word, lemma: str, tag: str) -> None:
        if lemma not in self._everyday or word.first(*SUBJECTS) or (word.is_verb and word.dep != "conj"):
            return
        following = sentence.lower(word.i + 1)
        if word.lower == "like" and sentence.lower(word.i - 1) == ",":
            return
        noun = word.head if word.dep == "compound" and lemma in ("love", "hate", "enjoy") else None
        has_object = noun or word.first("dobj") or following in ("a", "an", "the")
        if has_object or f"{lemma} {following}" in self._frames:
            earlier = (other for other in reversed(sentence.words[: word.i]) if other.is_verb)
            first = next((verb for verb in earlier if verb.first(*SUBJECTS)), None)
            is_misplaced = not word.is_verb or (word.head is not None and not word.head.is_verb)
            if first and is_misplaced and not first.descends_from(word):
                word.tag = tag
                word.attach(first, "conj")
                for child in [noun] if noun else word.all("pobj"):
                    child.attach(word, "dobj")

    def _is_subject_of(self, sentence: Sentence, noun: Word, word: Word, lemma: str) -> bool:
        if noun.lower in ("i", "we"):
            has_verb = noun.head is not None and noun.head.is_verb and noun.head.i < word.i + 3
            return lemma == word.lower and word.dep != "appos" and not has_verb
        is_definite = noun.name or noun.lower in self._roles or (noun.is_noun and noun.first("det", "poss"))
        is_definite = is_definite or (noun.is_noun and sentence.lower(noun.i - 1) in ("the", "my", "our"))
        if not is_definite or word.tag != "NNS" or not sentence.lower(word.i + 1).strip(".!"):
            return False
        if any(other.is_verb for other in sentence.words):
            return f"{lemma} {sentence.lower(word.i + 1)}" in self._frames and not noun.first("det")
        return noun.name is not None or lemma in self._everyday

    def _restore_list(self, sentence: Sentence) -> None:
        """A sentence that ends in "a, b and c" is often given a tangled tree, though its shape is plain."""
        words = [word for word in sentence.words if word.tag != "."]
        chunks: list[list[Word]] = [[]]
        while words and (words[-1].lower in _JOINERS or _fits_list(words[-1])):
            word = words.pop()
            if word.lower not in _JOINERS:
                chunks[-1].insert(0, word)
            elif chunks[-1]:
                chunks.append([])
        if not words or not all(chunks) or len(chunks) < 2:
            return
        chunks.reverse()
        governor, first = words[-1], chunks[0][-1]
        is_pair = sentence.lower(first.i + 1) == "," and len(chunks[1]) == 1 and not chunks[1][0].name
        is_list = len(chunks) > 2 or (not first.name and (is_pair or (first.is_noun and first.dep == "nmod")))
        introduces = singular(first.lower) in self._roles and chunks[1][0].name is not None
        if not is_list or introduces or not (governor.is_verb or governor.dep == "prep"):
            return
        if any(governor.descends_from(word) for chunk in chunks for word in chunk):
            return
        relation = "attr" if self._dictionary.verb(governor.lower) == "be" else "dobj"
        head, dep = governor, relation if governor.is_verb else "pobj"
        for *modifiers, noun in chunks:
            noun.tag = noun.tag if noun.is_noun else "NN"
            noun.attach(head, dep)
            for modifier in modifiers:
                modifier.attach(noun, _MODIFIER_OF_TAG.get(modifier.tag, "compound"))
            head, dep = noun, "conj"


def _restore_have(have: Word, noun: Word) -> None:
    """ "I have type 2 diabetes", taken for a perfect tense."""
    have.attach(noun.head, noun.dep)
    for child in [each for each in noun.children if each.i < noun.i and each.dep in (*SUBJECTS, "neg")]:
        child.attach(have, child.dep)
    if last := noun.first("dobj"):
        last.attach(have, "dobj")
    noun.attach(last or have, "compound" if last else "dobj")


def _fits_list(word: Word) -> bool:
    if word.date or word.first(*SUBJECTS):
        return False
    if word.is_verb:
        return word.dep in ("conj", "amod") and not word.first("dobj", "prep", "aux") and word.tag != "VBD"
    return word.is_noun or word.name is not None or word.tag in _MODIFIER_OF_TAG


def _list_continued_by(sentence: Sentence, word: Word) -> Word | None:
    """ "Peanuts and shellfish": a last item, taken for a verb with nothing after it."""
    if word.tag not in ("VB", "VBP", "VBG") or len(word.all("punct", "cc", "conj")) < len(word.children):
        return None
    i = word.i - 1
    while i > 0 and sentence.lower(i) in _JOINERS:
        i -= 1
    noun = sentence.words[i]
    is_item = i < word.i - 1 and noun.is_noun and noun.dep in ("dobj", "pobj", "conj", "attr")
    return noun if is_item and not noun.descends_from(word) else None


def _restore_subject(sentence: Sentence, verb: Word) -> None:
    """ "Ana lives in Quito and Luis lives in Lima", with "Quito and Luis" taken for a pair."""
    noun = sentence.words[verb.i - 1]
    noun = noun.head if noun.dep == "appos" and noun.head else noun
    if not noun.is_noun or verb.first(*SUBJECTS, "aux", "auxpass"):
        return
    if noun.head is None and verb.first("dobj", "xcomp"):
        _make_verb(sentence, verb, noun, "VBD" if verb.tag == "VBN" else verb.tag)
    elif noun.dep == "conj" and verb.tag != "VBN" and verb.head and not verb.descends_from(noun):
        verb.attach(verb.head, "conj")
        noun.attach(verb, "nsubj")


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
    for child in word.all("pobj", "appos"):
        child.attach(word, "dobj")
    following = sentence.words[word.i + 1] if word.i + 1 < len(sentence.words) else None
    if following and following.tag == "IN":
        following.attach(word, "prep")
    elif above and above.i > word.i and above.is_noun:
        above.attach(word, "dobj")
