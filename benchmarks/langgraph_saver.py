"""GraphMemSaver beside langchain-neo4j's saver on one server: `put`, `get_tuple`, and bytes stored.

langchain-neo4j is no dependency of the project. Put it in a folder of its own:

    uv pip install --target /tmp/peer --no-deps langchain-neo4j neo4j-graphrag langchain-classic \\
        langchain-text-splitters sqlalchemy json-repair pypdf
    PYTHONPATH=/tmp/peer python -m benchmarks.langgraph_saver
"""

import random
from collections import defaultdict
from collections.abc import Callable
from importlib import import_module
from importlib.metadata import version
from typing import Any

from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import START, MessagesState, StateGraph
from neo4j import Driver

from benchmarks.harness import FastEmbedder, NoExtraction, milliseconds, p50, p95, parser, temporary_store
from graphmem.langgraph import GraphMemSaver

_WORDS = "harbour ferry kiln orchard ticket window ladder meadow invoice lantern river supper".split()
_TIMED = ("put", "put_writes", "get_tuple")
_WARM_UP_TURNS = 40


class State(MessagesState):
    document: str


def sentence(seed: object, words: int) -> str:
    return " ".join(random.Random(str(seed)).choices(_WORDS, k=words))


class Contestant:
    """A one-node chat graph, with the time of each call that it makes to its saver."""

    def __init__(self, saver: BaseCheckpointSaver[Any], nodes: str) -> None:
        self.nodes = nodes
        self.times: dict[str, list[float]] = defaultdict(list)
        for name in _TIMED:
            setattr(saver, name, self._timed(name, getattr(saver, name)))
        graph = StateGraph(State).add_node("answer", self._answer).add_edge(START, "answer")
        self.graph = graph.compile(checkpointer=saver)

    def turn(self, thread: str, number: int) -> None:
        config: RunnableConfig = {"configurable": {"thread_id": thread, "user_id": "alice"}}
        given: Any = {"messages": [("user", sentence(number, 15))]}
        given |= {} if number else {"document": sentence("document", 3000)}
        state = self.graph.invoke(given, config, durability="sync")
        assert len(state["messages"]) == 2 * (number + 1)

    def bytes_stored(self, driver: Driver) -> int:
        rows = driver.execute_query(f"MATCH (n) WHERE {self.nodes} RETURN properties(n)").records
        values = (value for row in rows for value in row[0].values())
        return sum(len(value if isinstance(value, bytes) else str(value).encode()) for value in values)

    def _answer(self, state: State) -> dict[str, Any]:
        return {"messages": [AIMessage(sentence(len(state["messages"]), 50))]}

    def _timed(self, name: str, method: Callable[..., Any]) -> Callable[..., Any]:
        def timed(*arguments: Any, **keywords: Any) -> Any:
            results = []
            self.times[name].append(milliseconds(lambda: results.append(method(*arguments, **keywords))))
            return results[0]

        return timed


def main() -> None:
    arguments = parser(__doc__, data=False)
    arguments.add_argument("--turns", type=int, default=200)
    turns = arguments.parse_args().turns
    try:
        peer_class = import_module("langchain_neo4j").Neo4jSaver
    except ModuleNotFoundError:
        raise SystemExit(__doc__) from None
    with temporary_store(embedder=FastEmbedder(), extractor=NoExtraction()) as memory:
        driver = memory._backend.database.connection.driver
        peer = peer_class(driver)
        peer.setup()
        contestants = {
            "graphmem": Contestant(GraphMemSaver(memory), "n:GraphMem"),
            f"langchain-neo4j {version('langchain-neo4j')}": Contestant(peer, "NOT n:GraphMem"),
        }
        for thread, count in (("warm-up", _WARM_UP_TURNS), ("measured", turns)):
            before = {name: each.bytes_stored(driver) for name, each in contestants.items()}
            for each in contestants.values():
                each.times.clear()
            for number in range(count):
                for each in contestants.values():
                    each.turn(thread, number)
        print(f"One thread of {turns} turns, with a 20 kB channel that never changes. Times are in ms.")
        for name, each in contestants.items():
            print(f"{name}: {each.bytes_stored(driver) - before[name]:,} bytes of properties")
            for method in _TIMED:
                times = each.times[method]
                first = p50(times[: max(len(times) // 10, 1)])
                print(
                    f"  {method:<11} p50 {p50(times):6.1f}  p95 {p95(times):6.1f}  first tenth {first:6.1f}"
                )


if __name__ == "__main__":
    main()
