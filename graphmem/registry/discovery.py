"""Finding the kinds: each `Kind` in the `kind.py` of a folder in `graphmem/kinds/`."""

from functools import cache
from importlib import import_module
from importlib.resources import files
from pkgutil import iter_modules

from graphmem.db.statements import add_folder
from graphmem.registry.kind import Kind

_PACKAGE = "graphmem.kinds"


@cache
def registered() -> dict[str, Kind]:
    found = []
    for folder in iter_modules(import_module(_PACKAGE).__path__, f"{_PACKAGE}."):
        add_folder(files(folder.name))
        declared = vars(import_module(f"{folder.name}.kind")).values()
        found += [each for each in declared if isinstance(each, Kind)]
    return {kind.name: kind for kind in sorted(found, key=lambda kind: kind.name)}


def searchable() -> tuple[str, ...]:
    return tuple(name for name, kind in registered().items() if kind.indexed)
