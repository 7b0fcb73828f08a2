"""A fact as a short English sentence."""

import regex

from graphmem.text.inflection import infinitive, irregular
from graphmem.text.predicates import RELATIVES

_ADJECTIVE_WITH_PREPOSITION = regex.compile(
    r"(?:allergic|set|scheduled|born|based|married|located|interested|related|afraid|good|bad|rid) "
    r"(?:to|in|on|of|at|for)"
)
_PRESENT_VERB = regex.compile(r"\w*[^sui\W]s|is")
_PLURAL = {"children", "kids", "grandparents", "friends", *(f"{each}s" for each in RELATIVES)}


def phrase(subject: str, predicate: str, value: str, negated: bool, *, is_field: bool = False) -> str:
    words = predicate.replace("_", " ")
    if is_field:
        return f"{subject}'s {words}: {'not ' * negated}{value}"
    verb, _, rest = words.partition(" ")
    if _ADJECTIVE_WITH_PREPOSITION.fullmatch(words):
        verb, rest = "is", words
    elif verb.endswith("ed") or verb in irregular().pasts or verb in ("can", "cannot"):
        return f"{'not true: ' if negated else ''}{subject} {words} {value}"
    elif rest and verb in irregular().past_of_participle:
        return f"{subject} was {'not ' * negated}{words} {value}"
    elif not _PRESENT_VERB.fullmatch(verb):
        subject, verb, rest = f"{subject}'s {words}", "is", ""
    if subject in _PLURAL:
        verb = "are" + " not" * negated if verb == "is" else "do not " * negated + infinitive(verb)
    elif negated:
        verb = "is not" if verb == "is" else f"does not {infinitive(verb)}"
    return " ".join(part for part in (subject, verb, rest, value) if part)
