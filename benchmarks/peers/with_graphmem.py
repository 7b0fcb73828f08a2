"""graphmem as it ships, with extraction on."""

from benchmarks.peers.contestant import Turn
from benchmarks.recall_sets import source_ids
from graphmem import GraphMemory


class Adapter:
    def __init__(self, uri: str, user: str, password: str) -> None:
        self._user = GraphMemory(uri, auth=(user, password)).user("measured")

    def clear(self) -> None:
        self._user.erase()

    def load(self, turns: list[Turn]) -> None:
        self._user.add(turns)

    def search(self, text: str, k: int) -> list[str]:
        return [each for each in source_ids(self._user.recall(text, k=k)) if each]
