"""The entities that a question names, and its other words."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import regex

from graphmem.db.database import Tx
from graphmem.db.values import fields
from graphmem.extraction.records import USER
from graphmem.knowledge import entities
from graphmem.knowledge.records import Entity
from graphmem.recall.scope import Scope
from graphmem.text.names import name_key
from graphmem.text.terms import STOP_WORDS

_WORD = regex.compile(r"['’]s\b|\w+(?:[-.&]\w+|['’](?!s\b)\w+)*")
_PARTICLE = regex.compile(r"(?<=\w)(?:에서|에게|이랑|으로|[은는이가을를의에와과로도])$")
_MYSELF = frozenset("i me my we our 내 내가 나 나는 제 제가 저 우리".split())
_LONGEST_NAME = 9
_MOST = 4


class Anchor(NamedTuple):
    owner: str
    entity: Entity
    first: int
    last: int
    """The places of its words."""

    @property
    def is_the_user(self) -> bool:
        return self.entity.name == USER


def words_of(query: str) -> list[str]:
    return _WORD.findall(query)


def anchors_in(tx: Tx, scope: Scope, query: str, found_records: Collection[str]) -> list[Anchor]:
    """The longest names win. A record that search has found may also go by the start of its name."""
    spans = list(_spans(query))
    ids = {
        entities.id_of(owner, name): (key, first, last)
        for key, owner in scope.owners.items()
        for name, first, last in spans
        if name != USER or owner == scope.owner
    }
    rows = tx.run("chains.anchors", uids=[*ids, *found_records], owners=list(scope.owners))
    exact, partial = [], []
    for row in rows:
        entity = Entity(**fields(row["entity"]))
        if row["uid"] in ids:
            exact.append(Anchor(row["owner"], entity, *ids[row["uid"]][1:]))
        else:
            starts = {name_key(" ".join(entity.name.split()[:n])) for n in (1, 2)}
            named = [span[1:] for span in spans if name_key(span[0]) in starts and not span[0].islower()]
            partial += [Anchor(row["owner"], entity, *span) for span in named]
    chosen: list[Anchor] = []
    for each in sorted([*exact, *partial], key=lambda each: each.first - each.last):
        same = [other for other in chosen if other.first <= each.last and each.first <= other.last]
        is_a_namesake = all(other[2:] == each[2:] and (other in exact) == (each in exact) for other in same)
        if is_a_namesake and each.entity.id not in {other.entity.id for other in chosen}:
            chosen.append(each)
    return chosen[:_MOST]


def _spans(query: str) -> Iterator[tuple[str, int, int]]:
    words = list(_WORD.finditer(query))
    plain = [word[0] in STOP_WORDS or word[0][0] in "'’" for word in words]
    for first, start in enumerate(words):
        if start[0].lower() in _MYSELF:
            yield USER, first, first
        for last in range(first, min(first + _LONGEST_NAME, len(words))) if not plain[first] else ():
            name = query[start.start() : words[last].end()]
            if name.lower() not in (*STOP_WORDS, USER) and not (plain[last] and last - first < 2):
                yield from ((each, first, last) for each in {name, _PARTICLE.sub("", name)})
