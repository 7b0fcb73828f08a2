"""Generated Cypher, on a graph that shares its database with memories."""

import pytest

from graphmem import QueryError
from tests.scripted import scripted


@pytest.fixture
def ask(open_memory, server):
    llm = scripted("")
    memory = open_memory(llm=llm)
    memory.user("bob").add("My secret is quince.", session="s")
    server.query("CREATE (:User {name: 'Ann'})-[:SENT {on: 1}]->(:Message:Urgent {text: 'Hello'})")

    def ask(cypher):
        llm.answers = [cypher]
        rows = memory.user("alice").examples.ask("Who?", server.driver).rows
        assert "GraphMem" not in llm.asked[-1] and "(:User)-[:SENT]->(:Message)" in llm.asked[-1]
        return [next(iter(row.values())) for row in rows]

    return ask


def test_it_sees_the_callers_graph_alone(ask):
    for cypher, expected in {
        "MATCH (m:Message) RETURN m.text": ["Hello"],
        "MATCH (n) RETURN count(n)": [2],
        "MATCH () RETURN count(*)": [2],
        "MATCH (m:Message:Urgent {text: 'Hello'})<-[:SENT]-(u) RETURN u.name": ["Ann"],
        "MATCH (n IS User|Fact WHERE (n.name IS NOT NULL)) RETURN toUpper(n.name)": ["ANN"],
        "MATCH (n:!User) RETURN n.text": ["Hello"],
        "MATCH (n:%) WHERE (n:User OR n:Chunk) RETURN count(DISTINCT(n))": [1],
        "MATCH (n {owner: 'user:bob'}) RETURN n.text": [],
        "MATCH (/* ) */`a b`) WITH `a b` AS n WHERE n.text IS NOT NULL RETURN n.text": ["Hello"],
        "RETURN [(a)-->(b) | b.text]": [["Hello"]],
        "RETURN COUNT { (:GraphMem) } + COUNT { ()-[:HAS_MESSAGE]->() }": [0],
        "MATCH (u:User) CALL (u) { MATCH (u)-[*1..3]-(m) RETURN m } RETURN m.text": ["Hello"],
        "MATCH ANY (a)-->+(b) RETURN b.text": ["Hello"],
    }.items():
        assert ask(cypher) == expected, cypher


def test_what_cannot_be_confined_is_refused(ask, server):
    server.query("MATCH (a:User {name: 'Ann'}), (b:User:GraphMem) CREATE (a)-[:REMEMBERED_AS]->(b)")
    assert ask("MATCH (:User)-->(n) RETURN n.text") == ["Hello"]
    for cypher in (
        "CALL db.index.fulltext.queryNodes('graphmem_terms', 'quince') YIELD node RETURN node.text",
        "MATCH p = (:User)-[*1..6]-(:User) RETURN nodes(p)",
        "MATCH (n:$('Message')) RETURN n.text",
        "MATCH (where) RETURN where.text",
    ):
        with pytest.raises(QueryError, match="only reads of the graph"):
            ask(cypher)
