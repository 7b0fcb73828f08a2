"""When two spellings name one thing."""

import unicodedata

import regex

# In "A 380" the letter is no article.
_ARTICLE = regex.compile(r"^(?:the\s+|an?\s+(?!\d))(?=\S\S)")
# A separator between digits stays, so that "1 500" and "15 00" or "3-4" and "34" are kept apart.
_SEPARATOR = regex.compile(
    r"(?<!\d)[\s_]+|[\s_]+(?!\d)|(?<=\p{L})(?:[-‐‑–.'’](?=\p{L}|$)|[-‐‑](?=\d))"
    r"|\p{Default_Ignorable_Code_Point}"
)
# Normalising would turn 10² into 102.
_RAISED_AFTER_DIGIT = regex.compile(r"(?<=\d)(?=\p{No})")
_ACRONYM = regex.compile(r"(?:[Tt]he )?((?:\p{Lu}\.?){3,8})")
_SMALL_WORDS = frozenset("of the and for in on at de la du von der &".split())


def name_key(name: str) -> str:
    """The name without case, spacing, Unicode form or leading article."""
    plain = name if name.isascii() else unicodedata.normalize("NFKC", _RAISED_AFTER_DIGIT.sub("^", name))
    folded = " ".join(plain.casefold().split())
    return _SEPARATOR.sub("", _ARTICLE.sub("", folded)) or folded


def as_acronym(name: str) -> str | None:
    """Its letters, if it is three or more capitals. Two letters stand for too many things."""
    found = _ACRONYM.fullmatch(unicodedata.normalize("NFKC", name).strip())
    return found[1].replace(".", "") if found else None


def acronyms_of(name: str) -> set[str]:
    """The initials of a proper name, with its small words and without. A name with digits has none."""
    words = regex.split(r"[\s‐‑-]+", regex.sub(r"^[Tt]he\s+", "", name.strip()))
    main = [word for word in words if word.casefold() not in _SMALL_WORDS]
    if len(words) < 3 or not all(word[:1].isupper() for word in main) or regex.search(r"\d", name):
        return set()
    spellings = ("".join(word[0] for word in some if word != "&").upper() for some in (words, main))
    return {letters for letters in spellings if as_acronym(letters)}


def digits_differ(name: str, other: str) -> bool:
    return regex.findall(r"\d+", name_key(name)) != regex.findall(r"\d+", name_key(other))


def is_quantity(value: str) -> bool:
    return bool(regex.match(r"[-+~]?\p{Sc}?\s?\d[\d.,]*(?:\s?\S+){0,2}$", value.strip()[:80]))
