"""Rewrites chat spelling into what the parser was trained on."""

import re

from graphmem.extraction.vocabulary import Lexicon
from graphmem.text.inflection import infinitive

_LOWER_I = re.compile(r"(?<![\w.-])i(?![\w-]|\.\w)")
_WORD = re.compile(r"(?<![\w'./@-])[A-Za-z][a-z]*(?![\w'/@-]|\.\w)")
_SPLIT_CONTRACTION = re.compile(r"\b(I) (m|ve)\b|\b(don|doesn|didn|isn|can) (t)\b")
_COLON_AFTER_VERB = re.compile(r"\b(to|are|is|like|love|use|speak|play|have|eat|in|at):(?= )")
_EMPHATIC_DO = re.compile(r"\b(I|[Ww]e) do (?=(?:like|love) )")
_DASH = re.compile(r" ?(?:--+|—) ?|(?<=[a-z])- ")
_ITS = re.compile(r"\b([Ii]t)s(?= (?:a|an|the|not|called|named|set|in|on|at|\d+)\b)")
_THE_USER = re.compile(r"(?:the )?user('s)? ", re.IGNORECASE)
_FIRST_VERB = re.compile(r"^((?:\w+ly |also |no longer |now )?)([A-Za-z]+s)\b(n't)?")
_THEY = re.compile(r"(?<=\b(?:and|but) )(?:he|she|they)\b")
_THEIR = re.compile(r"\b(?:his|their)\b")


def in_first_person(note: str, lexicon: Lexicon) -> str:
    """A note as a model writes it: "User lives in Lisbon", or just "Prefers tea"."""
    subject = _THE_USER.match(note)
    rest = note[subject.end() :] if subject else note[0].lower() + note[1:]
    if subject and subject[1]:
        return f"My {rest}"
    if rest.startswith("allergic to "):
        return f"I am {rest}"
    verb = _FIRST_VERB.match(rest)
    base = verb and {"is": "am", "was": "was"}.get(verb[2], infinitive(verb[2]))
    is_about_a_person = base in ("am", "have", "do") or any(f.split()[0] == base for f in lexicon.states)
    if not subject and not (
        is_about_a_person and rest.partition(" ")[2].split()[:1] != ["are"] and "?" not in rest
    ):
        return note
    if verb:
        rest = f"{verb[1]}{base}{' not' * bool(verb[3])}{rest[verb.end() :]}"
    return "I " + _THEIR.sub("my", _THEY.sub("I", rest))


def respell(sentence: str, lexicon: Lexicon) -> str:
    if sentence.isupper() and sentence.count(" ") > 2:
        sentence = sentence.lower()
    sentence = _WORD.sub(
        lambda word: lexicon.spellings.get(word[0].lower(), word[0]).replace("_", " "), sentence
    )
    sentence = sentence.replace("The name's ", "My name's ").replace(" name's ", " name is ")
    sentence = _DASH.sub(" - ", _LOWER_I.sub("I", sentence))
    sentence = _EMPHATIC_DO.sub(r"\1 ", sentence)
    sentence = _SPLIT_CONTRACTION.sub(lambda parts: "'".join(filter(None, parts.groups())), sentence)
    return _COLON_AFTER_VERB.sub(r"\1", _ITS.sub(r"\1's", sentence))
