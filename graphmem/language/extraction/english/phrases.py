"""Turns parts of a parse into the words of a subject or an object."""

import re
from typing import NamedTuple

from graphmem.language.extraction.english.clauses import Clause
from graphmem.language.extraction.english.morphology import Dictionary, gerund, singular
from graphmem.language.extraction.english.names import PRONOUNS
from graphmem.language.extraction.english.words import Name, Sentence, Word
from graphmem.language.extraction.vocabulary import Lexicon

_MODIFIERS = ("compound", "amod", "nummod", "nmod", "poss", "quantmod")
_POINTING = frozenset({"this", "that", "these", "those", "your", "such", "what", "which", "whatever", "same"})
_EMPTY_MODIFIERS = frozenset(
    {"own", "new", "few", "other", "many", "several", "more", "much", "current", "very", "really"}
)
_MEASURE_WORDS = frozenset(
    {
        "lot",
        "lots",
        "bunch",
        "couple",
        "ton",
        "tons",
        "kind",
        "kinds",
        "sort",
        "sorts",
        "type",
        "types",
        "bit",
    }
)
_ARTICLES = frozenset({"a", "an", "the"})
_ASIDES = frozenset(
    {
        "now",
        "anymore",
        "too",
        "again",
        "still",
        "also",
        "actually",
        "currently",
        "not",
        "n't",
        "no",
        "longer",
        "any",
        "more",
        "really",
        "definitely",
        "just",
        "probably",
        "though",
        "instead",
        "already",
        "always",
    }
)
_LONGEST_VALUE = 12


class Item(NamedTuple):
    """One of the things that a verb or preposition governs."""

    word: Word
    text: str
    negated: bool = False

    @property
    def name(self) -> Name | None:
        name = self.word.name
        return name if name and name.text == self.text else None

    @property
    def is_bare(self) -> bool:
        return not self.word.first("det", "poss", "nummod")


class Phrases:
    def __init__(self, lexicon: Lexicon, dictionary: Dictionary) -> None:
        self._lexicon = lexicon
        self._dictionary = dictionary

    def items(self, clause: Clause, heads: list[Word]) -> list[Item]:
        """The informative things in a list, with any contrast ("tea but not coffee") marked."""
        sentence = clause.sentence
        members = [member for head in heads for member in listed(sentence, head)]
        contrasts = _contrasts(clause, members)
        lacking = any(
            child.lower in ("neither", "no") for head in heads for child in head.all("preconj", "det")
        )
        found = [
            Item(word, text, lacking or word in contrasts)
            for word in dict.fromkeys(members + contrasts)
            if (text := self.noun(sentence, word))
        ]
        return list({item.text: item for item in found}.values())

    def noun(self, sentence: Sentence, head: Word) -> str | None:
        """The noun with what narrows it, or None if it says nothing away from its context."""
        if head.quoted and (title := _quoted_title(sentence, head)):
            return title
        if head.name:
            names = self.names_given(sentence, head)
            counted = head.first("nummod")
            if counted and counted.i < head.name.words[0].i:
                return sentence.between(counted, head.name.words[-1])
            return names[0].text if names else head.name.text
        if head.lower in PRONOUNS or head.date or not head.text[0].isalnum():
            return None
        part = next(
            (noun for prep in head.all("prep") if prep.lower == "of" for noun in prep.all("pobj")), None
        )
        if part and head.lower in _MEASURE_WORDS:
            return self.noun(sentence, part)
        if any(child.lower in _POINTING for child in head.all("det", "poss", "amod", "predet")):
            return None
        if not (
            head.is_noun
            or head.tag in ("VBG", "CD", "FW", "ADD", "XX")
            or head.dep in ("dobj", "pobj", "conj")
        ):
            return None
        first = self._first_word(sentence, head)
        if self._is_vague(head) and not any(word.dep in ("compound", "nummod") for word in head.children):
            return None
        if head.lower in ("one", "ones") or (head.tag == "CD" and head.first("prep")):
            return None
        last = head
        if part and part.i - head.i < 6 and not part.date:
            if not self.noun(sentence, part):
                return None
            last = part.name.words[-1] if part.name else part
        text = sentence.between(first, last)
        return re.sub(r"\b(?:my|our) ", "", text) if last is not head else text

    def _is_vague(self, word: Word) -> bool:
        vague = self._lexicon.vague
        return word.lower in vague or singular(word.lower) in vague or word.lower in self._lexicon.fillers

    def _first_word(self, sentence: Sentence, head: Word) -> Word:
        starts = [
            word.i
            for child in head.all(*_MODIFIERS)
            if child.i < head.i and child.lower not in PRONOUNS
            for word in child.subtree()
        ]
        for word in sentence.words[min(starts, default=head.i) : head.i]:
            if word.name:
                return word.name.words[0]
            is_empty = word.lower in _EMPTY_MODIFIERS or word.lower in self._lexicon.opinions
            if not (
                is_empty
                or word.tag in ("DT", "PRP$", ",", "CC", "RB", "``", "''")
                or (word.date
                and word.tag != "CD")
            ):
                return word
        return head

    def activity(self, clause: Clause, verb: Word) -> str | None:
        """ "To cook Thai food" as "cooking Thai food"."""
        lemma = self._dictionary.verb(verb.lower, verb.tag)
        if lemma in self._lexicon.chatter or verb.first("ccomp", "xcomp", "acomp") or lemma == "be":
            return None
        parts = [verb.lower if verb.lower.endswith("ing") and lemma != verb.lower else gerund(lemma)]
        parts += [particle.lower for particle in verb.all("prt")]
        if thing := verb.first("dobj"):
            text = self.noun(clause.sentence, thing)
            return text and " ".join([*parts, text])
        prep = verb.first("prep")
        if place := prep and self.prepositional(clause.sentence, prep):
            return " ".join([*parts, place])
        return None if lemma in ("go", "get", "have", "do", "make", "take") else " ".join(parts)

    def prepositional(self, sentence: Sentence, prep: Word) -> str | None:
        noun = prep.first("pobj")
        text = noun and not prep.date and self.noun(sentence, noun)
        if not noun or not text:
            return None
        articles = [word.lower for word in noun.all("det") if word.lower in _ARTICLES and text[0].islower()]
        return " ".join([prep.lower, *articles, text])

    def names_given(self, sentence: Sentence, noun: Word) -> list[Name]:
        """The names in "my sister Ana", "my sister, Ana, ..." and "two cats called Salt and Pepper"."""
        words = sentence.words
        i = noun.i + 1
        is_role = singular(noun.lower) in self._lexicon.roles and not noun.name
        comma = sentence.lower(i) in (",", ":", "(", "-")
        i += comma
        called = sentence.lower(i) in ("named", "called")
        i += called
        if not (is_role or called) or i >= len(words):
            return []
        names: list[Name] = []
        while i < len(words) and (name := words[i].name or self._uncased_name(words[i], called)):
            names.append(name)
            i = name.words[-1].i + 1
            if singular(noun.lower) == noun.lower or sentence.lower(i) not in (",", "and"):
                break
            i += 2 if sentence.lower(i + 1) == "and" else 1
        if (
            names
            and comma
            and not called
            and sentence.lower(names[-1].words[-1].i + 1) not in (",", ".", "!", ")", "")
        ):
            return []
        return names if not names or names[0].words[0].i > noun.i else []

    def _uncased_name(self, word: Word, expected: bool) -> Name | None:
        looks_named = word.tag == "NNP" or (
            expected and word.lower not in PRONOUNS and word.tag[:2] in ("NN", "JJ")
        )
        if (
            not looks_named
            or word.date
            or word.lower in self._lexicon.fillers
            or word.lower in self._lexicon.roles
        ):
            return None
        return Name([word], word.text, "person")

    def value(self, clause: Clause, head: Word) -> str | None:
        """All that follows "is", as it was said."""
        sentence = clause.sentence
        if head.quoted and (title := _quoted_title(sentence, head)):
            return title
        inside = set(head.subtree())
        words = [
            word
            for word in clause.words
            if word.i > clause.verb.i and (word in inside or word.i > head.i or word.tag in ("CD", "$"))
        ]
        while words and (words[0].lower in _ASIDES | _ARTICLES or not words[0].text.strip("\"',:")):
            words.pop(0)
        is_date = bool(words) and any(word.date for word in words[:2])
        kept: list[Word] = []
        for word in words:
            ends = (
                word.lower in (";", "but", "because", "instead", "not", "(", "-", "—", "–") and not word.name
            )
            if kept and (
                word.i != kept[-1].i + 1
                or (ends and word.start != kept[-1].end)
                or (word.date and not is_date)
            ):
                break
            if word.lower == "," and not word.date and not any(w.dep == "conj" for w in inside):
                break
            kept.append(word)
        while (
            kept
            and not kept[-1].name
            and (
                (kept[-1].lower in _ASIDES | {"these", "days", "right", "at", "all"}
                and kept[-1] is not head)
                or (kept[-1].lower in self._lexicon.fillers
                and kept[-1] is not head)
                or kept[-1].tag in (".", ",", ":", "CC", "''", "IN", "HYPH", "NFP")
            )
        ):
            kept.pop()
        if not kept or len(kept) > _LONGEST_VALUE or any(w.lower in PRONOUNS and not w.name for w in kept):
            return (
                self.noun(sentence, head) if head.is_noun and not head.first("relcl", "acl", "prep") else None
            )
        return sentence.between(kept[0], kept[-1])


def listed(sentence: Sentence, head: Word) -> list[Word]:
    """The head and the other members of its list."""
    members = [head]
    for member in members:
        for child in member.children:
            # In a long list the parser takes some members for appositions.
            in_list = (
                child.dep == "appos"
                and child.i > member.i
                and bool(child.first("conj") or member.first("conj", "cc"))
            )
            in_list = in_list or (
                child.dep == "appos"
                and not member.name
                and not child.name
                and not child.first("det", "poss")
                and sentence.lower(member.i + 1) == ","
            )
            in_list = in_list or (
                child.dep == "appos"
                and member.name is not None
                and member.name.type == "product"
                and child.name is not member.name
            )
            if (
                child.dep == "conj" and not child.first("nsubj") and (not child.is_verb or child.tag == "VBG")
            ) or in_list:
                members.append(child)
    return sorted(members, key=lambda word: word.i)


def _contrasts(clause: Clause, members: list[Word]) -> list[Word]:
    """The nouns after ", not" or "but not" that stand against these members."""
    if not members:
        return []
    sentence = clause.sentence
    for word in sentence.words[members[0].i + 1 : members[-1].i + 6]:
        if word.lower != "not" or sentence.lower(word.i - 1) not in (",", "but", "and", "-", "just"):
            continue
        governor = members[0].head.lower if members[0].head else ""
        start = word.i + 1 + (sentence.lower(word.i + 1) == governor)
        for noun in sentence.words[start : start + 4]:
            if noun.dep in ("det", "amod", "compound", "poss"):
                continue
            return listed(sentence, noun) if noun.is_noun or noun.name else []
    return []


def _quoted_title(sentence: Sentence, head: Word) -> str | None:
    first = last = head.i
    while first > 0 and sentence.words[first - 1].quoted:
        first -= 1
    while last + 1 < len(sentence.words) and sentence.words[last + 1].quoted:
        last += 1
    text = sentence.between(sentence.words[first], sentence.words[last]).strip(" ,.")
    return text if last - first < 8 and not text.islower() else None
