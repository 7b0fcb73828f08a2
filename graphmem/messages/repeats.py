"""When two messages say the same.

Vectors cannot tell: "allergic" and "not allergic", or 1500 and 15000, are nearer than most paraphrases.
So repeats must have the same words in the same order, but for case, punctuation, contractions and filler.
"""

import unicodedata

import regex

_CONTRACTIONS = {
    r"\bcan(?:'t|not)\b": "can not",
    r"\bwon't\b": "will not",
    r"n't\b": " not",
    r"'m\b": " am",
    r"'re\b": " are",
    r"'ve\b": " have",
    r"'ll\b": " will",
    r"(?<=\b(?:it|that|there|he|she))'s\b": " is",
}
_FILLER = regex.compile(
    r"^(?:(?:oh|well|so|ok|okay|again|fyi|btw|by the way|as i said|like i said|remember|reminder)[,:] )+"
    r"|\b(?:the|really|just|actually|please|um|uh)\b|\ban?\b(?= \w)"
)
_WORD = regex.compile(r"[-+]?\d+(?:[.,:/-]\d+)*|\w+(?:'s)?|[\p{S}?%#]")
_FEWEST_WORDS = 2
_LONGEST_REWORDED = 2000


def wording(text: str) -> str | None:
    """Equal for repeats. None for a text too short to mean anything outside its conversation."""
    if len(text) > _LONGEST_REWORDED:
        return text
    # A capital A inside a sentence is a name, as in "Plan A", and no article.
    named = regex.sub(r"(?<=\w )A\b", "a_", unicodedata.normalize("NFKC", text))
    plain = named.casefold().replace("’", "'")
    for contraction, spelled in _CONTRACTIONS.items():
        plain = regex.sub(contraction, spelled, plain)
    words = _WORD.findall(_FILLER.sub(" ", plain))
    return " ".join(words) if len(words) >= _FEWEST_WORDS else None
