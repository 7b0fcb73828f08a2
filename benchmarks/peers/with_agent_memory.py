"""neo4j-agent-memory's short-term memory: batched messages, no extraction, and its vector search."""

import asyncio
from itertools import groupby
from typing import Any

from neo4j_agent_memory import MemoryClient, MemorySettings
from neo4j_agent_memory.embeddings.sentence_transformers import SentenceTransformerEmbedder

from benchmarks.peers.contestant import DIMENSIONS, MODEL, PASSAGE, QUERY, Turn, spoken


class Prefixed(SentenceTransformerEmbedder):  # type: ignore[misc]
    async def embed(self, text: str) -> Any:
        return await super().embed(QUERY + text)

    async def embed_batch(self, texts: list[str]) -> Any:
        return await super().embed_batch([PASSAGE + text for text in texts])


class Adapter:
    def __init__(self, uri: str, user: str, password: str) -> None:
        settings = MemorySettings(
            neo4j={"uri": uri, "username": user, "password": password},
            embedding={"provider": "sentence_transformers", "model": MODEL, "dimensions": DIMENSIONS},
            extraction={"extractor_type": "none"},
        )
        self._run = asyncio.Runner().run
        self._client = MemoryClient(settings, embedder=Prefixed(MODEL))
        self._run(self._client.connect())
        self._sessions: list[str] = []

    def clear(self) -> None:
        while self._sessions:
            self._run(self._client.short_term.clear_session(self._sessions.pop()))

    def load(self, turns: list[Turn]) -> None:
        for session, some in groupby(turns, lambda turn: turn["session"]):
            messages = [
                {"role": t["role"], "content": spoken(t), "timestamp": t["at"], "metadata": {"id": t["id"]}}
                for t in some
            ]
            self._sessions.append(session)
            self._run(self._client.short_term.add_messages_batch(session, messages))

    def search(self, text: str, k: int) -> list[str]:
        found = self._run(self._client.short_term.search_messages(text, limit=k, threshold=0))
        return [message.metadata["id"] for message in found]
