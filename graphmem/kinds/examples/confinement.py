"""Rewriting a query so that none of its node patterns matches a node of graphmem's.

Community Edition has no roles, and a plan does not show all that a query reads. What might be a node pattern
is taken for one, so a mistake here breaks the query and shows nothing.
"""

from collections.abc import Collection, Iterator
from itertools import pairwise

from graphmem.db.cypher_text import Token, spans

_NOT_OURS = "!GraphMem"
_INDEXES = {("VECTOR", "INDEX"), ("FULLTEXT", "INDEX")}
_JOINS = ("|", "&", ":")
_BEFORE_A_PATTERN = {"all", "any", "relationships"}
"""Functions whose names are also words of MATCH."""


class Unconfinable(Exception):
    """It says what the query would do."""


def confined(query: str, functions: Collection[str]) -> str:
    """`functions` are the server's, in lower case."""
    words = [Token("", 0, 0), *spans(query), *[Token("", len(query), len(query))] * 4]
    for word, after in pairwise(words):
        if word.text == "$" or not (word.text.isascii() or word.text[0] in "'\"`" or word.text.isalnum()):
            raise Unconfinable(f"use the sign {word.text:.20}")
        if (word.text.upper() == "CALL" and after.text not in ("{", "(")) or (
            word.text.upper(),
            after.text.upper(),
        ) in _INDEXES:
            raise Unconfinable("search an index, which may hold memories too")
    edits = [
        edit
        for place, word in enumerate(words)
        if word.text == "(" and not _is_a_call(words, place, functions)
        for edit in _edits(words, place + 1)
    ]
    for start, end, text in sorted(edits, reverse=True):
        query = query[:start] + text + query[end:]
    return query


def has_open_paths(query: str) -> bool:
    """A relationship of any length passes nodes that no pattern names."""
    words, depth = [each.text for each in spans(query)], 0
    for before, word in zip(["", *words], words, strict=False):
        depth += (word == "[") - (word == "]")
        if (word == "*" and depth) or (word in "*+{" and before in ("-", ">")):
            return True
    return False


def _is_a_call(words: list[Token], place: int, functions: Collection[str]) -> bool:
    name = words[place - 1].text.lower()
    if name == "relationships" and words[place - 2].text.upper() != "DIFFERENT":
        return True
    is_bound = name == "distinct" and _is_name(words[place + 1].text) and words[place + 2].text == ")"
    return is_bound or name == "call" or (name in functions and name not in _BEFORE_A_PATTERN)


def _edits(words: list[Token], place: int) -> Iterator[tuple[int, int, str]]:
    """For what follows an opening bracket, if that has the shape of a node pattern."""
    if words[place].text.upper() in ("IS", "WHERE"):
        raise Unconfinable("start a pattern with a keyword")
    place += _is_name(words[place].text)
    word = words[place]
    if word.text.upper() in (")", "{", "WHERE"):
        yield word.start, word.start, f":{_NOT_OURS} "
    elif word.text.upper() in (":", "IS"):
        end = _end_of_labels(words, place + 1)
        labels = ["&" if each.text == ":" else each.text for each in words[place + 1 : end]]
        is_a_test = word.text != ":" and "|" not in labels and "".join(labels[:1]).upper() in ("NULL", "NOT")
        if not is_a_test:
            yield word.start, words[end - 1].end, f":({' '.join(labels)})&{_NOT_OURS} "


def _end_of_labels(words: list[Token], place: int) -> int:
    depth = 0
    while True:
        while words[place].text in ("!", "("):
            depth, place = depth + (words[place].text == "("), place + 1
        if not (_is_name(words[place].text) or words[place].text == "%"):
            raise Unconfinable("name labels in a way that cannot be checked")
        place += 1
        while depth and words[place].text == ")":
            depth, place = depth - 1, place + 1
        if words[place].text not in _JOINS:
            return place
        place += 1


def _is_name(word: str) -> bool:
    return word.isidentifier() or word.startswith("`")
