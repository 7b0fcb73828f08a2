"""The words that the rules know, read from TOML files."""

import tomllib
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, ValidationError

from graphmem.model.base import Frozen
from graphmem.model.errors import InvalidInput
from graphmem.model.predicates import normalise_predicate


def _words(value: object) -> object:
    items = value.split(",") if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise ValueError("expected a list of words")
    return {" ".join(item.lower().split()) for item in items} - {""}


def _by_word(table: object) -> object:
    """A file lists the words under each meaning; the rules look up the meaning of a word."""
    if not isinstance(table, dict):
        raise ValueError("expected a table of word lists")
    return {word: normalise_predicate(meaning) for meaning in table for word in _words(table[meaning])}


Words = Annotated[frozenset[str], BeforeValidator(_words)]
Meanings = Annotated[dict[str, str], BeforeValidator(_by_word)]


class Lexicon(Frozen):
    """One language's words. Each field is explained in the `vocabulary.toml` files."""

    model_config = ConfigDict(extra="forbid")

    states: Meanings = {}
    starts: Meanings = {}
    stops: Meanings = {}
    events: Meanings = {}
    attributes: Meanings = {}
    favourites: Meanings = {}
    roles: Meanings = {}
    activities: Meanings = {}
    types: Meanings = {}
    spellings: Meanings = {}
    switches: Words = frozenset()
    ongoing: Words = frozenset()
    habits: Words = frozenset()
    chatter: Words = frozenset()
    factive: Words = frozenset()
    hedges: Words = frozenset()
    fillers: Words = frozenset()
    vague: Words = frozenset()
    opinions: Words = frozenset()
    traits: Words = frozenset()
    diets: Words = frozenset()
    professions: Words = frozenset()
    female: Words = frozenset()
    male: Words = frozenset()
    pets: Words = frozenset()
    jobs: Words = frozenset()
    tools: Words = frozenset()
    homes: Words = frozenset()
    pastimes: Words = frozenset()

    def extended(self, other: "Lexicon") -> "Lexicon":
        return self.model_copy(
            update={name: getattr(self, name) | getattr(other, name) for name in other.model_fields_set}
        )


class Vocabulary(Frozen):
    model_config = ConfigDict(extra="forbid")

    english: Lexicon = Lexicon()
    korean: Lexicon = Lexicon()


def load_vocabulary(extra: Iterable[str | PathLike[str]] = ()) -> Vocabulary:
    """The built-in words, extended by each file in turn."""
    english, korean = Lexicon(), Lexicon()
    for path in (*sorted(Path(__file__).parent.glob("*/vocabulary.toml")), *map(Path, extra)):
        addition = _read(path)
        english, korean = english.extended(addition.english), korean.extended(addition.korean)
    return Vocabulary(english=english, korean=korean)


def _read(path: Path) -> Vocabulary:
    try:
        content: dict[str, Any] = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return Vocabulary.model_validate(content)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        raise InvalidInput(
            f"The vocabulary {path} is wrong at {place!r} ({problem['msg']}): use the keys in docs/extraction.md."
        ) from error
    except (OSError, ValueError) as error:
        raise InvalidInput(f"Cannot read the vocabulary {path} ({error}): give a UTF-8 TOML file.") from error
