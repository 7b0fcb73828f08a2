"""Finds proper names. Capitals set their bounds; the tagger and the recogniser settle what capitals cannot."""

import re

from graphmem.language.extraction.english.morphology import Dictionary
from graphmem.language.extraction.english.words import Name, Sentence, Word
from graphmem.language.extraction.vocabulary import Lexicon

PRONOUNS = frozenset(
    re.findall(
        r"\w+",
        """i me my mine myself we us our ours ourselves you your yours yourself he him his himself she her hers
        herself it its itself they them their theirs themselves this that these those who whom whose which
        what there here someone anyone everyone nobody somebody anybody everybody something anything
        everything nothing""",
    )
)
_FUNCTION_WORDS = PRONOUNS | frozenset(
    re.findall(
        r"\w+",
        """a an the and or but nor so yet if as at by for from in into of on onto to with without within about
        after before during since until while when where why how although though because unless whether than
        then is are was were am be been do does did has have had can could would should shall might must not
        no each every some any all both either neither many most much such other another among between
        despite upon through throughout across against over under also however according unlike via per""",
    )
)
_CALENDAR = re.compile(
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)days?|january|february|march|april|may|june|july|august|september"
    r"|october|november|december|jan|feb|aug|sept?|oct|nov|dec|[ap]\.?m\.?|bce?|ad"
)
_PARTICLES = frozenset(
    {"of", "de", "del", "da", "di", "du", "la", "le", "van", "von", "der", "al", "bin", "&"}
)
_TITLES = frozenset({"mr", "mrs", "ms", "dr", "prof"})
_TYPES = {
    "PERSON": "person",
    "ORG": "organization",
    "PRODUCT": "product",
    "EVENT": "event",
    **dict.fromkeys(("GPE", "LOC", "FAC"), "place"),
    **dict.fromkeys(("WORK_OF_ART", "LAW"), "work"),
}


class NameFinder:
    def __init__(self, lexicon: Lexicon, dictionary: Dictionary) -> None:
        self._lexicon = lexicon
        self._dictionary = dictionary

    def mark(self, sentence: Sentence) -> None:
        """Fills `sentence.names` and each word's `name`."""
        words = sentence.words
        uncased = all(word.text == word.lower or word.text == "I" for word in words[1:])
        named = [self._could_be_named(sentence, word, uncased) for word in words]
        i = 0
        while i < len(words):
            if not named[i]:
                i += 1
                continue
            end = _end_of_name(sentence, named, i)
            if run := self._trimmed(sentence, words[i:end]):
                name = Name(run, sentence.between(run[0], run[-1]), self._type(sentence, run))
                sentence.names.append(name)
                for word in run:
                    word.name = name
            i = end

    def _could_be_named(self, sentence: Sentence, word: Word, uncased: bool) -> bool:
        text, lower = word.text, word.lower
        if text == lower:
            if "가" <= text[0] <= "힣":
                return True
            if (
                not uncased
                or lower in _FUNCTION_WORDS
                or lower in self._lexicon.fillers
                or not text[0].isalpha()
            ):
                return False
            if lower in self._lexicon.roles or _CALENDAR.fullmatch(lower):
                return False
            unknown = word.tag == "NNP" and not self._dictionary.knows(lower)
            labelled = word.label == "GPE" or (word.label in _TYPES and word.tag == "NNP")
            return labelled or unknown or lower in self._lexicon.tools
        if lower in _FUNCTION_WORDS:
            if text in ("US", "WHO"):
                return sentence.lower(word.i - 1) in ("the", "a")
            # Inside a title, as in "Gone With The Wind".
            inside = word.i > 0 and text != "I" and sentence.words[word.i - 1].text[0].isupper()
            return inside and word.continues_label and word.label in _TYPES
        if _CALENDAR.fullmatch(lower):
            return word.label in _TYPES or (
                word.tag == "NNP" and word.dep in ("nsubj", "appos") and not word.date
            )
        return (
            not (text[0].isdigit() and word.label not in _TYPES and text[-1] in "CFKMBL") and text[0] != "'"
        )

    def _trimmed(self, sentence: Sentence, run: list[Word]) -> list[Word]:
        """The run without words that are capitalised for another reason."""
        if _opens_phrase(sentence, run[0].i):
            is_heading = sentence.lower(run[-1].i + 1) == ":" or (
                not run[0].tag and len(run) == len(sentence.words)
            )
            if is_heading and all(self._is_ordinary(word) for word in run) and run[0].label != "GPE":
                return []
            if self._only_opens(run):
                run = run[1:]
        while run and (run[0].lower in _FUNCTION_WORDS | _PARTICLES and not run[0].text[0].isupper()):
            run = run[1:]
        while run and run[-1].lower in _FUNCTION_WORDS and run[-1].text not in ("US", "WHO", "I", "A"):
            run = run[:-1]
        if len(run) == 1:
            word = run[0]
            shouted = (
                word.text.isupper() and word.tag[:2] in ("RB", "JJ", "VB", "UH") and self._is_ordinary(word)
            )
            if shouted or (len(word.text) == 1 and word.lower not in self._lexicon.tools):
                return []
            if word.label == "NORP" and word.lower in self._dictionary.adjectives:
                return []
            if word.lower in self._lexicon.fillers or word.lower in self._lexicon.roles:
                return []
            if word.lower.rstrip(".") in _TITLES or (
                word.lower not in self._lexicon.tools and "-" in word.text and word.tag == "JJ"
            ):
                return []
        return run

    def _is_ordinary(self, word: Word) -> bool:
        if word.lower in self._lexicon.tools:
            return False
        parts = word.lower.split("-")
        return not word.text[0].isalpha() or all(
            part in _FUNCTION_WORDS or self._dictionary.knows(part) for part in parts
        )

    def _only_opens(self, run: list[Word]) -> bool:
        """Whether the first word owes its capital to its place at the start of a sentence."""
        word = run[0]
        if word.lower in self._lexicon.fillers:
            return not (
                len(run) > 1 and word.label in ("ORG", "GPE", "LOC", "FAC") and run[1].continues_label
            )
        if word.text == word.lower or word.text[1:] != word.lower[1:]:
            return False
        if not self._is_ordinary(word):
            return word.tag in ("UH", "RB", "VBG") and word.dep != "nsubj"
        if len(run) > 1:
            if run[1].text == run[1].lower:
                return not run[1].continues_label
            return not (word.tag.startswith("NNP") or (run[1].continues_label and not word.is_verb))
        if word.tag:
            return not (
                word.tag == "NNP" and (word.label in _TYPES or word.dep in ("nsubj", "nsubjpass", "poss"))
            )
        return (
            word.label not in ("GPE", "PERSON") or self._dictionary.verb(word.lower) in self._dictionary.verbs
        )

    def _type(self, sentence: Sentence, run: list[Word]) -> str:
        kinds = self._lexicon.types
        if sentence.between(run[0], run[-1]).lower() in self._lexicon.tools:
            return "product"
        if run[0].lower.rstrip(".") in _TITLES:
            return "person"
        if len(run) > 1:
            head = next((run[i - 1] for i in range(1, len(run)) if run[i].lower == "of"), run[-1])
            if kind := kinds.get(head.lower.rstrip(".")):
                return kind
        kind = _TYPES.get(run[-1].label) or _TYPES.get(run[0].label, "thing")
        return "thing" if kind == "person" and sentence.lower(run[0].i - 1) in ("the", "a", "an") else kind


def _opens_phrase(sentence: Sentence, i: int) -> bool:
    before = sentence.lower(i - 1)
    return i == 0 or before in (":", "-", "–", "—", "...", "!") or (i == 1 and not before.isalnum())


def _end_of_name(sentence: Sentence, named: list[bool], i: int) -> int:
    words = sentence.words
    end = i + 1
    while end < len(words):
        word = words[end]
        if named[end]:
            end += 1
        elif step := _link_length(sentence, named, end):
            end += step
        elif _numbers_a_name(sentence, word):
            return end + 1
        else:
            break
    return end


def _link_length(sentence: Sentence, named: list[bool], i: int) -> int:
    """How many small words join the name before `i` to more of it, as in "Bank of the West"."""
    words = sentence.words
    word = words[i]
    step = 2 if sentence.lower(i + 1) == "the" else 1
    if i + step >= len(words) or not named[i + step]:
        return 0
    together = all(other.continues_label for other in words[i : i + step + 1])
    if word.lower == "of":
        return (
            step
            if together or (words[i + step].label not in ("PERSON", "GPE") and words[i - 1].label != "PERSON")
            else 0
        )
    if word.lower in _PARTICLES or (
        word.text in "-." and words[i - 1].end == word.start == words[i + 1].start - 1
    ):
        return step
    if word.lower == "'s":
        return step if together and word.label != "PERSON" else 0
    if word.lower in ("and", "for", "in", "on", "the", "to", "a"):
        is_title = word.label in ("WORK_OF_ART", "EVENT", "LAW") or (
            word.label == "ORG" and word.lower == "for"
        )
        return step if together and is_title else 0
    return 0


def _numbers_a_name(sentence: Sentence, word: Word) -> bool:
    """ "Pixel 8" and "World War I", but not "gave Ana 40 euros"."""
    if word.text == "I":
        return word.continues_label and word.label == "EVENT"
    if not re.fullmatch(r"\d{1,3}(?:\.\d+)*", word.text) or word.date:
        return False
    if word.head:
        return word.head.i == word.i - 1 and word.dep == "nummod"
    return word.continues_label and word.label in _TYPES
