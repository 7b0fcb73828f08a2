"""Named statements, read from `cypher/` and from each kind's folder.

`// name: create` in messages.cypher starts the statement "messages.create". A line
`// include: messages.source` pastes in another. A line that ends in `// if: project` is kept only
when that option is given, and one that ends in `// unless: project` only when it is not.
"""

import re
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

from neo4j.vector import Vector

_NAME = re.compile(r"^// name: (\w+)\n", re.MULTILINE)
_INCLUDE = re.compile(r"\s*// include: (\S+)")
_CONDITION = re.compile(r"// (if|unless): (\w+)$")
_PARAMETER = re.compile(r"\$(\w+)")
_FILES: dict[str, Traversable] = {}


@cache
def statement(name: str, options: frozenset[str] = frozenset()) -> str:
    text = _expanded(name, options)
    # Cypher 5 is what every supported server speaks, whatever its default language.
    return text if text.startswith("CYPHER") else f"CYPHER 5\n{text}"


def with_one_plan(text: str, parameters: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """The same, with the parameters in one map.

    Neo4j plans a statement again for each mix of its parameters' types, and to it a null, an empty list and
    a list of strings all differ. Numbers and vectors stay outside, since commands take no expression.
    """
    outside = {name: value for name, value in parameters.items() if isinstance(value, int | Vector)}
    inside = {name: value for name, value in parameters.items() if name not in outside}
    return _reading_from_map(text, tuple(inside)), outside | {"given": inside}


@cache
def _reading_from_map(text: str, names: tuple[str, ...]) -> str:
    return _PARAMETER.sub(lambda found: f"$given.{found[1]}" if found[1] in names else found[0], text)


def add_folder(folder: Traversable) -> None:
    _FILES.update({file.name: file for file in folder.iterdir() if file.name.endswith(".cypher")})


@cache
def statements_in(file: str) -> dict[str, str]:
    source = _FILES.get(f"{file}.cypher") or files("graphmem_cypher") / f"{file}.cypher"
    _, *parts = _NAME.split(source.read_text("utf-8"))
    return dict(zip(parts[::2], parts[1::2], strict=True))


def _expanded(name: str, options: frozenset[str]) -> str:
    file, _, key = name.partition(".")
    lines = []
    for line in statements_in(file)[key].splitlines():
        if condition := _CONDITION.search(line):
            if (condition[2] in options) != (condition[1] == "if"):
                continue
            line = line[: condition.start()]
        if include := _INCLUDE.match(line):
            lines.append(_expanded(include[1], options))
        elif line.strip() and not line.lstrip().startswith("//"):
            lines.append(line.rstrip())
    return "\n".join(lines)
