"""Cold storage: originals that left the graph, one file each, wherever fsspec can write."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from graphmem.core.errors import ColdStorageError
from graphmem.core.owners import Owner
from graphmem.store.policy import Policy

OWN_FOLDER = ""
"""The base that stands for the store's own folder, wherever that is moved."""


class Place(NamedTuple):
    """A node keeps this as its `cold` property, so a copy is found even after the policy changes."""

    base: str
    key: str


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class ColdStorage:
    def __init__(self, policy: Policy, own_folder: Path, store_id: str) -> None:
        self._base = policy.cold_storage or OWN_FOLDER
        self._options = policy.cold_storage_options
        self._own_folder = own_folder
        self._store_id = store_id

    def place_for(self, owner: Owner, uid: str, base: str | None = None) -> Place:
        return Place(self._base if base is None else base, f"{self._store_id}/{owner.uid}/{uid}.json")

    def ids_in(self, base: str, owner: Owner) -> list[str]:
        with self._opened(base, "read") as (files, root):
            return [Path(path).stem for path in files.find(f"{root}/{self._store_id}/{owner.uid}")]

    def look_up(self, place: Place) -> bytes | None:
        with self._opened(place.base, "read") as (files, root), suppress(FileNotFoundError):
            content: bytes = files.cat_file(f"{root}/{place.key}")
            return content
        return None

    def clear(self, bases: Sequence[str], owner: Owner) -> None:
        self.delete([self.place_for(owner, uid, base) for base in bases for uid in self.ids_in(base, owner)])

    def write(self, contents: Mapping[Place, bytes]) -> None:
        """Returns only when each copy has been read back and found equal."""
        for base, places in _by_base(list(contents)):
            with self._opened(base, "written") as (files, root):
                wanted = {f"{root}/{place.key}": contents[place] for place in places}
                if "file" in files.protocol:
                    for folder in {path.rpartition("/")[0] for path in wanted}:
                        files.makedirs(folder, exist_ok=True)
                files.pipe(wanted)
                if any(files.cat_file(path) != content for path, content in wanted.items()):
                    raise OSError("a copy read back differently")

    def read(self, place: Place, expected: str) -> bytes:
        with self._opened(place.base, "read") as (files, root):
            content: bytes = files.cat_file(f"{root}/{place.key}")
            if checksum(content) != expected:
                raise OSError(f"{place.key} was changed or damaged")
            return content

    def delete(self, places: Sequence[Place]) -> None:
        for base, some in _by_base(places):
            with self._opened(base, "cleared") as (files, root):
                for place in some:
                    with suppress(FileNotFoundError):
                        files.rm_file(f"{root}/{place.key}")

    @contextmanager
    def _opened(self, base: str, verb: str) -> Iterator[tuple[Any, str]]:
        from fsspec.core import url_to_fs

        url = base or str(self._own_folder)
        try:
            files, root = url_to_fs(url, **(self._options if base == self._base else {}))
            yield files, root.rstrip("/")
        except Exception as error:
            cause = " ".join(str(error).split())
            raise ColdStorageError(
                f"Cold storage at {url} could not be {verb}: {type(error).__name__}: {cause:.200}. "
                "The originals in the graph were left in place. "
                "Check Policy.cold_storage and cold_storage_options."
            ) from error


def _by_base(places: Sequence[Place]) -> Iterator[tuple[str, list[Place]]]:
    return ((base, list(group)) for base, group in groupby(sorted(places), key=lambda place: place.base))
