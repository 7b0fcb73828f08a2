"""The examples of partings, deaths and births, varied as people say them."""

import random
import re
from collections.abc import Sequence

from training.examples import Labelled, labelled
from training.run_ons import clauses_by_language, run_ons

_SOMEONE = re.compile(
    r"(?i)\bmy (?:wife|husband|partner|\w+friend|dog|cat|mum|mom|dad|sister)\b|남편|엄마|강아지"
)
_AN_EVENT = re.compile(
    r"(?i)\bdied|passed away|to sleep|broke up|split up|divorc|baby|birth|meat|funeral"
    r"|헤어|이혼|돌아가|죽었|차였|출산|고기"
)
"""Ordinary talk has no label for such an event, so it is left out."""
_UNMASKED = {"en": ("my dog", "our cat", "my mum", "Ines", "Oskar"), "ko": ("우리 강아지", "아빠", "지우")}
_WHEN = ("yesterday", "last week", "in October", "two weeks ago", "three days ago", "on Monday", "recently")


def event_examples(ordinary: Sequence[Labelled]) -> list[Labelled]:
    chance = random.Random(0)
    talk = [each for each in ordinary if not _AN_EVENT.search(each.text)]
    # People in ordinary talk are "X" too, or that word alone would tell of an event.
    found = [Labelled(_SOMEONE.sub("X", e.text, 1), frozenset({"neither"}), e.language) for e in talk[::3]]
    clauses = clauses_by_language(talk)
    for each in labelled("events"):
        text = each.text.rstrip(".!")
        varied = [
            each.text,
            *run_ons(text, clauses[each.language], chance),
        ]
        varied += [f"{text} {when}" for when in chance.sample(_WHEN, 2) if each.language == "en"]
        found += [each._replace(text=one) for one in varied]
        if "X" in text:
            # Before anyone is masked, it must still be seen to speak of an event.
            names = chance.sample(_UNMASKED[each.language], 3)
            unmasked = (one.replace("X", name) for one, name in zip(varied, names, strict=False))
            found += [Labelled(one, frozenset({"neither", "touches"}), each.language) for one in unmasked]
    return found
