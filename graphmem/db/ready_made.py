"""The ready-made queries in `cypher/queries/`.

Each file is plain Cypher. Its first comment says what it shows, and a comment such as
`// $as_of (optional): a date` declares a parameter.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from graphmem.core.errors import InvalidInput, NotFound

_PARAMETER = re.compile(r"^// \$(\w+)( \(optional\))?: (.+)", re.MULTILINE)


@dataclass(frozen=True)
class Parameter:
    name: str
    optional: bool
    meaning: str


@dataclass(frozen=True)
class ReadyMade:
    name: str
    summary: str
    parameters: tuple[Parameter, ...]
    text: str

    @property
    def usage(self) -> str:
        return " ".join(f"[{each.name}=]" if each.optional else f"{each.name}=" for each in self.parameters)

    def bind(self, given: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
        """A value for every parameter. `defaults` may hold other names too."""
        if unknown := given.keys() - {each.name for each in self.parameters}:
            raise InvalidInput(f"{self.name} has no parameter {min(unknown)!r:.40}. It takes {self.usage}")
        values = {each.name: given.get(each.name, defaults.get(each.name)) for each in self.parameters}
        for each in self.parameters:
            if values[each.name] is None and not each.optional:
                raise InvalidInput(f"{self.name} needs {each.name}=VALUE: {each.meaning}.")
        return values


@cache
def ready_made() -> dict[str, ReadyMade]:
    found = {}
    for file in files("graphmem_cypher").joinpath("queries").iterdir():
        if file.name.endswith(".cypher"):
            name, text = file.name.removesuffix(".cypher"), file.read_text("utf-8")
            parameters = tuple(Parameter(n, bool(o), meaning) for n, o, meaning in _PARAMETER.findall(text))
            found[name] = ReadyMade(name, text.splitlines()[0].removeprefix("// "), parameters, text)
    return dict(sorted(found.items()))


def named(name: str) -> ReadyMade:
    if query := ready_made().get(name.replace("-", "_")):
        return query
    raise NotFound(f"There is no ready-made query {name!r:.60}. Use one of {', '.join(ready_made())}.")
