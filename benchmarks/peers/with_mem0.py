"""mem0 on pgvector, storing raw turns (`infer=False`) and without its optional spaCy."""

from mem0 import Memory

from benchmarks.peers.contestant import DIMENSIONS, MODEL, PASSAGE, QUERY, Turn, spoken

_USER = "measured"


class Adapter:
    def __init__(self, **server: object) -> None:
        self._memory = Memory.from_config(
            {
                "embedder": {"provider": "huggingface", "config": {"model": MODEL}},
                "vector_store": {
                    "provider": "pgvector",
                    "config": {**server, "embedding_model_dims": DIMENSIONS},
                },
            }
        )
        embedder = self._memory.embedding_model
        embed = embedder.embed
        embedder.embed = lambda text, action: embed((QUERY if action == "search" else PASSAGE) + text, action)

    def clear(self) -> None:
        self._memory.reset()

    def load(self, turns: list[Turn]) -> None:
        for turn in turns:
            message = {"role": turn["role"], "content": spoken(turn)}
            self._memory.add([message], user_id=_USER, metadata={"turn": turn["id"]}, infer=False)

    def search(self, text: str, k: int) -> list[str]:
        found = self._memory.search(text, top_k=k, filters={"user_id": _USER})
        return [each["metadata"]["turn"] for each in found["results"]]
