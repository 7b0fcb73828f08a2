"""Evidence recall at 10: the share of a question's evidence among the first ten source messages."""

from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks import recall_sets
from benchmarks.harness import parser, temporary_store
from benchmarks.recall_sets import Question, share_found, source_ids
from graphmem import UserMemory

Finder = Callable[[UserMemory, str], list[str | None]]


def first_ten(k: int = 20, **options: Any) -> Finder:
    return lambda user, text: source_ids(user.recall(text, k=k, **options))[:10]


def by_similarity(user: UserMemory, text: str) -> list[str | None]:
    """In the vector index's own order, with no other signal."""
    hits = user.recall(text, k=100, kinds=["message"], channels=["vector"], hops=0)
    return source_ids(sorted(hits, key=lambda hit: -hit.explanation.get("vector", 0.0)))[:10]


MODES: dict[str, Finder] = {
    "similarity": by_similarity,
    "vector": first_ten(channels=["vector"], hops=0),
    "keywords": first_ten(hops=0),
    "default": first_ten(),
    "k=10": first_ten(k=10),
    "rerank": first_ten(rerank=True),
    "context": lambda user, text: source_ids(user.context(text, budget=2000).hits),
}


def report(mode: str, name: str, scores: dict[Question, float]) -> None:
    tuned, held_out = ([s for q, s in scores.items() if q.held_out == side] for side in (False, True))
    print(
        f"{mode:10} {name:12} all {mean(scores.values()):.3f} (n={len(scores)})"
        f"   the rest {mean(tuned):.3f}   held out {mean(held_out):.3f} (n={len(held_out)})",
        flush=True,
    )


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--sets", nargs="+", default=recall_sets.SETS)
    arguments.add_argument("--modes", nargs="+", choices=MODES, default=["default"])
    arguments.add_argument(
        "--store", type=Path, help="keep the store here, so that a second run loads nothing"
    )
    arguments.add_argument(
        "--embedder", help="another model's name or folder; a folder runs on torch, in fp32"
    )
    chosen = arguments.parse_args()
    with temporary_store(chosen.store, embedder=chosen.embedder) as memory:
        recall_sets.load(memory, chosen.data, chosen.sets)
        for mode in chosen.modes:
            for name in chosen.sets:
                asked = recall_sets.questions(chosen.data, [name])
                report(
                    mode, name, {q: share_found(q, MODES[mode](memory.user(q.user), q.text)) for q in asked}
                )


if __name__ == "__main__":
    main()
