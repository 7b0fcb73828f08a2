import pytest

from graphmem import InvalidInput

SOUND = "MATCH (m:Movie {title: $title}) RETURN m"


@pytest.mark.parametrize(
    ("cypher", "problem"),
    [
        ("MATCH (m:Movie RETURN m", "It does not parse"),
        ("MATCH (m:Movie) SET m.seen = true RETURN m", "It writes"),
        ("EXPLAIN MATCH (m) DETACH DELETE m", "It writes"),
        ("CALL apoc.create.node(['Movie'], {})", "It may write"),
    ],
)
def test_an_unsound_example_is_never_offered(alice, server, cypher, problem):
    example = alice.examples.add("Which movies?", cypher, good=True)
    assert example.problem.startswith(problem) and alice.examples.feedback(example, True).problem
    assert alice.examples.similar("Which movies?") == alice.recall("Which movies?") == []
    assert server.count("(:Movie)") == 0


def test_a_plugins_read_is_offered_and_an_unchecked_write_is_not(alice, server):
    sound = alice.examples.add("Which titles?", "MATCH (m) RETURN apoc.text.clean(m.title)", good=True)
    alice.examples.add("Which movies?", SOUND, good=True)
    server.query(
        "MATCH (q:Question {text: 'Which movies?'})-->(c) SET c.text = 'CREATE (n)' REMOVE q.problem"
    )
    assert alice.examples.similar("Which movies?") == [sound]


def test_a_corrected_query_replaces_the_old_one(alice):
    old = alice.examples.add("Which movie?", "MATCH (m) RETURN m", good=True)
    with pytest.raises(InvalidInput, match="It writes"):
        alice.examples.feedback(old, False, corrected="CREATE (m)")
    new = alice.examples.feedback(old, False, corrected=SOUND)
    assert [each.cypher for each in alice.examples.similar("Which movie?")] == [SOUND]
    assert (alice.get(old).good, alice.get(old).corrected_by) == (False, new.id)
