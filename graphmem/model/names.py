"""When two spellings name one thing."""

import unicodedata

import regex

_ARTICLE = regex.compile(r"^(?:the|an?)\s+(?=\S\S)")
# A separator between digits stays, so that "1 500" and "15 00" or "3-4" and "34" are kept apart.
_SEPARATOR = regex.compile(r"(?<!\d)[\s_]+|[\s_]+(?!\d)|(?<=\p{L})[-‐‑.'’](?=\p{L}|$)|\p{Cf}")


def name_key(name: str) -> str:
    """The name without case, spacing, Unicode form or leading article."""
    folded = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
    return _SEPARATOR.sub("", _ARTICLE.sub("", folded)) or folded


def digits_differ(name: str, other: str) -> bool:
    return regex.findall(r"\d+", name_key(name)) != regex.findall(r"\d+", name_key(other))


def is_quantity(value: str) -> bool:
    return bool(regex.match(r"[-+~]?\p{Sc}?\s?\d[\d.,]*(?:\s?\S+){0,2}$", value.strip()[:80]))
