"""Rewrites chat spelling into what the parser was trained on."""

import re

from graphmem.extraction.vocabulary import Lexicon

_LOWER_I = re.compile(r"(?<![\w.-])i(?![\w-]|\.\w)")
_WORD = re.compile(r"(?<![\w'./@-])[A-Za-z][a-z]*(?![\w'/@-]|\.\w)")
_SPLIT_CONTRACTION = re.compile(r"\b(I) (m|ve)\b|\b(don|doesn|didn|isn|can) (t)\b")
_COLON_AFTER_VERB = re.compile(r"\b(to|are|is|like|love|use|speak|play|have|eat|in|at):(?= )")
_DASH = re.compile(r" ?(?:--+|—) ?|(?<=[a-z])- ")
_ITS = re.compile(r"\b([Ii]t)s(?= (?:a|an|the|not|called|named|set|in|on|at|\d+)\b)")


def respell(sentence: str, lexicon: Lexicon) -> str:
    if sentence.isupper() and sentence.count(" ") > 2:
        sentence = sentence.lower()
    sentence = _WORD.sub(
        lambda word: lexicon.spellings.get(word[0].lower(), word[0]).replace("_", " "), sentence
    )
    sentence = sentence.replace("The name's ", "My name's ").replace(" name's ", " name is ")
    sentence = _DASH.sub(" - ", _LOWER_I.sub("I", sentence))
    sentence = _SPLIT_CONTRACTION.sub(lambda parts: "'".join(filter(None, parts.groups())), sentence)
    return _COLON_AFTER_VERB.sub(r"\1", _ITS.sub(r"\1's", sentence))
