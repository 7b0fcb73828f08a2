"""Finds proper names. Capitals set their bounds; the tagger and the recogniser settle the rest."""

import re

from graphmem.extraction.english.morphology import Dictionary
from graphmem.extraction.english.words import SUBJECTS, Name, Sentence, Word, word_set
from graphmem.extraction.vocabulary import Lexicon
from graphmem.text.inflection import is_past

PRONOUNS = word_set(
    """i me my mine myself we us our ours ourselves you your yours yourself y'all he him his himself she her
    hers herself it its itself they them their theirs themselves this that these those who whom whose which
    what there here someone anyone everyone nobody somebody anybody everybody something anything everything
    nothing"""
)
FUNCTION_WORDS = PRONOUNS | word_set(
    """a an the and or but nor so yet if as at by for from in into of on onto to with without within about
    after before during since until while when whenever wherever whatever where why how although though
    because unless whether than then is are was were am be been do does did has have had can could would
    should shall might must not no each every some any all both either neither many most much such other
    another among between despite upon through throughout across against over under also however according
    unlike via per"""
)
_CALENDAR = re.compile(
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon|tues?|wed|thurs?|fri|january|february|march|april|may"
    r"|june|july|august|september|october|november|december|jan|feb|aug|sept?|oct|nov|dec|[ap]\.?m\.?|bce?|ad"
)
_PARTICLES = word_set("de del da di du la le van von der al bin &")
_LINKS = word_set("and for in on the to a at")
_TITLES = word_set("mr. mrs. ms. dr. prof. mr mrs ms dr prof")
_AFTER_NAME = re.compile(
    r"-(?:[a-z]+(?:ed|ing)|like|style|born|friendly|era|free|specific|driven)$|[^\w+#.]+$"
)
_TYPES = {
    "PERSON": "person",
    "ORG": "organization",
    "PRODUCT": "product",
    "EVENT": "event",
    **dict.fromkeys(("GPE", "LOC", "FAC"), "place"),
    **dict.fromkeys(("WORK_OF_ART", "LAW"), "work"),
}
_LONGEST_TITLE = 10


class NameFinder:
    def __init__(self, lexicon: Lexicon, dictionary: Dictionary) -> None:
        self._lexicon = lexicon
        self._dictionary = dictionary

    def mark(self, sentence: Sentence, *, uncased: bool = False) -> None:
        """Fills `sentence.names` and each word's `name`. `uncased` says that the writer uses no capitals."""
        words = sentence.words
        named = [self._could_be_named(sentence, word, uncased) for word in words]
        i = self._heading_length(sentence)
        while i < len(words):
            if title_end := _end_of_quoted_title(sentence, i):
                end, run = title_end, words[i:title_end]
                run = run[len(run) > 1 and run[0].lower == "the" :]
            elif named[i]:
                end = self._end_of_name(sentence, named, i)
                run = self._trimmed(sentence, words[i:end])
            else:
                end, run = i + 1, []
            if run:
                text = _AFTER_NAME.sub("", sentence.between(run[0], run[-1]))
                name = Name(run, text, self._type(sentence, run, "work" if title_end else "thing"))
                sentence.names.append(name)
                for word in run:
                    word.name = name
            i = end

    def _heading_length(self, sentence: Sentence) -> int:
        """Headings such as "Pack Light:" are capitalised, and name nothing."""
        words = sentence.words[: _LONGEST_TITLE + 1]
        is_bare_line = not words[0].tag and len(words) <= _LONGEST_TITLE and words[-1].text not in ".!?"
        end = next((word.i for word in words if word.text == ":"), len(words) if is_bare_line else 0)
        is_heading = all(
            self._is_ordinary(word)
            and word.label != "GPE"
            and (word.lower in FUNCTION_WORDS or not word.text.islower())
            for word in words[:end]
        )
        return end if is_heading else 0

    def _could_be_named(self, sentence: Sentence, word: Word, uncased: bool) -> bool:
        text, lower = word.text, word.lower
        if text == lower:
            return "가" <= text[0] <= "힣" or (uncased and self._could_be_uncased_name(word))
        if text in ("US", "WHO"):
            return sentence.lower(word.i - 1) in ("the", "a")
        if lower in FUNCTION_WORDS or _is_a_common_abbreviation(sentence, word):
            return False
        if _CALENDAR.fullmatch(lower):  # April and June are people too.
            is_argument = word.tag == "NNP" and word.dep in ("nsubj", "appos") and not word.date
            return word.label in _TYPES or is_argument
        is_amount = text[0].isdigit() and word.label not in _TYPES
        return not is_amount and text[0] != "'"

    def _could_be_uncased_name(self, word: Word) -> bool:
        lower, lexicon = word.lower, self._lexicon
        is_common = lower in FUNCTION_WORDS or lower in lexicon.fillers or lower in lexicon.roles
        if is_common or not lower[0].isalpha() or _CALENDAR.fullmatch(lower):
            return False
        is_proper = word.tag == "NNP" and (word.label in _TYPES or not self._dictionary.knows(lower))
        return is_proper or word.label == "GPE" or (lower in lexicon.tools and not word.is_verb)

    def _end_of_name(self, sentence: Sentence, named: list[bool], i: int) -> int:
        end = i + 1
        while end < len(named):
            if step := named[end] or self._link_length(sentence, named, end):
                end += step
            else:
                return end + (_numbers_a_name(sentence.words[end]) or _ends_a_firm(sentence, i, end))
        return end

    def _link_length(self, sentence: Sentence, named: list[bool], i: int) -> int:
        """How many small words join the name before `i` to more of it, as in "Bank of the West"."""
        words = sentence.words
        step = 2 if sentence.lower(i + 1) == "the" else 1
        if i + step >= len(words) or not named[i + step]:
            return 0
        before, word, after = words[i - 1], words[i], words[i + step]
        together = all(other.continues_label for other in words[i : i + step + 1])
        if word.lower in FUNCTION_WORDS and word.text.istitle() and word.text != "I":
            joins = True
        elif word.lower == "of":
            joins = together or (after.label not in ("PERSON", "GPE") and before.label != "PERSON")
        elif word.lower == "'s":
            is_phrase = self._is_ordinary(before) and self._is_ordinary(after)
            joins = before.label != "PERSON" and (together or is_phrase)
        elif word.lower in _LINKS and before.lower not in self._lexicon.tools:
            is_title = word.label in ("WORK_OF_ART", "EVENT", "LAW")
            joins = together and (is_title or (word.label == "ORG" and word.lower == "for"))
        else:
            joins = word.lower in _PARTICLES or (word.text in "-." and before.end + 1 == after.start)
        return step if joins else 0

    def _trimmed(self, sentence: Sentence, run: list[Word]) -> list[Word]:
        """The run without words that are capitalised for another reason."""
        i, before = run[0].i, sentence.lower(run[0].i - 1)
        opens = i == 0 or before in (":", "-", "–", "—", "...", "!") or (i == 1 and not before.isalnum())
        if opens and self._only_opens(run):
            run = run[1:]
            while run and (
                run[0].lower in FUNCTION_WORDS or run[0].text in _PARTICLES or run[0].lower == "'s"
            ):
                run = run[1:]
        return [] if len(run) == 1 and self._is_no_name(run[0]) else run

    def _is_no_name(self, word: Word) -> bool:
        lower, lexicon = word.lower, self._lexicon
        if lower in lexicon.tools:
            return len(lower) == 1 and not word.tag
        if len(lower) == 1 or lower in lexicon.fillers or lower in lexicon.roles or lower in _TITLES:
            return True
        if word.label == "NORP":
            return lower in self._dictionary.adjectives
        is_shouted = word.text.isupper() and word.tag[:2] in ("RB", "JJ", "VB", "UH")
        # The dictionary's nouns include towns and people; its verbs and adjectives hardly do.
        is_plain = (
            self._dictionary.verb(lower) in self._dictionary.verbs or lower in self._dictionary.adjectives
        )
        is_unsupported = is_plain and not word.tag and not word.label and word.text.istitle()
        return (is_shouted or is_unsupported) and self._is_ordinary(word)

    def _is_ordinary(self, word: Word) -> bool:
        if word.lower in self._lexicon.tools or (word.text.isupper() and 1 < len(word.text) < 4):
            return False
        parts = word.lower.split("-")
        return not word.text[0].isalpha() or all(
            p in FUNCTION_WORDS or self._dictionary.knows(p) for p in parts
        )

    def _only_opens(self, run: list[Word]) -> bool:
        """Whether the first word owes its capital to its place at the start of a sentence."""
        word = run[0]
        is_labelled_on = len(run) > 1 and run[1].continues_label
        if word.lower in self._lexicon.fillers:
            return not (is_labelled_on and word.label in ("ORG", "GPE", "LOC", "FAC"))
        if word.text != word.lower.capitalize():
            return False
        if not self._is_ordinary(word):
            return word.tag in ("UH", "RB", "VBG", "JJ") and word.dep != "nsubj" and not is_labelled_on
        if len(run) > 1:
            is_proper = word.tag.startswith("NNP") and not run[1].text.islower()
            is_everyday = word.lower in self._lexicon.chatter or word.lower in self._lexicon.habits
            if len(run) > 2 and is_past(word.lower) and not word.lower.endswith("ed"):  # "Met Raj Patel"
                return True
            is_order = word.is_verb or (is_everyday and not word.tag)
            return not (is_proper or (is_labelled_on and not is_order))
        if word.tag:
            is_proper = word.label in _TYPES or word.dep in ("nsubj", "nsubjpass", "poss")
            return not (word.tag == "NNP" and is_proper)
        is_verb = self._dictionary.verb(word.lower) in self._dictionary.verbs
        return is_verb or word.label not in ("GPE", "PERSON")

    def _type(self, sentence: Sentence, run: list[Word], otherwise: str) -> str:
        if run[0].lower in self._lexicon.tools and len(run) < 3:
            return "product"
        if run[0].lower in _TITLES:
            return "person"
        head = next((run[i - 1] for i in range(1, len(run)) if run[i].lower == "of"), run[-1])
        if len(run) > 1 and (kind := self._lexicon.types.get(head.lower.rstrip("."))):
            return kind
        kind = _TYPES.get(run[-1].label) or _TYPES.get(run[0].label, otherwise)
        is_unlike_person = otherwise == "work" or sentence.lower(run[0].i - 1) in ("the", "a", "an")
        return otherwise if kind == "person" and is_unlike_person else kind


def _is_a_common_abbreviation(sentence: Sentence, word: Word) -> bool:
    """ "My user ID" and "the staging URL" are told apart by the word before."""
    before, owner = sentence.words[word.i - 1], sentence.lower(word.i - 2)
    is_narrowed = (
        word.i > 1 and before.text.islower() and before.head is word and owner in ("my", "our", "the")
    )
    is_owned = word.i > 0 and before.lower in ("my", "our") and word.dep in SUBJECTS
    return (is_narrowed or is_owned) and word.dep != "appos" and bool(re.fullmatch("[A-Z]{2,4}s?", word.text))


def _end_of_quoted_title(sentence: Sentence, i: int) -> int:
    """Where capitalised words that fill a pair of quotes end, or 0."""
    if sentence.lower(i - 1) != '"' or sentence.words[i - 1].end != sentence.words[i].start:
        return 0
    rest = sentence.words[i : i + _LONGEST_TITLE + 1]
    words = rest[: next((n for n, word in enumerate(rest) if word.text == '"'), 0)]
    while words and words[-1].text in (",", ".", "!", "?"):
        words.pop()
    content = [word for word in words if word.lower not in FUNCTION_WORDS and word.text[0].isalpha()]
    is_title = len(words) > 1 and content and not any(word.text.islower() for word in (words[0], *content))
    return words[-1].i + 1 if is_title else 0


def _ends_a_firm(sentence: Sentence, start: int, i: int) -> bool:
    """ "At McDonald's" owns nothing that follows, so the ending is part of the name."""
    following = sentence.words[i + 1 : i + 2]
    owns = any(word.tag[:2] in ("NN", "JJ", "CD", "VB") and not word.date for word in following)
    is_a_place = sentence.lower(start - 1) in ("at", "for") and sentence.words[i - 1].label != "PERSON"
    is_a_workplace = sentence.lower(start - 1) == "at" and sentence.lower(start - 2).startswith("work")
    return sentence.words[i].tag == "POS" and not owns and (is_a_place or is_a_workplace)


def _numbers_a_name(word: Word) -> bool:
    """ "Pixel 8" and "World War I", but not "gave Ana 40 euros"."""
    if word.text == "I":
        return word.continues_label and word.label == "EVENT"
    if not re.fullmatch(r"\d{1,3}(?:\.\d+)*", word.text) or word.date:
        return False
    if word.head:
        is_counting = word.head.i > word.i and word.dep in ("nummod", "compound")
        return (word.head.i == word.i - 1 and word.dep == "nummod") or ("." in word.text and not is_counting)
    return word.continues_label and word.label in _TYPES
