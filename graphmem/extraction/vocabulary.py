"""The words that the rules know, read from TOML files."""

import tomllib
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, Field, ValidationError

from graphmem.core.errors import InvalidInput
from graphmem.core.records import Frozen
from graphmem.text.predicates import normalise_predicate


def _words(value: object) -> set[str]:
    items = value.split(",") if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise ValueError("expected a list of words")
    return {" ".join(item.lower().split()) for item in items} - {""}


def _by_word(table: object) -> object:
    """A file lists the words under each meaning; the rules look up the meaning of a word."""
    if not isinstance(table, dict):
        raise ValueError("expected a table of word lists")
    return {word: normalise_predicate(meaning) for meaning in table for word in _words(table[meaning])}


Words = Annotated[frozenset[str], BeforeValidator(_words), Field(default_factory=frozenset)]
Meanings = Annotated[dict[str, str], BeforeValidator(_by_word), Field(default_factory=dict)]


class Lexicon(Frozen):
    """One language's words. Each field is explained in the `vocabulary.toml` files."""

    model_config = ConfigDict(extra="forbid")

    states: Meanings
    starts: Meanings
    stops: Meanings
    events: Meanings
    duties: Meanings
    attributes: Meanings
    favourites: Meanings
    roles: Meanings
    activities: Meanings
    types: Meanings
    spellings: Meanings
    switches: Words
    ongoing: Words
    habits: Words
    chatter: Words
    factive: Words
    hedges: Words
    fillers: Words
    vague: Words
    opinions: Words
    traits: Words
    diets: Words
    professions: Words
    female: Words
    male: Words
    pets: Words
    jobs: Words
    tools: Words
    homes: Words
    pastimes: Words

    def extended(self, other: "Lexicon") -> "Lexicon":
        return self.model_copy(
            update={name: getattr(self, name) | getattr(other, name) for name in other.model_fields_set}
        )


_EMPTY = Lexicon.model_validate({})


class Vocabulary(Frozen):
    model_config = ConfigDict(extra="forbid")

    english: Lexicon = _EMPTY
    korean: Lexicon = _EMPTY


def load_vocabulary(extra: Iterable[str | PathLike[str]] = ()) -> Vocabulary:
    """The built-in words, extended by each file in turn."""
    english, korean = _EMPTY, _EMPTY
    for path in (*sorted(Path(__file__).parent.glob("*/vocabulary.toml")), *map(Path, extra)):
        addition = _read(path)
        english, korean = english.extended(addition.english), korean.extended(addition.korean)
    # Tools keep their Latin names in Korean.
    korean = korean.model_copy(update={"tools": korean.tools | english.tools})
    return Vocabulary(english=english, korean=korean)


def _read(path: Path) -> Vocabulary:
    try:
        content: dict[str, Any] = tomllib.loads(path.read_text(encoding="utf-8-sig").replace("\xa0", " "))
        return Vocabulary.model_validate(content)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        raise InvalidInput(
            f"The vocabulary {path} is wrong at {place!r} ({problem['msg']}): "
            "use the keys in docs/extraction.md."
        ) from error
    except (OSError, ValueError) as error:
        raise InvalidInput(f"Cannot read the vocabulary {path} ({error}): give a UTF-8 TOML file.") from error
