"""English irregular forms, from LemmInflect's lexicon. Importing that package would load spaCy and torch."""

import gzip
from functools import cache
from importlib.metadata import distribution
from typing import NamedTuple

import regex

_LEXICON = "lemminflect/resources/infl_lu.csv.gz"


class Irregular(NamedTuple):
    lemma_of: dict[str, str]
    past_of_participle: dict[str, str]
    pasts: set[str]


@cache
def irregular() -> Irregular:
    found = Irregular({}, {}, set())
    with gzip.open(str(distribution("lemminflect").locate_file(_LEXICON)), "rt", encoding="utf-8") as lines:
        for lemma, part_of_speech, *forms in (line.rstrip().split(",") for line in lines):
            if part_of_speech == "verb":
                pasts, participles = (
                    [f for f in each.split("/") if _is_irregular(f, lemma)] for each in forms[:2]
                )
                found.pasts.update(pasts)
                found.lemma_of.update(dict.fromkeys([*pasts, *participles], lemma))
                found.past_of_participle.update(dict.fromkeys(participles, forms[0].partition("/")[0]))
            elif part_of_speech == "noun" and forms[0].endswith("en"):
                found.lemma_of[forms[0]] = lemma
    return found


def _is_irregular(form: str, lemma: str) -> bool:
    return bool(form) and not (form.endswith("ed") and len(form) > len(lemma))


def infinitive(verb: str) -> str:
    """Of a verb in the third person."""
    if verb == "has":
        return "have"
    return regex.sub(r"(?<=ss|sh|ch|x|o)es$|s$", "", regex.sub(r"(?<=\w\w)ies$", "y", verb))


def is_past(predicate: str) -> bool:
    verb = predicate.partition("_")[0]
    return (verb.endswith("ed") and not verb.endswith("eed")) or verb in irregular().pasts
