"""The export file: JSON Lines with a header, one line for each node, and a closing line.

Each line carries a checksum over itself and the one before, so the first line that was changed, dropped or
moved can be named. The sum is over the JSON's meaning, so other line ends or a byte-order mark do no harm.
"""

import base64
import hashlib
import json
from collections.abc import Callable, Iterator
from datetime import date, datetime
from pathlib import Path
from typing import Any, TextIO

import numpy as np
from neo4j.time import Date, DateTime

from graphmem.core.errors import IncompatibleStore, InvalidInput
from graphmem.db.values import native_time

FORMAT = "graphmem-export"
VERSION = 1
_DECODERS: dict[str, Callable[[str], Any]] = {
    "time": datetime.fromisoformat,
    "date": date.fromisoformat,
    "bytes": base64.b64decode,
}


def encode(value: Any) -> Any:
    """Neo4j has no map properties, so a dict can stand for what JSON lacks."""
    if isinstance(value, DateTime):
        return {"time": native_time(value).isoformat()}
    if isinstance(value, datetime):
        return {"time": value.isoformat()}
    if isinstance(value, Date):
        return {"date": value.iso_format()}
    if isinstance(value, bytes | bytearray):
        return {"bytes": base64.b64encode(value).decode()}
    return [encode(item) for item in value] if isinstance(value, list) else value


def decode(value: Any) -> Any:
    if isinstance(value, dict):
        [(kind, text)] = value.items()
        return _DECODERS[kind](text)
    return [decode(item) for item in value] if isinstance(value, list) else value


def encode_vector(vector: list[float]) -> str:
    return base64.b64encode(np.asarray(vector, "<f4").tobytes()).decode()


def decode_vector(text: str) -> list[float]:
    vector: list[float] = np.frombuffer(base64.b64decode(text), "<f4").tolist()
    return vector


class LineWriter:
    def __init__(self, file: TextIO, header: dict[str, Any]) -> None:
        self._file = file
        self._sum = ""
        self.write({"format": FORMAT, "version": VERSION, **header})

    def write(self, line: dict[str, Any]) -> None:
        self._sum = _chained(self._sum, line)
        self._file.write(json.dumps(line | {"check": self._sum}, ensure_ascii=False) + "\n")

    def place(self) -> tuple[int, str]:
        return self._file.tell(), self._sum

    def rewind(self, place: tuple[int, str]) -> None:
        self._file.seek(place[0])
        self._file.truncate()
        self._sum = place[1]

    def end(self) -> None:
        self.write({"end": True})


def read_lines(path: Path) -> Iterator[dict[str, Any]]:
    """The header, then the nodes. Read it to the end before acting on any of it."""
    running, number, ended = "", 0, False
    with path.open("rb") as file:
        for number, raw in enumerate(file, 1):
            if not raw.strip():
                continue
            try:
                line = json.loads(raw)
                check = line.pop("check", None)
            except (ValueError, AttributeError, TypeError, RecursionError):
                raise _refused(path, number, "is cut off or is not a JSON object") from None
            if not running:
                _check_header(path, number, line)
            running = _chained(running, line)
            if check != running or ended:
                raise _refused(path, number, "was edited, or a line before it is missing")
            ended = "end" in line
            if not ended:
                yield line
    if not ended:
        raise _refused(path, number + 1, "is missing: the file is cut off")


def _check_header(path: Path, number: int, header: dict[str, Any]) -> None:
    if header.get("format") != FORMAT:
        raise _refused(path, number, "is not the header of a graphmem export")
    if header.get("version") != VERSION:
        raise IncompatibleStore(
            f"Line {number} of {path} gives the format version {header.get('version')!r:.20}, and this "
            f"release reads {VERSION}. Nothing was restored. Upgrade graphmem."
        )


def _refused(path: Path, number: int, problem: str) -> InvalidInput:
    return InvalidInput(
        f"Line {number} of {path} {problem}. Nothing was restored. Use the file as it was exported."
    )


def _chained(before: str, line: dict[str, Any]) -> str:
    return hashlib.blake2b((before + json.dumps(line, sort_keys=True)).encode(), digest_size=8).hexdigest()
