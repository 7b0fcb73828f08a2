"""Graphiti's hybrid search (BM25 and cosine, rank fusion) over raw turns.

Without its LLM Graphiti makes no entities, and it searches episodes by keyword alone. So each turn is
saved as an entity node, which gives it both channels.
"""

import asyncio
from datetime import datetime
from typing import Any

from graphiti_core import Graphiti
from graphiti_core.embedder.client import EmbedderClient
from graphiti_core.nodes import EntityNode
from graphiti_core.search.search_config_recipes import NODE_HYBRID_SEARCH_RRF
from graphiti_core.utils.bulk_utils import add_nodes_and_edges_bulk
from sentence_transformers import SentenceTransformer

from benchmarks.peers.contestant import MODEL, PASSAGE, QUERY, Turn, spoken

_GROUP = "measured"
_BATCH = 100
_LONGEST_NAME = 2000
"""Names are in a range index, which refuses 8 kB. The rest of a turn goes into the summary."""


class Embedder(EmbedderClient):  # type: ignore[misc]
    def __init__(self) -> None:
        self.model = SentenceTransformer(MODEL, device="cpu")

    async def create(self, input_data: list[str]) -> Any:
        return self.model.encode(QUERY + input_data[0]).tolist()


class Adapter:
    def __init__(self, uri: str, user: str, password: str) -> None:
        self._run = asyncio.Runner().run
        self._embedder = Embedder()
        self._graphiti = Graphiti(uri, user, password, embedder=self._embedder)
        self._run(self._graphiti.build_indices_and_constraints())

    def clear(self) -> None:
        self._run(EntityNode.delete_by_group_id(self._graphiti.driver, _GROUP))

    def load(self, turns: list[Turn]) -> None:
        for start in range(0, len(turns), _BATCH):
            some = turns[start : start + _BATCH]
            vectors = self._embedder.model.encode([PASSAGE + spoken(turn) for turn in some]).tolist()
            nodes = [
                EntityNode(
                    name=spoken(turn)[:_LONGEST_NAME],
                    summary=spoken(turn)[_LONGEST_NAME:],
                    group_id=_GROUP,
                    created_at=datetime.fromisoformat(turn["at"]),
                    name_embedding=vector,
                    attributes={"turn": turn["id"]},
                )
                for turn, vector in zip(some, vectors, strict=True)
            ]
            self._run(add_nodes_and_edges_bulk(self._graphiti.driver, [], [], nodes, [], self._embedder))

    def search(self, text: str, k: int) -> list[str]:
        config = NODE_HYBRID_SEARCH_RRF.model_copy(update={"limit": k})
        found = self._run(self._graphiti.search_(text, config, group_ids=[_GROUP]))
        return [node.attributes["turn"] for node in found.nodes]
