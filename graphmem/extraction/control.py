"""A message whose right verdicts are known. In each call, it shows whether to trust the answer."""

import random
from collections.abc import Sequence

from graphmem.extraction.proposals import Verdict
from graphmem.extraction.records import Claim

NUMBER = 0
TEXT = "My cousin Odile keeps bees and is scared of geese. I teach Latin, and hope to own a yacht some day."
_CLAIMS = {
    Claim(subject="Odile", predicate="keeps", object="bees"): True,
    Claim(subject="user", predicate="teaches", object="Latin"): True,
    Claim(subject="user", predicate="cousin", object="Odile"): True,
    Claim(subject="user", predicate="afraid_of", object="geese"): False,
    Claim(subject="user", predicate="owns", object="yacht"): False,
}


def claims_for(batch: str) -> list[Claim]:
    """In another order for each batch, so that no fixed answer passes for long."""
    return random.Random(batch).sample(list(_CLAIMS), len(_CLAIMS))


def is_passed(shown: Sequence[Claim], verdicts: Sequence[Verdict]) -> bool:
    given = {(each.found, each.verdict == "confirm") for each in verdicts if each.message == NUMBER}
    return given == {(number, _CLAIMS[claim]) for number, claim in enumerate(shown, 1)}
