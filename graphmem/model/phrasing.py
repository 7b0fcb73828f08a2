"""A fact as a short English sentence."""

import regex

_IRREGULAR_PAST = frozenset(
    (
        "ate became began bought broke brought built came caught chose did drank drew drove fell felt "
        "flew forgot found gave got grew had heard held kept knew led left lent lost made met paid put "
        "ran read rode said sang sat saw sent sold spent spoke stole swam taught threw told took was went "
        "were won wore wrote can cannot"
    ).split()
)
_ADJECTIVE_WITH_PREPOSITION = regex.compile(
    r"(?:allergic|set|born|based|married|located|interested|related|afraid|good|bad) (?:to|in|on|of|at)"
)
_PRESENT_VERB = regex.compile(r"\w*[^sui\W]s|is")


def phrase(subject: str, predicate: str, value: str, negated: bool) -> str:
    words = predicate.replace("_", " ")
    verb, _, rest = words.partition(" ")
    if _ADJECTIVE_WITH_PREPOSITION.fullmatch(words):
        verb, rest = "is", words
    elif verb.endswith("ed") or verb in _IRREGULAR_PAST:
        return f"{'not true: ' if negated else ''}{subject} {words} {value}"
    elif not _PRESENT_VERB.fullmatch(verb):
        subject, verb, rest = f"{subject}'s {words}", "is", ""
    if negated:
        verb = "is not" if verb == "is" else f"does not {_infinitive(verb)}"
    return " ".join(part for part in (subject, verb, rest, value) if part)


def _infinitive(verb: str) -> str:
    if verb == "has":
        return "have"
    return regex.sub(r"(?<=ss|sh|ch|x|o)es$|s$", "", regex.sub(r"(?<=\w\w)ies$", "y", verb))
