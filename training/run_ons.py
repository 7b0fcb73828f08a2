"""People seldom stop after the news: an example runs on into ordinary talk."""

import random
from collections.abc import Sequence

from training.examples import LANGUAGES, Labelled

_JOINS = (" and ", ", ", ", so ")
_RUN_ONS = 4
_LONGEST_CLAUSE = 70


def clauses_by_language(talk: Sequence[Labelled]) -> dict[str, list[str]]:
    return {
        code: [each.text for each in talk if each.language == code and len(each.text) < _LONGEST_CLAUSE]
        for code in LANGUAGES
    }


def run_ons(text: str, clauses: Sequence[str], chance: random.Random) -> list[str]:
    return [text + chance.choice(_JOINS) + other for other in chance.sample(clauses, _RUN_ONS)]
