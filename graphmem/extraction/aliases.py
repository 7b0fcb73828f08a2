"""Other names that a text itself gives to something."""

import itertools
from collections.abc import Iterator, Sequence

import regex

_BRACKET = regex.compile(r" ?\((?:(?:or|abbreviated(?: as)?) )?\"?")
_ALSO_CALLED = regex.compile(
    r"[ ,(]+(?:who |which )?(?:is |was )?(?:(?:(?:also|better|commonly|formerly|otherwise) )?known as"
    r"|also called|a\.?k\.?a\.?|goes by(?: the name(?: of)?)?|nicknamed|(?:prefers|likes) to be called"
    r"|(?:but |though )?(?:we|I|everyone|everybody|friends)(?: all| just)? calls? (?:her|him))"
    r"(?: simply)? (?:the )?\"?",
    regex.IGNORECASE,
)
_SHORT_FOR = regex.compile(r"[ ,(]+(?:which )?(?:is )?(?:stands for|short for) (?:the )?")


def find_aliases(text: str, names: Sequence[tuple[int, int]]) -> Iterator[tuple[str, str]]:
    """(name, alias) pairs, given where the names in `text` start and end."""
    for (start, end), (next_start, next_end) in itertools.pairwise(names):
        first, link, second = text[start:end], text[end:next_start], text[next_start:next_end]
        if _BRACKET.fullmatch(link) and text[next_end:].lstrip('"').startswith(")"):
            if _abbreviates(second, first) or (
                second.isascii() and second.isupper() and "가" <= first[0] <= "힣"
            ):
                yield first, second
            elif _abbreviates(first, second):
                yield second, first
        elif _ALSO_CALLED.fullmatch(link) or (
            link in (", or ", " or ") and text.startswith(" for short", next_end)
        ):
            yield first, second
        elif _SHORT_FOR.fullmatch(link):
            yield second, first


def _abbreviates(short: str, name: str) -> bool:
    letters = [letter for letter in short.lower() if letter.isalnum()]
    rest = iter(name.lower())
    return (
        " " not in short
        and (sum(map(str.isupper, short)) > 1 or "가" <= short[0] <= "힣")
        and len(short) < len(name)
        and letters[:1] == [name[0].lower()]
        and all(letter in rest for letter in letters)
    )
