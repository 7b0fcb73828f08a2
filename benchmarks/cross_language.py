"""Does a question in Korean find a memory in English, and the reverse?

labels/cross_language.tsv is model-written and model-labelled: memories in both languages, of which those
with no question are distractors. One user holds the English ones, and another the Korean. One store is
moved from embedder to embedder with `reembed`.
"""

import csv
import warnings
from itertools import product
from pathlib import Path

from benchmarks.harness import parser, temporary_store
from graphmem.inference.embedding import DEFAULT_MODELS

_LABELS = Path(__file__).parent / "labels" / "cross_language.tsv"
_LANGUAGES = ("en", "ko")


def main() -> None:
    arguments = parser(__doc__, data=False)
    arguments.add_argument("embedders", nargs="*", default=[DEFAULT_MODELS["en"], "multilingual"])
    embedders = arguments.parse_args().embedders
    rows = list(csv.DictReader(_LABELS.read_text("utf-8").splitlines(), delimiter="\t"))
    asked = [row for row in rows if row["question_en"]]
    print(f"{len(asked)} questions on {len(rows)} memories: the right one first, and among the first five")
    warnings.filterwarnings("ignore", "This store's encoder")
    with temporary_store(embedder=embedders[0]) as memory:
        for language in _LANGUAGES:
            memory.user(language).add(
                [
                    {"role": "user", "content": row[f"memory_{language}"], "session": str(number)}
                    for number, row in enumerate(rows)
                ]
            )
        for embedder in embedders:
            memory.reembed(embedder)
            print(embedder)
            for asked_in, held_in in product(_LANGUAGES, repeat=2):
                first = among_five = 0
                for row in asked:
                    hits = memory.user(held_in).recall(row[f"question_{asked_in}"], k=5, kinds=["message"])
                    right = [hit.text == row[f"memory_{held_in}"] for hit in hits]
                    first += any(right[:1])
                    among_five += any(right)
                shares = f"{first / len(asked):.2f}  {among_five / len(asked):.2f}"
                print(f"  {asked_in} questions, {held_in} memories: {shares}")


if __name__ == "__main__":
    main()
