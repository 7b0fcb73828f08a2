import pytest

from graphmem import ModelError, NotFound, QueryError, SetupError
from tests.scripted import scripted

BOATS = "MATCH (b:Boat) RETURN b.name AS name ORDER BY name"


def questions(examples):
    return [example.question for example in examples]


def test_many_questions_lead_to_one_query(alice, server):
    add = alice.examples.add
    first = add("Which boats are red?", "MATCH (b:Boat {hull: 'dark red'}) RETURN b", good=True)
    add("Show the red boats", "MATCH(b : Boat{hull:'dark red'}) // all\n  RETURN b;", good=True)
    add("Red boats, please", "MATCH (b:Boat {hull: 'dark  red'}) RETURN b", good=True)
    assert add(first.question, first.cypher) == first == alice.get(first.id)
    assert (server.count("(:Question)-[:HAS_CYPHER]->()"), server.count("(:CypherQuery)")) == (3, 2)
    found = alice.examples.similar("Show red boats")
    assert questions(found) == ["Show the red boats", "Red boats, please"]
    assert f"Question: Show the red boats\nCypher: {first.cypher}" in found.text
    for example in alice.examples.list():
        alice.forget(example.id)
    assert server.holding("boat") == []


def test_only_approved_pairs_are_offered(alice):
    example = alice.examples.add("Which boats are there?", BOATS)
    assert (alice.examples.similar("boats"), alice.recall("boats")) == ([], [])
    assert alice.examples.list(waiting=True) == [example]
    approved = alice.examples.feedback(example.id, good=True)
    assert alice.examples.similar("boats") == [alice.recall("boats")[0].record] == [approved]
    assert BOATS in alice.context("boats").text
    alice.examples.feedback(example.id, good=False)
    assert (alice.examples.similar("boats"), alice.recall("boats")) == ([], [])


def test_owners_and_namespaces_are_apart_but_curated_pairs_are_for_all(memory, alice):
    mine = alice.examples.add("boats of mine", "RETURN 1", good=True)
    alice.examples.add("boats elsewhere", "RETURN 2", "harbour", good=True)
    memory.examples.add("boats for all", "RETURN 3", good=True)
    bob = memory.user("bob").examples
    assert set(questions(alice.examples.similar("boats"))) == {"boats of mine", "boats for all"}
    assert questions(alice.examples.similar("boats", namespace="harbour")) == ["boats elsewhere"]
    assert questions(bob.similar("boats")) == questions(memory.examples.similar("boats")) == ["boats for all"]
    with pytest.raises(NotFound):
        bob.feedback(mine.id, good=False)


def test_one_popular_query_does_not_crowd_out_the_others(alice):
    for number in range(55):
        alice.examples.add(f"list boats {number}", BOATS, good=True)
    alice.examples.add("count the piers", "RETURN 1", good=True)
    assert [example.cypher for example in alice.examples.similar("list boats", k=3)] == [BOATS, "RETURN 1"]


@pytest.fixture
def harbour(blank_server):
    blank_server.query("CREATE (:Boat {name: 'Tern'})-[:MOORED_AT]->(:Pier), (:Boat {name: 'Auk'})")
    return blank_server


def test_ask_joins_prompt_examples_and_llm(open_memory, harbour):
    llm = scripted(f"Here it is:\n```cypher\n{BOATS};\n```")
    memory = open_memory(llm=llm)
    examples = memory.user("alice").examples
    answer = examples.ask("Which boats are there?", harbour.driver)
    assert (answer.rows, answer.example.good) == ([{"name": "Auk"}, {"name": "Tern"}], None)
    assert "(:Boat)-[:MOORED_AT]->(:Pier)" in llm.asked[0]
    examples.feedback(answer.example.id, good=True)
    memory.prompts.set("text_to_cypher", system_prompt="You know harbours. {schema}")
    again = examples.ask("Name the boats", harbour.driver, max_rows=1)
    assert (again.rows, again.truncated) == ([{"name": "Auk"}], True)
    assert all(
        llm.asked[1].count(part) == 1 for part in ("know harbours", "MOORED_AT", BOATS, "Name the boats")
    )


def test_only_reads_of_the_graph_run(open_memory, harbour):
    refused = {
        "MATCH (b:Boat) DETACH DELETE b": "write",
        "SHOW USERS": "only reads",
        "SHOW TRANSACTIONS": "only reads",
        "LOAD CSV FROM 'file:///boats.csv' AS row RETURN row": "LoadCSV",
        "CALL dbms.components()": "only reads",
        "USE neo4j MATCH (n) RETURN n": "another database",
        "RETURN apoc.text.join(['a'], '')": "plugin",
        "I cannot help with that.": "refused the statement",
    }
    endless = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN sum(a % b)"
    fine = "MATCH (b:Boat) WHERE b.use IS NULL RETURN 'DELETE' AS word, date.truncate('year', date()) LIMIT 1"
    examples = open_memory(llm=scripted(*refused, endless, RuntimeError("down"), fine)).user("alice").examples
    for problem in refused.values():
        with pytest.raises(QueryError, match=problem):
            examples.ask("Boats?", harbour.driver)
    with pytest.raises(QueryError, match="timeout"):
        examples.ask("Boats?", harbour.driver, timeout=0.3)
    with pytest.raises(ModelError):
        examples.ask("Boats?", harbour.driver)
    assert (harbour.count("(:Boat)"), examples.list()) == (2, [])
    assert examples.ask("Boats?", harbour.driver).rows[0]["word"] == "DELETE"


def test_ask_needs_an_llm(alice, server):
    with pytest.raises(SetupError, match="needs an LLM"):
        alice.examples.ask("Boats?", server.driver)
