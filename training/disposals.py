"""The examples of a thing that is sold, given away or stolen, varied as people say them."""

import random
import re
from collections.abc import Iterator, Sequence

from training.examples import Labelled, labelled
from training.run_ons import clauses_by_language, run_ons

_SOMETHING = re.compile(r"(?i)\b(?:my|our|the) [a-z]+|\b[가-힣]{2,}(?=[을를] )")
_A_DISPOSAL = re.compile(r"(?i)\bsold|stole|rid of|donated|gave .*away|팔았|처분|도둑")
"""Ordinary talk has no label for one, so it is left out."""
_OPENINGS = {
    "en": ("ugh", "So", "Well,", "Good news:", "Now that", "btw"),
    "ko": ("나", "오늘", "아", "그래서"),
}
_ENDINGS = {
    "en": (
        *("yesterday", "last week", "in October", "two weeks ago", "at the weekend", "over Christmas"),
        *("in the city", "on the way home", "after six years", "because of the move", "when I moved"),
    ),
    "ko": ("ㅠㅠ", "ㅋㅋ", "!", "..."),
}
_OTHERS = ("My friend", "My brother", "My neighbour", "A colleague", "He", "She", "They", "The last owner")
_UNREAL = ("I dreamt", "I thought", "If", "Suppose", "What if", "I was afraid", "Pretend")
_OWN_DEED = re.compile(r"^(?:I|We)\b")
_TAILS = 3


def disposal_examples(ordinary: Sequence[Labelled]) -> list[Labelled]:
    """Those with an "X" say what became of it. The unmasked teach which sentences touch on that."""
    chance = random.Random(0)
    talk = [each for each in ordinary if not _A_DISPOSAL.search(each.text)]
    things = {code: _things([each for each in talk if each.language == code]) for code in _OPENINGS}
    clauses = clauses_by_language(talk)
    found = [each._replace(labels=frozenset({"unmasked"})) for each in talk]
    with_things = (each for each in talk if _SOMETHING.search(each.text))
    found += [Labelled(_SOMETHING.sub("X", e.text, 1), frozenset({"other"}), e.language) for e in with_things]
    for each in labelled("disposals"):
        text, code = each.text.rstrip(".!"), each.language
        varied = [
            each.text,
            f"{chance.choice(_OPENINGS[code])} {text}",
            *(f"{text} {ending}" for ending in chance.sample(_ENDINGS[code], _TAILS)),
            *run_ons(text, clauses[code], chance),
        ]
        found += [each._replace(text=one) for one in varied]
        if "gone" in each.labels:
            found += [
                Labelled(one, frozenset({"kept"}), code) for one in _not_so(text, chance) if code == "en"
            ]
            unmasked = (one.replace("X", chance.choice(things[code])) for one in varied)
            found += [Labelled(one, frozenset({"unmasked", "touches"}), code) for one in unmasked]
    return found


def _not_so(text: str, chance: random.Random) -> Iterator[str]:
    yield from (f"{opening} {text}" for opening in chance.sample(_UNREAL, 2))
    if _OWN_DEED.match(text):
        yield from (_OWN_DEED.sub(other, text) for other in chance.sample(_OTHERS, 2))


def _things(talk: Sequence[Labelled]) -> list[str]:
    return [thing for each in talk for thing in _SOMETHING.findall(each.text)]
