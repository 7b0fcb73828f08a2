"""Reading Cypher's words, without parsing it."""

import regex

_TOKEN = regex.compile(
    r"""//[^\r\n]*|/\*.*?\*/|(?P<kept>'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|(?:`[^`]*`)+|\w+|\S)""",
    regex.DOTALL,
)


def tokens(cypher: str) -> list[str]:
    """String literals and quoted names are whole. Spacing, comments and a last semicolon are left out."""
    found = [token["kept"] for token in _TOKEN.finditer(cypher) if token["kept"]]
    return found[:-1] if found[-1:] == [";"] else found
