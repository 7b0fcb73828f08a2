"""Word forms. The tagger often takes a verb for a noun, so these do not depend on its tags."""

import re
from collections.abc import Iterable, Mapping, Sequence

from graphmem.text.inflection import irregular

_VERB_ENDINGS = (
    *(("s", ""), ("ies", "y"), ("es", ""), ("ied", "y")),
    *(("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")),
)
_CONTRACTED = {"'m": "be", "'re": "be", "'s": "be", "'ve": "have"}
_IRREGULAR_PLURALS = {"children": "child", "wives": "wife", "people": "person"}


class Dictionary:
    """The word lists that come with spaCy's lemmatizer. They hold some names too, in lower case."""

    def __init__(self, index: Mapping[str, Iterable[str]], irregular: Mapping[str, Sequence[str]]) -> None:
        self.verbs = frozenset(index["verb"])
        self.adjectives = frozenset(index["adj"]) | frozenset(index["adv"])
        self._words = self.verbs | self.adjectives | frozenset(index["noun"])
        self._irregular = irregular

    def verb(self, form: str, tag: str = "") -> str:
        """The base form of a verb."""
        if form in _CONTRACTED:
            return _CONTRACTED[form]
        if form in self._irregular and not (tag in ("VB", "VBP") and form in self.verbs):
            return self._irregular[form][0]
        if form in self.verbs and not form.endswith("ing"):
            return form
        bases = [form[: -len(ending)] + base for ending, base in _VERB_ENDINGS if form.endswith(ending)]
        known = [base for base in bases if base in self.verbs]
        # "Singing" could come from "singe", and "hoping" from "hop": spelling tells which.
        exact = [base for base in known if not form.endswith("ing") or gerund(base) == form]
        return next(iter(exact or known), form)

    def knows(self, form: str) -> bool:
        return form in self._words or singular(form) in self._words or self.verb(form) in self.verbs


def singular(noun: str) -> str:
    if noun.endswith("ies") and len(noun) > 4:
        return noun[:-3] + "y"
    if noun.endswith(("ches", "shes", "sses", "xes")):
        return noun[:-2]
    return noun[:-1] if noun.endswith("s") and not noun.endswith("ss") else _IRREGULAR_PLURALS.get(noun, noun)


def third_person(verb: str) -> str:
    if verb == "have":
        return "has"
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "z", "o")) else "s")


def gerund(verb: str) -> str:
    if verb.endswith("ie"):
        return verb[:-2] + "ying"
    if verb.endswith("e") and not verb.endswith(("ee", "oe", "ye", "singe", "swinge")) and verb != "be":
        return verb[:-1] + "ing"
    if re.fullmatch(r"(?:qu|[^aeiou])*[aeiou][^aeiouwxy]|program|begin", verb):
        return verb + verb[-1] + "ing"
    return verb + "ing"


def simple_past(form: str) -> str:
    return form if form in irregular().pasts else irregular().past_of_participle.get(form, form)
