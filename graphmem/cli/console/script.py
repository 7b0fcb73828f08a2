"""Cutting input into statements and commands."""

import io
import json
from collections.abc import Iterator
from dataclasses import dataclass

from graphmem.core.errors import InvalidInput
from graphmem.db.cypher_text import spans


@dataclass(frozen=True)
class Piece:
    """A statement without its semicolon, or a line that starts with a colon."""

    source: str
    start: int
    end: int
    finished: bool = True

    @property
    def text(self) -> str:
        return self.source[self.start : self.end]

    @property
    def is_command(self) -> bool:
        return self.source.startswith(":", self.start)


def pieces(source: str) -> Iterator[Piece]:
    place = 0
    while first := next(spans(source, place), None):
        if first.text == ":":
            place = source.find("\n", first.start) % (len(source) + 1)
            yield Piece(source, first.start, len(source[:place].rstrip().removesuffix(";")))
        elif semicolon := next((token for token in spans(source, first.start) if token.text == ";"), None):
            place = semicolon.end
            if semicolon != first:
                yield Piece(source, first.start, semicolon.start)
        else:
            place = len(source)
            yield Piece(source, first.start, len(source.rstrip()), finished=False)


def decoded(script: bytes) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(script), json.detect_encoding(script)).read()
    except UnicodeError as error:
        raise InvalidInput(f"The script cannot be read: {error}. Save it as UTF-8.") from None
