"""Named statements, read from `cypher/` and from each kind's folder.

`// name: create` in messages.cypher starts the statement "messages.create". A line
`// include: messages.source` pastes in another. A line that ends in `// if: project` is kept only
when that option is given, and one that ends in `// unless: project` only when it is not.
"""

import re
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

_NAME = re.compile(r"^// name: (\w+)\n", re.MULTILINE)
_INCLUDE = re.compile(r"\s*// include: (\S+)")
_CONDITION = re.compile(r"// (if|unless): (\w+)$")
_FILES: dict[str, Traversable] = {}


@cache
def statement(name: str, options: frozenset[str] = frozenset()) -> str:
    text = _expanded(name, options)
    # Cypher 5 is what every supported server speaks, whatever its default language.
    return text if text.startswith("CYPHER") else f"CYPHER 5\n{text}"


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
