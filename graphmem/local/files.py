"""Writing a file that appears whole or not at all, readable by its owner alone."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO


@contextmanager
def private_file(path: Path, *, durable: bool = False) -> Iterator[TextIO]:
    with TemporaryDirectory(dir=path.parent, prefix=".graphmem-draft-") as folder:
        draft = Path(folder) / "draft"
        draft.touch(0o600)
        with draft.open("w", encoding="utf-8") as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)


def write_private(path: Path, text: str, *, durable: bool = False) -> None:
    with private_file(path, durable=durable) as file:
        file.write(text)
