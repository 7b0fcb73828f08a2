"""From a file, a zip or a folder to streams of text."""

import gzip
import io
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from graphmem.core.errors import InvalidInput
from graphmem.importers.items import Skip
from graphmem.text.decoding import encoding_of

_CHATGPT_FILE = re.compile(r"(?:^|/)conversations(?:-\d+)?\.json$")
_INNER_ZIP = re.compile(r"(?:^|/)Conversations[^/]*\.zip$", re.IGNORECASE)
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
            encoding = encoding_of(binary.read(_SAMPLE_BYTES), self.name, encoding)
            binary.seek(0)
            text = io.TextIOWrapper(binary, encoding)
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
            if "[Content_Types].xml" in archive.namelist():
                raise InvalidInput(f"{path.name} is an Office document. Save it as CSV first.")
            yield from _chosen(_members(archive, ""))


def _members(archive: zipfile.ZipFile, within: str) -> dict[str, Callable[[], Any]]:
    return {
        within + name: partial(archive.open, name) for name in archive.namelist() if not name.endswith("/")
    }


def _chosen(openers: dict[str, Callable[[], Any]]) -> Iterator[File | Skip]:
    """Beside its conversations, an export has files of account data."""
    with ExitStack() as opened:
        for name in [each for each in openers if _INNER_ZIP.search(each)]:
            # A zip is read by seeking, which is slow inside another.
            copy = opened.enter_context(tempfile.TemporaryFile())
            with openers.pop(name)() as inner:
                shutil.copyfileobj(inner, copy)
            openers |= _members(opened.enter_context(zipfile.ZipFile(copy)), f"{name}/")
        wanted = _CHATGPT_FILE if any(map(_CHATGPT_FILE.search, openers)) else _DATA_FILE
        for name in sorted(openers):
            yield (
                File(name, openers[name]) if wanted.search(name) else Skip(name, "file that holds no history")
            )


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except _UNREADABLE as error:
        cause = getattr(error, "strerror", None) or error
        raise InvalidInput(f"Cannot read {name}: {cause}. Check the path, and that it is whole.") from None
