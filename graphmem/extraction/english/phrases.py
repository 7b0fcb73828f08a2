"""Turns parts of a parse into the words of a subject or an object."""

import itertools
import re
from typing import NamedTuple

from graphmem.extraction.english.clauses import Clause
from graphmem.extraction.english.morphology import Dictionary, gerund, singular
from graphmem.extraction.english.names import PRONOUNS
from graphmem.extraction.english.words import Name, Sentence, Word, word_set
from graphmem.extraction.vocabulary import Lexicon
from graphmem.text.counts import RATE

TASTES = word_set("likes dislikes prefers interested_in afraid_of")
_MODIFIERS = ("compound", "amod", "nummod", "nmod", "poss", "quantmod")
_POINTING = word_set("this that these those your such what which whatever same")
_EMPTY_MODIFIERS = word_set("own new few other many several more much current very really")
_AMOUNTS = word_set("lot lots plenty bunch couple ton tons kind kinds sort sorts type types bit")
_ARTICLES = word_set("a an the")
_ASIDES = word_set(
    "now anymore too again still also actually currently not n't no longer any more really definitely just "
    "though instead already always"
)
_TRAILING = _ASIDES | word_set("these days right at all")
_VALUE_ENDS = word_set("; but because instead not ( - — –")
_LIGHT_VERBS = word_set("go get have do make take")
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

    @property
    def is_quantity(self) -> bool:
        return not self.name and (self.word.tag == "CD" or self.word.first("nummod") is not None)


class Phrases:
    def __init__(self, lexicon: Lexicon, dictionary: Dictionary) -> None:
        self._lexicon = lexicon
        self._dictionary = dictionary

    def items(self, clause: Clause, heads: list[Word]) -> list[Item]:
        """The informative things in a list, with any contrast ("tea but not coffee") marked."""
        sentence = clause.sentence
        members = [member for head in heads for member in listed(sentence, head)]
        given = {word for head in heads for name in self.names_given(sentence, head) for word in name.words}
        contrasts = _contrasts(sentence, members) if members else []
        lacking = any(head.has("neither", "no") for head in heads)
        found = {
            text: Item(word, text, lacking or word in contrasts)
            for word in members + contrasts
            if word not in given and (text := _with_its_rate(sentence, word, self.noun(sentence, word)))
        }
        return list(found.values())

    def noun(self, sentence: Sentence, head: Word) -> str | None:
        """The noun with what narrows it, or None if it says nothing away from its context."""
        if head.quoted and (title := _quoted_title(sentence, head)):
            return title
        if head.name:
            count = head.first("nummod")
            is_counted = count is not None and count.i < head.name.words[0].i
            return sentence.between(count, head.name.words[-1]) if count and is_counted else head.name.text
        part = next(
            (noun for prep in head.all("prep") if prep.lower == "of" for noun in prep.all("pobj")), None
        )
        if part and head.lower in _AMOUNTS:
            return self.noun(sentence, part)
        if not self._is_informative(head):
            return None
        first = self._first_word(sentence, head)
        if part is None or not 0 < part.i - head.i < 6 or part.date:
            number = next((w for w in head.all("nummod") if w.i == head.i + 1 and not w.date), head)
            # "Port 9102", and "type 2 diabetes".
            named = [
                w for w in sentence.words[number.i + 1 : number.i + 2] if w.is_noun and number is not head
            ]
            return sentence.between(first, named[0] if named and not named[0].date else number)
        if not self.noun(sentence, part):
            return None
        return re.sub(
            r"\b(?:my|our) ", "", sentence.between(first, part.name.words[-1] if part.name else part)
        )

    def _is_informative(self, head: Word) -> bool:
        if (
            head.lower in PRONOUNS
            or head.lower in ("one", "ones", "to")
            or head.date
            or not head.text[0].isalnum()
        ):
            return False
        if not (head.is_noun or head.tag in ("VBG", "CD") or head.dep in ("dobj", "pobj", "conj")):
            return False
        if any(word.lower in _POINTING for word in head.all("det", "poss", "amod", "predet")):
            return False
        if head.tag == "CD":
            return not head.first("prep")
        is_vague = bool({head.lower, singular(head.lower)} & self._lexicon.vague)
        if is_vague and head.tag == "NNS" and head.dep == "dobj" and head.head:
            # "Answers" says nothing, but "I prefer short answers" does.
            is_taste = self._lexicon.states.get(self._dictionary.verb(head.head.lower)) in TASTES
            kinds = {word.lower for word in head.all("amod")} - _EMPTY_MODIFIERS - self._lexicon.opinions
            is_vague = not (is_taste and kinds and not head.first("det", "poss"))
        return (
            not (is_vague or head.lower in self._lexicon.fillers)
            or head.first("compound", "nummod") is not None
        )

    def _first_word(self, sentence: Sentence, head: Word) -> Word:
        modifiers = [
            word
            for word in head.all(*_MODIFIERS)
            if word.i < head.i and (word.name or word.lower not in PRONOUNS)
        ]
        start = min((word.i for modifier in modifiers for word in modifier.subtree()), default=head.i)
        for word in sentence.words[start : head.i]:
            if word.name:
                return word.name.words[0]
            is_empty = word.lower in _EMPTY_MODIFIERS or word.lower in self._lexicon.opinions
            if not is_empty and word.tag not in ("DT", "PRP$", ",", "CC", "RB", "``", "''"):
                return word
        return head

    def activities(self, clause: Clause, head: Word) -> list[Item]:
        """ "To cook Thai food and to swim" as "cooking Thai food" and "swimming"."""
        members = [head]
        for member in members:
            members += [
                other
                for other in member.all("conj")
                if (other.is_noun or other.tag == member.tag) and not other.first("nsubj", "neg")
            ]
        sentence = clause.sentence
        texts = ((w, self._activity(sentence, w) if w.is_verb else self.noun(sentence, w)) for w in members)
        return [Item(word, text) for word, text in texts if text]

    def _activity(self, sentence: Sentence, verb: Word) -> str | None:
        lemma = self._dictionary.verb(verb.lower, verb.tag)
        if (
            lemma in self._lexicon.chatter
            or lemma == "be"
            or verb.first("ccomp", "acomp", "nsubj", "oprd", "auxpass")
        ):
            return None
        if (inner := verb.first("xcomp")) and lemma == "go":
            return self._activity(sentence, inner)
        doing = verb.lower if verb.lower.endswith("ing") and lemma != verb.lower else gerund(lemma)
        manner = [
            word.lower
            for word in verb.all("prt", "advmod")
            if word.i > verb.i and word.lower not in _ASIDES and not word.date
        ]
        if thing := verb.first("dobj"):
            text = self.noun(sentence, thing)
            return text and " ".join([doing, *(word.lower for word in verb.all("prt")), text])
        prep = verb.first("prep")
        if place := prep and self.prepositional(sentence, prep):
            return " ".join([doing, *manner, place])
        is_cut = (
            (prep and not prep.date) or verb.first("xcomp") or any(w.tag == "VBG" for w in verb.all("advcl"))
        )
        return None if lemma in _LIGHT_VERBS or is_cut else " ".join([doing, *manner])

    def prepositional(self, sentence: Sentence, prep: Word) -> str | None:
        noun = prep.first("pobj")
        text = self.noun(sentence, noun) if noun and not prep.date else None
        if not noun or not text:
            return None
        articles = [word.lower for word in noun.all("det") if word.lower in _ARTICLES and text[0].islower()]
        return " ".join([prep.lower, *articles, text])

    def names_given(self, sentence: Sentence, noun: Word) -> list[Name]:
        """The names in "my sister Ana", "my sister, Ana, ..." and "two cats called Salt and Pepper"."""
        i = noun.i + 1
        set_off = sentence.lower(i) in (",", ":", "(", "-")
        i += set_off
        called = sentence.lower(i) in ("named", "called")
        i += called
        if noun.name or not (called or singular(noun.lower) in self._lexicon.roles):
            return []
        names: list[Name] = []
        while i < len(sentence.words) and (name := self._name_at(sentence.words[i], called)):
            names.append(name)
            i = name.words[-1].i + 1
            if singular(noun.lower) == noun.lower or sentence.lower(i) not in (",", "and"):
                break
            i += 2 if sentence.lower(i + 1) == "and" else 1
        is_closed = bool(names) and sentence.lower(names[-1].words[-1].i + 1) in (",", ".", "!", ")", "")
        if names and (called or not set_off or is_closed):
            return names
        return [] if called else _name_before(sentence, noun)

    def _name_at(self, word: Word, expected: bool) -> Name | None:
        if word.name:
            return word.name
        looks_named = word.tag == "NNP" or (expected and word.tag[:2] in ("NN", "JJ"))
        is_common = word.date or word.lower in self._lexicon.fillers or word.lower in self._lexicon.roles
        return Name([word], word.text, "person") if looks_named and not is_common else None

    def value(self, clause: Clause, head: Word) -> str | None:
        """All that follows "is", as it was said."""
        sentence = clause.sentence
        if head.quoted and (title := _quoted_title(sentence, head)):
            return title
        words = _value_words(clause, head)
        while words and words[-1] is not head and not words[-1].name and self._only_trails(words[-1]):
            words.pop()
        if words and len(words) <= _LONGEST_VALUE and all(w.name or w.lower not in PRONOUNS for w in words):
            return sentence.between(words[0], words[-1])
        return self.noun(sentence, head) if head.is_noun and not head.first("relcl", "acl", "prep") else None

    def _only_trails(self, word: Word) -> bool:
        is_mark = word.tag in (".", ",", ":", "CC", "''", "IN", "HYPH", "NFP")
        return is_mark or word.lower in _TRAILING or word.lower in self._lexicon.fillers


def _with_its_rate(sentence: Sentence, head: Word, noun: str | None) -> str | None:
    """ "Four coffees" is not whole without "a day"."""
    rated = noun and head.first("nummod") and re.search(re.escape(noun) + RATE, sentence.text)
    return rated[0] if rated else noun


def _name_before(sentence: Sentence, role: Word) -> list[Name]:
    """ "Ana, my sister, ..." """
    owner = role.first("poss")
    if (
        not owner
        or owner.i < 2
        or sentence.lower(owner.i - 1) != ","
        or sentence.lower(role.i + 1) not in (",", ".")
    ):
        return []
    name = sentence.words[owner.i - 2].name
    is_listed = role.first("conj") or sentence.lower(role.i + 2) == "and"
    is_greeted = name is not None and sentence.words[name.words[0].i - 1].tag == "UH"
    return [name] if name and not is_listed and not is_greeted and name.type != "place" else []


def _value_words(clause: Clause, head: Word) -> list[Word]:
    inside = {*head.subtree(), *(head.name.words if head.name else ())}
    words = [
        word
        for word in clause.words
        if word.i > clause.verb.i and (word in inside or word.i > head.i or word.tag in ("CD", "$"))
    ]
    while words and (words[0].lower in _ASIDES | _ARTICLES or not words[0].text.strip("\"',:")):
        words.pop(0)
    is_date = any(word.date for word in words[:2])
    is_list = any(word.dep == "conj" for word in inside)
    for n, (last, word) in enumerate(itertools.pairwise(words), 1):
        is_break = word.lower in _VALUE_ENDS and not word.name and word.start > last.end
        is_aside = word.lower == "," and not word.date and not is_list
        if word.i != last.i + 1 or is_break or is_aside or (word.date and not is_date):
            return words[:n]
    return words


def listed(sentence: Sentence, head: Word) -> list[Word]:
    """The head and the other members of its list."""
    members = [head]
    for member in members:
        members += [
            child for child in member.children if child.i > member.i and _continues(sentence, member, child)
        ]
    return sorted(members, key=lambda word: word.i)


def _continues(sentence: Sentence, member: Word, word: Word) -> bool:
    if word.dep == "conj":
        return not word.first("nsubj") and (not word.is_verb or word.tag == "VBG")
    # In a long list the parser takes some members for appositions.
    if word.dep != "appos" or sentence.lower(member.i + 1) != ",":
        return False
    is_product = member.name is not None and member.name.type == "product"
    is_plain = not (member.name or word.name or word.first("det", "poss"))
    return is_product or is_plain or bool(word.first("conj") or member.first("conj", "cc"))


def _contrasts(sentence: Sentence, members: list[Word]) -> list[Word]:
    """The nouns after ", not" or "but not" that stand against these members."""
    governor = members[0].head.lower if members[0].head else ""
    for word in sentence.words[members[0].i + 1 : members[-1].i + 6]:
        if word.lower == "not" and sentence.lower(word.i - 1) in (",", "but", "and", "-", "just"):
            start = word.i + 1 + (sentence.lower(word.i + 1) == governor)
            following = sentence.words[start : start + 4]
            noun = next((w for w in following if w.dep not in ("det", "amod", "compound", "poss")), None)
            return listed(sentence, noun) if noun and (noun.is_noun or noun.name) else []
    return []


def _quoted_title(sentence: Sentence, head: Word) -> str | None:
    first = last = head.i
    while first > 0 and sentence.words[first - 1].quoted:
        first -= 1
    while last + 1 < len(sentence.words) and sentence.words[last + 1].quoted:
        last += 1
    text = sentence.between(sentence.words[first], sentence.words[last]).strip(" ,.")
    return text if last - first < 8 and not text.islower() else None
