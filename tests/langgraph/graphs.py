"""Small graphs. `python -m tests.langgraph.graphs STORE ANSWER` resumes the thread "t" in another process."""

import operator
import sys
from typing import Annotated, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt

from graphmem import GraphMemory
from graphmem.langgraph import Context, GraphMemSaver
from tests.support import NoExtraction, WordBag


class Log(TypedDict, total=False):
    log: Annotated[list, operator.add]
    document: str


def thread(name="t", **settings):
    return {"configurable": {"thread_id": name, **settings}}


def sequence(saver, state=Log, **nodes):
    graph = StateGraph(state, context_schema=Context).add_sequence(list(nodes.items()))
    return graph.add_edge(START, next(iter(nodes))).compile(checkpointer=saver)


def writes(entry):
    return lambda state: {"log": [entry]}


def approval(saver):
    return sequence(
        saver, draft=writes("draft"), ask=lambda state: {"log": [interrupt("send?")]}, send=writes("sent")
    )


if __name__ == "__main__":
    with GraphMemory(path=sys.argv[1], embedder=WordBag(), extractor=NoExtraction()) as memory:
        print(*approval(GraphMemSaver(memory)).invoke(Command(resume=sys.argv[2]), thread())["log"])
