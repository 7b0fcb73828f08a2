"""Reading the examples in `data/`."""

from itertools import chain
from pathlib import Path
from typing import NamedTuple

DATA = Path(__file__).with_name("data")
LANGUAGES = ("en", "ko")


class Labelled(NamedTuple):
    text: str
    labels: frozenset[str]
    language: str


class Dependency(NamedTuple):
    """A statement, and requests that depend on it."""

    kind: str
    statement: str
    requests: list[str]


def labelled(name: str) -> list[Labelled]:
    found, labels = [], frozenset[str]()
    for language in LANGUAGES:
        for line in chain(*map(lines, sorted(DATA.glob(f"{name}.{language}*.txt")))):
            if line.startswith("# "):
                labels = frozenset(line.split()[1:])
            else:
                found.append(Labelled(line, labels, language))
    return found


def dependencies(language: str) -> list[Dependency]:
    rows = (line.split("\t") for line in lines(DATA / f"requests.{language}.tsv"))
    return [Dependency(kind, statement, requests) for kind, statement, *requests in rows]


def lines(path: Path) -> list[str]:
    return [line.strip() for line in path.read_text("utf-8").splitlines() if line.strip()]
