"""Groups morphemes into noun phrases, each with the particle that gives its role."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from graphmem.extraction.korean.morphemes import NOUN_TAGS, Morpheme
from graphmem.extraction.vocabulary import Lexicon

_HONORIFICS = frozenset({"이", "씨", "님", "들"})
_CASES = {
    **dict.fromkeys(("은", "는", "ᆫ", "도"), "는"),
    **dict.fromkeys(("이", "가", "께서"), "가"),
    **dict.fromkeys(("을", "를", "ᆯ"), "를"),
    **dict.fromkeys(("로", "으로", "로서", "으로서"), "로"),
    **dict.fromkeys(("와", "과", "랑", "이랑", "하고", "이나", "나", ","), "와"),
    **dict.fromkeys(("에서", "서"), "에서"),
    "만": "",
}


@dataclass(slots=True)
class Phrase:
    source: str
    morphemes: list[Morpheme]
    case: str = ""
    """The particle in one spelling: 는, 가, 를, 에, 에서, 로, 와, or none."""
    mine: bool = False
    favourite: bool = False
    denied: bool = False
    also: bool = False
    adjective: str = ""
    others: "list[Phrase]" = field(default_factory=list)
    """The earlier members of its list."""

    @classmethod
    def of(cls, noun: str) -> "Phrase":
        """A noun that the sentence only implies."""
        return cls(noun, [Morpheme(noun, "NNG", 0, len(noun))])

    @property
    def words(self) -> list[str]:
        """The nouns as they are spaced, without honorifics or 의."""
        return [spell(self.source, word) for word in spaced(self.morphemes)]

    @property
    def text(self) -> str:
        return " ".join([self.adjective, *self.words]).strip()

    @property
    def is_named(self) -> bool:
        return any(morpheme.tag in ("NNP", "SL") for morpheme in self.morphemes)

    @property
    def is_quantity(self) -> bool:
        return (
            any(m.tag in ("SN", "NR", "MM", "W_SERIAL") for m in self.morphemes)
            and self.morphemes[0].tag != "SL"
        )

    def part(self, start: int, stop: int | None = None) -> "Phrase":
        """Some of its words, as a phrase with no particle."""
        return Phrase(self.source, [m for word in spaced(self.morphemes)[start:stop] for m in word])


def case_of(particle: Morpheme) -> str:
    return _CASES.get(particle.form, particle.form)


def spaced(morphemes: list[Morpheme]) -> list[list[Morpheme]]:
    words: list[list[Morpheme]] = []
    for morpheme in morphemes:
        if words and (morpheme.start <= words[-1][-1].end or morpheme.form in ("씨", "님")):
            words[-1].append(morpheme)
        else:
            words.append([morpheme])
    return words


def spell(source: str, word: list[Morpheme]) -> str:
    kept = list(word)
    while len(kept) > 1 and kept[-1].form in _HONORIFICS and (kept[-2].tag == "NNP" or kept[-1].form == "들"):
        kept.pop()
    return source[kept[0].start : kept[-1].end]


def find_names(source: str, morphemes: list[Morpheme], lexicon: Lexicon) -> Iterator[tuple[int, int, str]]:
    """Where each proper name starts and ends, and its type."""
    words = spaced([morpheme for morpheme in morphemes if morpheme.tag in NOUN_TAGS])
    for n in range(len(words) - 1, 0, -1):
        # A name in Latin letters may run over several words.
        last, first = words[n - 1][-1], words[n][0]
        is_latin = last.tag == first.tag == "SL" and not (last.form.islower() or first.form.islower())
        if is_latin and source[last.end : first.start] == " ":
            words[n - 1] += words.pop(n)
    for word in words:
        text = spell(source, word)
        is_foreign = word[0].tag == "SL" and not text.islower()
        kind = _type(text, word, lexicon)
        is_firm = kind == "organization" and text not in lexicon.types and len(text) > 3
        is_common = text in lexicon.fillers or text in lexicon.roles or text in lexicon.attributes
        if len(text) > 1 and not is_common and (is_foreign or is_firm or any(m.tag == "NNP" for m in word)):
            yield word[0].start, word[0].start + len(text), kind


def _type(text: str, word: list[Morpheme], lexicon: Lexicon) -> str:
    if word[-1].form in ("이", "씨", "님") and len(word) > 1:
        return "person"
    if text.lower() in lexicon.tools:
        return "product"
    return next((lexicon.types[text[i:]] for i in range(len(text)) if text[i:] in lexicon.types), "thing")
