"""Reading Cypher's words, without parsing it."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

_TOKEN = regex.compile(
    r"""//[^\r\n]*|/\*.*?\*/|(?P<kept>'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|(?:`[^`]*`)+|\w+|\S)""",
    regex.DOTALL,
)


class Token(NamedTuple):
    text: str
    start: int
    end: int


def tokens(cypher: str) -> list[str]:
    """String literals and quoted names are whole. Spacing, comments and a last semicolon are left out."""
    found = [token["kept"] for token in _TOKEN.finditer(cypher) if token["kept"]]
    return found[:-1] if found[-1:] == [";"] else found


def spans(cypher: str, start: int = 0) -> Iterator[Token]:
    """The tokens with their places. A quote or comment that is never closed takes all the rest."""
    for token in _TOKEN.finditer(cypher, start):
        if token["kept"] in ("'", '"', "`") or (token["kept"] and cypher.startswith("/*", token.start())):
            yield Token(cypher[token.start() :], token.start(), len(cypher))
            return
        if token["kept"]:
            yield Token(token["kept"], *token.span())
