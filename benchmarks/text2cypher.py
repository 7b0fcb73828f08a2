"""How often does a top-3 example use the same labels and relationship types as the right query?

The pairs are neo4j-labs/text2cypher's for the movies graph (CC0, model-written). A fifth of the distinct
questions is held out.
"""

import json
import random
import re
from statistics import mean

from benchmarks.harness import NoExtraction, parser, temporary_store

_K = 3
_RANDOM_DRAWS = 50
_STRING = re.compile(r"'(?:[^'\\]|\\.)*'|\"(?:[^\"\\]|\\.)*\"")
_NAMES = re.compile(r"[(\[]\s*\w*\s*:\s*([\w\s|:&`]+)")


def shape(cypher: str) -> frozenset[str]:
    """The labels and relationship types in its patterns."""
    return frozenset(re.findall(r"\w+", " ".join(_NAMES.findall(_STRING.sub("''", cypher)))))


def main() -> None:
    file = parser(__doc__).parse_args().data / "text2cypher" / "movies-pairs.jsonl"
    pairs = [json.loads(line) for line in file.read_text("utf-8").splitlines()]
    draw = random.Random(0)
    questions = sorted({pair["question"] for pair in pairs})
    held_out = set(draw.sample(questions, len(questions) // 5))
    known = [pair for pair in pairs if pair["question"] not in held_out]
    asked = [pair for pair in pairs if pair["question"] in held_out]
    with temporary_store(extractor=NoExtraction()) as memory:
        for pair in known:
            memory.examples.add(pair["question"], pair["cypher"], good=True)
        offered = [[e.cypher for e in memory.examples.similar(pair["question"], k=_K)] for pair in asked]
    wanted, shapes = [shape(pair["cypher"]) for pair in asked], [shape(pair["cypher"]) for pair in known]
    similar = mean(right in map(shape, some) for right, some in zip(wanted, offered, strict=True))
    by_chance = mean(right in draw.sample(shapes, _K) for right in wanted for _ in range(_RANDOM_DRAWS))
    print(f"{len(known)} pairs stored, {len(asked)} held out")
    print(
        f"a top-{_K} example has the right labels and types: {similar:.3f}; random examples: {by_chance:.3f}"
    )


if __name__ == "__main__":
    main()
