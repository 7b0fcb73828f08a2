"""Recall and batched add on LoCoMo with the real models, each beside the least that it could cost."""

from itertools import islice
from pathlib import Path

from benchmarks import recall_sets
from benchmarks.harness import interleaved, milliseconds, p50, p95, parser, temporary_store
from benchmarks.recall_sets import Question
from graphmem import GraphMemory
from graphmem.language.embedding import Embedder
from graphmem.language.sentence_model import SentenceModel
from graphmem.model.owners import Owner

_INDEX_QUERY = """CYPHER 25 MATCH (c:GraphMemChunk)
SEARCH c IN (VECTOR INDEX graphmem_vectors FOR $vector WHERE c.owner_hash = $owner LIMIT 50) SCORE AS score
RETURN c.uid, score"""


def measure_recall(memory: GraphMemory, embedders: dict[str, Embedder], asked: list[Question]) -> None:
    vectors = {question: embedders["int8"].query(question.text) for question in asked}

    def query_index(question: Question) -> None:
        parameters = {"vector": vectors[question], "owner": Owner("user", question.user).uid}
        memory._database.read(lambda tx: list(tx.runner.run(_INDEX_QUERY, parameters)))

    works = {
        "recall": lambda question: memory.user(question.user).recall(question.text),
        "index": query_index,
        "int8": lambda question: embedders["int8"].query(question.text),
        "torch": lambda question: embedders["torch"].query(question.text),
    }
    interleaved({name: works[name] for name in ("recall", "index")}, asked)
    times = interleaved(works, asked)
    recall, index = p50(times["recall"]), p50(times["index"])
    print(
        f"recall p50 {recall:.1f} ms, p95 {p95(times['recall']):.1f} ms; filtered index query {index:.1f} ms"
    )
    for name in embedders:
        embedding = p50(times[name])
        print(f"  query embedding ({name}) {embedding:.1f} ms: {recall / (embedding + index):.2f} x the sum")


def measure_add(memory: GraphMemory, embedders: dict[str, Embedder], data: Path) -> None:
    turns = next(iter(recall_sets.cases(data, "locomo").values()))["messages"]
    user = memory.user("add-rate")
    user.erase()
    user.add(turns[-20:], session="warm-up")
    rate = len(turns[:-20]) / milliseconds(lambda: user.add(turns[:-20])) * 1000
    user.erase()
    print(f"batched add, with extraction: {rate:.0f} messages a second")
    texts = [f"{turn['name']}: {turn['content']}" for turn in turns[:-20]]
    for name, embedder in embedders.items():
        alone = len(texts) / milliseconds(lambda: embedder.documents(texts)) * 1000  # noqa: B023 - called at once
        print(f"  embedding alone ({name}) {alone:.0f} a second: add is {rate / alone:.2f} of that")


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument(
        "--store", type=Path, help="keep the store here, so that a second run loads nothing"
    )
    chosen = arguments.parse_args()
    with temporary_store(chosen.store) as memory:
        recall_sets.load(memory, chosen.data, ["locomo"])
        default = memory._backend.embedder()
        embedders = {"int8": default, "torch": SentenceModel(default.name)}
        embedders["torch"].probe()
        measure_recall(
            memory, embedders, list(islice(recall_sets.questions(chosen.data, ["locomo"]), 0, None, 4))
        )
        measure_add(memory, embedders, chosen.data)


if __name__ == "__main__":
    main()
