"""KorQuAD 1.0 (Lim et al., LG CNS): is a question's paragraph among the first ten sources?"""

import json
import random
from pathlib import Path

from benchmarks.harness import parser, temporary_store
from benchmarks.recall_sets import source_ids


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--questions", type=int, default=300)
    arguments.add_argument(
        "--store", type=Path, help="keep the store here, so that a second run loads nothing"
    )
    chosen = arguments.parse_args()
    articles = json.loads((chosen.data / "korean" / "KorQuAD_v1.0_dev.json").read_bytes())["data"]
    paragraphs = {
        str(n): each for n, each in enumerate(p for article in articles for p in article["paragraphs"])
    }
    everything = [(asked["question"], id) for id, each in paragraphs.items() for asked in each["qas"]]
    sample = random.Random(0).sample(everything, chosen.questions)
    with temporary_store(chosen.store, language="ko") as memory:
        user = memory.user("korquad")
        user.add([{"id": id, "content": each["context"]} for id, each in paragraphs.items()])
        found = [(id, source_ids(user.recall(question, k=20))) for question, id in sample]
    for depth in (1, 10):
        share = sum(id in sources[:depth] for id, sources in found) / len(found)
        print(f"top {depth}: {share:.3f} ({len(found)} questions, {len(paragraphs)} paragraphs)")


if __name__ == "__main__":
    main()
