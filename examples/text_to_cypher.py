"""A text-to-Cypher agent that learns from feedback how a small graph of ferry routes is meant to be read.

The graph has a Neo4j server of its own: a model's queries must never run where the memories are.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from langchain_core.messages import BaseMessage
from neo4j import Driver, GraphDatabase

from examples.common import arguments, store_folder
from graphmem import GraphMemory, UserMemory
from graphmem.local.server import LocalServer

ROUTES = """
CREATE (oban:Port {name: 'Oban'}), (mull:Port {name: 'Mull'}),
       (coll:Port {name: 'Coll'}), (barra:Port {name: 'Barra'}),
       (oban)-[:FERRY {status: 1}]->(mull), (oban)-[:FERRY {status: 1}]->(coll),
       (oban)-[:FERRY {status: 9}]->(barra), (mull)-[:FERRY {status: 1}]->(oban),
       (mull)-[:FERRY {status: 9}]->(coll)
"""
QUERY = "MATCH (:Port {{name: '{port}'}})-[:FERRY{only}]->(to) RETURN to.name AS port ORDER BY port"
# Nothing in the schema says that status 9 is a withdrawn route.
RUNNING = " {status: 1}"


def script(prompt: list[BaseMessage]) -> str:
    text = "\n".join(message.text for message in prompt)
    port = max(("Oban", "Mull"), key=text.rfind)
    return QUERY.format(port=port, only=RUNNING if RUNNING in text else "")


@contextmanager
def empty_graph() -> Iterator[Driver]:
    with store_folder() as folder:
        endpoint = LocalServer(folder).attach()
        auth = (endpoint.username, endpoint.password)
        with GraphDatabase.driver(endpoint.uri, auth=auth, telemetry_disabled=True) as driver:
            yield driver


def ask(user: UserMemory, graph: Driver, port: str, right: list[str]) -> None:
    """Asks, and then gives the feedback of someone who knows the timetable."""
    question = f"Where can I sail to from {port}?"
    answer = user.examples.ask(question, graph, namespace="ferries")
    ports = sorted(str(value) for row in answer.rows for value in row.values())
    print(f"{question}\n  examples shown: {len(answer.shown)}\n  {answer.cypher}\n  {ports}")
    user.examples.feedback(answer.example.id, good=ports == right)
    if ports != right:
        user.examples.add(question, QUERY.format(port=port, only=RUNNING), namespace="ferries", good=True)
    print("  Right.\n" if ports == right else "  Wrong. A corrected query is stored.\n")


def main() -> None:
    model, path = arguments(__doc__, script)
    with store_folder(path) as folder, GraphMemory(path=folder, llm=model) as memory, empty_graph() as graph:
        graph.execute_query(ROUTES)
        ask(memory.user("analyst"), graph, "Oban", right=["Coll", "Mull"])
        ask(memory.user("analyst"), graph, "Mull", right=["Oban"])


if __name__ == "__main__":
    main()
