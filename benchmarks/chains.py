"""Questions of two and three hops over Neo4j's movies graph, loaded as records.

A question counts if every fact of every chain that answers it is in a context of 500 tokens.
"""

import ast
import random
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import mean

from benchmarks.harness import p50, parser, temporary_store
from graphmem import EntityType, Fact, RelationType, UserMemory

TEMPLATES = Path(__file__).parent / "labels" / "chains.tsv"
_BUDGET = 500
_EACH_TEMPLATE = 3
_MOST_ANSWERS = 12
"""More could not fit."""
_NODE = re.compile(r"\((\w+):(Movie|Person) (\{.*\})\)")
_PROPERTY = re.compile(r"""(\w+): ?('(?:\\.|[^'])*'|"[^"]*"|\d+)""")
_LINK = re.compile(r"\((\w+)\)-\[:(\w+).*?\]->\((\w+)\)")


class Person(EntityType, key="name"):
    name: str
    born: int | None = None


class Movie(EntityType, key="title"):
    title: str
    released: int | None = None
    tagline: str | None = None


class Follows(RelationType, source=Person, target=Person):
    pass


CREDITS = [
    type(name, (RelationType,), {"__module__": __name__}, source=Person, target=Movie)
    for name in ("ActedIn", "Directed", "Produced", "Wrote", "Reviewed")
]


def load(user: UserMemory, script: str) -> None:
    rows, keys = defaultdict(list), {}
    for variable, label, properties in _NODE.findall(script):
        row = {name: ast.literal_eval(value) for name, value in _PROPERTY.findall(properties)}
        rows[label].append(row)
        keys[variable] = row.get("title") or row["name"]
    for start, relation, end in _LINK.findall(script):
        rows[relation.lower()].append({"subject": keys[start], "object": keys[end]})
    for kind, some in rows.items():
        user.records.upsert(kind, some)


def chains(
    facts: list[Fact], start: str, path: list[str], taken: tuple[Fact, ...] = ()
) -> Iterator[tuple[Fact, ...]]:
    if not path:
        yield taken
        return
    for fact in facts:
        here, there = (fact.object, fact.subject) if path[0][0] == "<" else (fact.subject, fact.object)
        is_back = len(path) > 1 and any(there in (each.subject, each.object) for each in taken)
        if here == start and fact.predicate == path[0].lstrip("<") and fact not in taken and not is_back:
            yield from chains(facts, there, path[1:], (*taken, fact))


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--store", type=Path, help="keep the store here, for a second run")
    arguments.add_argument("--show", action="store_true", help="list the misses of the tuning part")
    chosen, chance = arguments.parse_args(), random.Random(0)
    right: dict[tuple[str, int], list[bool]] = defaultdict(list)
    whole, times = defaultdict(list), []
    with temporary_store(chosen.store) as memory:
        memory.types.declare(Person, Movie, Follows, *CREDITS)
        load(
            user := memory.user("movies"), (chosen.data / "text2cypher" / "movies.cypher").read_text("utf-8")
        )
        memory.flush()
        facts = list(user.facts.list())
        names = [each.name for each in user.entities.list()]
        for line in TEMPLATES.read_text("utf-8").splitlines()[1:]:
            part, path, template = line.split("\t")
            answers = (
                (name, list(chains(facts, name, path.split()))) for name in chance.sample(names, len(names))
            )
            for name, found in islice(
                (each for each in answers if 0 < len(each[1]) <= _MOST_ANSWERS), _EACH_TEMPLATE
            ):
                start = time.perf_counter()
                context = user.context(template.format(name), budget=_BUDGET)
                times.append(1000 * (time.perf_counter() - start))
                group = part, len(path.split())
                whole[group].append(all(fact.text in context.text for chain in found for fact in chain))
                needed = {fact.id for chain in found for fact in chain}
                right[group] += [
                    {fact.id for fact in hit.chain} <= needed for hit in context.hits if hit.chain
                ]
                if chosen.show and part == "tuning" and not whole[group][-1]:
                    print(template.format(name), path, *context.text.splitlines()[3:5], sep="\n    ")
    for (part, hops), some in sorted(whole.items()):
        print(
            f"{part}, {hops} hops: whole for {mean(some):.3f} of {len(some)}; "
            f"{mean(right[part, hops]):.3f} of the chains shown are right"
        )
    print(f"context p50 {p50(times):.0f} ms")


if __name__ == "__main__":
    main()
