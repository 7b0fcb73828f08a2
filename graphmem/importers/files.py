"""From a file, a zip or a folder to streams of text."""

import codecs
import gzip
import io
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any, TextIO

from graphmem.core.errors import InvalidInput
from graphmem.importers.items import Skip

_CHATGPT_FILE = re.compile(r"(?:^|/)conversations(?:-\d+)?\.json$")
_DATA_FILE = re.compile(r"(?:^|/)[^./][^/]*\.(?:jsonl?|ndjson|csv|tsv)$", re.IGNORECASE)
_SAMPLE_BYTES = 4 * 1024 * 1024
_UNREADABLE = (OSError, EOFError, zipfile.BadZipFile, zlib.error, RuntimeError)


@dataclass(frozen=True)
class File:
    name: str
    open: Callable[[], Any]

    @contextmanager
    def text(self, encoding: str | None) -> Iterator[TextIO]:
        with _reading(self.name), self.open() as binary:
            encoding = encoding or _encoding_of(binary)
            try:
                codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
                text = io.TextIOWrapper(binary, codec)
            except LookupError:
                raise InvalidInput(f"There is no encoding {encoding!r:.40}. Name one like cp949.") from None
            try:
                yield text
            except UnicodeError as error:
                raise InvalidInput(
                    f"{self.name} is not {encoding} text ({error}). Give its --encoding (encoding=)."
                ) from None


def files_in(path: Path) -> Iterator[File | Skip]:
    with _reading(str(path)):
        if path.is_dir():
            found = {each.relative_to(path).as_posix(): each for each in path.rglob("*") if each.is_file()}
            yield from _chosen({name: partial(each.open, "rb") for name, each in found.items()})
            return
        if path.exists() and not path.is_file():
            raise InvalidInput(f"{path} is read twice, so it cannot be a pipe. Save it to a file first.")
        with path.open("rb") as file:
            magic = file.read(4)
        if magic != b"PK\x03\x04":
            yield File(path.name, partial(gzip.open if magic[:2] == b"\x1f\x8b" else open, path, "rb"))
            return
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if not name.endswith("/")]
            if "[Content_Types].xml" in names:
                raise InvalidInput(f"{path.name} is an Office document. Save it as CSV first.")
            yield from _chosen({name: partial(archive.open, name) for name in names})


def _chosen(openers: dict[str, Callable[[], Any]]) -> Iterator[File | Skip]:
    """Beside its conversations, a ChatGPT export has JSON files of account data."""
    wanted = _CHATGPT_FILE if any(map(_CHATGPT_FILE.search, openers)) else _DATA_FILE
    for name in sorted(openers):
        yield File(name, openers[name]) if wanted.search(name) else Skip(name, "file that holds no history")


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except _UNREADABLE as error:
        cause = getattr(error, "strerror", None) or error
        raise InvalidInput(f"Cannot read {name}: {cause}. Check the path, and that it is whole.") from None


def _encoding_of(binary: IO[bytes]) -> str:
    from charset_normalizer import from_bytes

    sample = binary.read(_SAMPLE_BYTES)
    binary.seek(0)
    unicode = json.detect_encoding(sample)
    try:
        codecs.getincrementaldecoder(unicode)().decode(sample)
    except UnicodeError:
        # What spreadsheets write on Western and on Korean Windows.
        best = from_bytes(sample.rpartition(b"\n")[0] or sample, cp_isolation=["cp1252", "cp949"]).best()
        return best.encoding if best else unicode
    return unicode
