import socket
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

from graphmem import (
    Claim,
    Extraction,
    GraphMemError,
    GraphMemory,
    IncompatibleStore,
    InvalidInput,
    Mention,
    QueryError,
    SetupError,
    Unavailable,
)
from tests.support import WordBag


def test_a_callers_driver_is_used_and_the_hosts_nodes_are_left_alone(server, spacy_extractor):
    host = "MATCH (n) WHERE NOT n:GraphMem RETURN labels(n), properties(n), COUNT { (n)--() }"
    server.query("CREATE (:User {user_id: 'alice', uid: 'x'}), (:Chunk {owner: 'user:alice'})")
    before = server.query(host)
    with GraphMemory(driver=server.driver, embedder=WordBag(), extractor=spacy_extractor) as memory:
        alice = memory.user("alice")
        alice.add("I live in Seoul.")
        alice.forget(alice.recall("Seoul")[0].id)
        assert memory.users() == ["alice"]
    assert server.query(host) == before
    indexed = server.query("SHOW INDEXES YIELD labelsOrTypes AS labels WHERE labels IS NOT NULL")
    assert {label for row in indexed for label in row["labels"]} == {
        "GraphMem",
        "GraphMemChunk",
        "GraphMemQueued",
    }
    with pytest.raises(GraphMemError, match="closed"):
        memory.users()


def test_the_environment_names_a_server_and_an_argument_beats_it(server, blank_server, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", server.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", server.auth[1])
    with GraphMemory(embedder=WordBag()) as memory:
        memory.user("by-environment").facts.add("a", "b", "c")
    with GraphMemory(path=blank_server.path, embedder=WordBag()) as memory:
        assert memory.users() == []
    assert server.count("(:User {user_id: 'by-environment'})") == 1


def test_connection_errors_name_the_fix(server):
    with pytest.raises(Unavailable, match=r"password.*NEO4J_PASSWORD"):
        GraphMemory(server.uri, auth=("neo4j", "wrong"))
    with pytest.raises(Unavailable, match="NEO4J_DATABASE"):
        GraphMemory(server.uri, auth=server.auth, database="absent")
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        with pytest.raises(Unavailable, match=r"Cannot reach Neo4j at bolt://127.*running"):
            GraphMemory(f"bolt://127.0.0.1:{unanswered.getsockname()[1]}")
    with pytest.raises(InvalidInput, match="neo4j://"):
        GraphMemory("localhost")
    with pytest.raises(InvalidInput, match="only one"):
        GraphMemory(server.uri, path=server.path)


@pytest.mark.parametrize("other", [WordBag(size=64), WordBag(salt="other"), None])
def test_another_embedder_is_refused_on_opening(memory, open_memory, other):
    with pytest.raises(IncompatibleStore, match=r"WordBag.*reembed"):
        open_memory(embedder=other)


def test_a_model_that_cannot_be_loaded_leaves_the_store_free(open_memory, blank_server, tmp_path):
    with pytest.raises(SetupError, match="Could not load or download the model"):
        open_memory(blank_server, embedder=str(tmp_path))
    assert open_memory(blank_server).users() == []


def test_a_store_from_a_newer_release_is_refused(open_memory, blank_server):
    blank_server.query("CREATE (:GraphMem {uid: 'store', schema_version: 999})")
    with pytest.raises(IncompatibleStore, match="Upgrade graphmem"):
        open_memory(blank_server)


class Pairs:
    def extract(self, messages):
        pairs = [message.text.split()[:2] for message in messages]
        return [
            Extraction(
                entities=[Mention(name=a), Mention(name=b)],
                claims=[Claim(subject=a, predicate="knows", object=b)],
            )
            for a, b in pairs
        ]


def add_and_forget(path, worker):
    names = "Ada Bo" if worker % 2 else "Bo Ada"
    with GraphMemory(path=path, embedder=WordBag(), extractor=Pairs()) as memory:
        user = memory.user("shared")
        ids = [user.add(f"{names} {worker} {number}", session="s").messages[0].id for number in range(6)]
        for uid in ids[::2]:
            user.forget(uid)


def test_six_processes_migrate_add_and_forget_at_once(blank_server):
    blank_server.drop_schema()
    with ProcessPoolExecutor(6, mp_context=get_context("spawn")) as pool:
        list(pool.map(add_and_forget, [blank_server.path] * 6, range(6)))
    patterns = (
        "(:Store)",
        "(:User)",
        "(:Message)",
        "()-[:NEXT]->()",
        "(:Entity)",
        "(:Fact)",
        "()-[:SUPPORTED_BY]->()",
    )
    assert [blank_server.count(pattern) for pattern in patterns] == [1, 1, 18, 17, 2, 2, 18]


def test_cypher_reads_plain_values(memory, alice):
    [message] = alice.add("A note.", at="2025-01-01T09:00+09:00").messages
    [row] = memory.cypher(
        "MATCH p = (:User)-->(m:Message {uid: $id}) RETURN m, m.at AS at, p", {"id": message.id}
    )
    assert (row["m"]["text"], row["at"], row["p"][1]) == ("A note.", message.at, {"type": "HAS_NOTE"})


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("CREATE (:Intruder)", "only reads"),
        ("PROFILE CREATE (:Intruder)", "only reads"),
        ("CREATE USER intruder SET PASSWORD 'intruding'", "only reads"),
        ("RETRUN 1", "line 1, column 1"),
        ("UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN sum(a % b)", "timeout"),
    ],
)
def test_cypher_refuses_writes_and_explains_errors(memory, server, query, words):
    with pytest.raises(QueryError, match=words):
        memory.cypher(query, timeout=0.5 if words == "timeout" else None)
    assert server.count("(:Intruder)") == 0
