"""Errors, with the place in the input that they are about."""

from graphmem.cli.console.script import Piece
from graphmem.cli.output import printable
from graphmem.core.errors import GraphMemError
from graphmem.db.read_only import POSITION, NotARead, text_before

_SHOWN_BEFORE, _SHOWN_AFTER = 50, 25


def described(error: GraphMemError, piece: Piece, *, in_script: bool) -> str:
    from rich.cells import cell_len

    message = str(error).removeprefix("Neo4j refused the statement: ").removesuffix(" ^")
    if isinstance(error, NotARead):
        message += " To allow it, start the console with --write."
    position = POSITION.search(message)
    place = piece.start
    if position:
        message = message[: position.start()].rstrip()
        if not piece.is_command:
            place += len(text_before(position, piece.text))
    line = piece.source.count("\n", 0, place) + 1
    if piece.is_command or not position:
        return printable(f"Error in line {line}: {message}" if in_script else f"Error: {message}")
    before, after = piece.source[:place].rpartition("\n")[2], piece.source[place:].partition("\n")[0]
    left, right = (
        printable(part.replace("\t", " ")) for part in (before[-_SHOWN_BEFORE:], after[:_SHOWN_AFTER])
    )
    headline = f"Error in line {line}, column {len(before) + 1}: {printable(message)}"
    return f"{headline}\n  {left}{right}\n  {' ' * cell_len(left)}^"
