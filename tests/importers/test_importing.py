import pytest

from graphmem import InvalidInput
from graphmem.importers import import_history
from tests.importers.exports import TALK, chatgpt, json_lines, mem0, openai, saved
from tests.support import NoExtraction, objects, texts, utc

OTHER_LIBRARY = """
CREATE (u:User {identifier: 'ann'})-[:HAS_CONVERSATION]->
  (c:Conversation {id: 'c1', session_id: 'monday', user_identifier: 'ann'}),
  (c)-[:HAS_MESSAGE]->(:Message {id: 'message-0000-0002', role: 'assistant', content: 'A fine town.',
    timestamp: datetime('2024-03-01T09:01Z')}),
  (c)-[:HAS_MESSAGE]->(:Message {id: 'message-0000-0001', role: 'user', content: 'I live in Ghent.',
    timestamp: datetime('2024-03-01T09:00Z'), metadata: '{"app": "web"}'}),
  (u)-[:HAS_PREFERENCE]->(:Preference {id: 'p1', category: 'drink', preference: 'green tea',
    created_at: datetime('2024-03-02T00:00Z'), valid_until: datetime('2024-06-01T00:00Z')}),
  (:Fact {id: 'f1', subject: 'Fennick', predicate: 'based_in', object: 'Porto',
    valid_from: '2020-01-01T00:00:00', created_at: datetime('2024-03-02T00:00Z')}),
  (:Entity {id: 'e1', name: 'Odile'})-[:RELATED_TO {id: 'r1', type: 'WORKS_AT', relation_type: 'WORKS_AT',
    source_message_ids: ['message-0000-0001'], created_at: datetime()}]->
  (:Entity {id: 'e2', name: 'Fennick', description: 'makes kilns'}),
  (u)-[:HAS_TRACE]->(:ReasoningTrace {id: 't1', session_id: 'monday', task: 'Find the tide', outcome: 'Found',
    success: true, started_at: datetime('2024-03-03T00:00Z')})-[:HAS_STEP]->
  (:ReasoningStep {id: 's1', step_number: 1, thought: 'Ask the port'})-[:USES_TOOL]->
  (:ToolCall {id: 'k1', tool_name: 'tide', arguments: '{"port": "Porto"}', result: '{"metres": 3}',
    status: 'success', timestamp: datetime('2024-03-03T00:01Z')})
"""


def test_the_kept_branch_arrives_with_its_times_and_only_once(alice, server, tmp_path):
    path = saved(tmp_path, chatgpt())
    assert import_history(alice, path).added == 3
    assert [(each.role, each.text) for each in alice.session("talk-1").messages()] == TALK
    homes = [(fact.object, fact.valid_from) for fact in alice.facts.history(predicate="lives_in")]
    assert homes == [("Ghent", utc("2024-03-01T09:00")), ("Porto", utc("2024-03-31T09:00"))]

    nodes = server.count("(n)")
    again = import_history(alice, path)
    assert (again.added, again.unchanged, server.count("(n)")) == (0, 3, nodes)

    alice.forget(alice.session("talk-1").messages()[-1].id)
    assert import_history(alice, path).skipped["forgotten or expired since an earlier import"] == 1
    assert not server.holding("Porto")


def test_an_import_that_was_cut_off_resumes(open_memory, server, tmp_path):
    alice = open_memory(extractor=NoExtraction()).user("alice")
    path = saved(tmp_path, json_lines(*(openai([("user", f"Note {n}")] * 10) for n in range(27))))

    def interrupt(done, total):
        if 0 < done < total == 270:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_history(alice, path, progress=interrupt)
    stored = server.count("(:Message)")
    report = import_history(alice, path)
    assert (report.unchanged, report.added) == (stored, 270 - stored)
    assert (server.count("(:Message)"), server.count("()-[:NEXT]->()")) == (270, 243)


def test_a_sources_users_stay_apart(memory, alice, tmp_path):
    path = saved(tmp_path, mem0("ann", "bo"))
    with pytest.raises(InvalidInput, match="2 users"):
        import_history(alice, path)
    assert memory.users() == []
    assert import_history(memory, path).users == ("ann", "bo")
    [hit] = memory.user("bo").recall("canoe", kinds="message")
    assert (hit.text, hit.metadata["topic"]) == ("Keeps a canoe named bo", "boats")
    assert hit.at.isoformat() == "2024-03-01T01:00:00-08:00"
    assert import_history(alice, path, from_user="ann").skipped == {"another user's record": 1}


def test_mem0_relations_become_facts(alice, tmp_path):
    relation = {"source": "ann", "relationship": "lives_in", "target": "new_york"}
    path = saved(tmp_path, mem0("ann") | {"relations": [relation]})
    assert [import_history(alice, path).added for _ in range(2)] == [2, 0]
    assert objects(alice.facts.list("user", "lives_in")) == ["new york"]

    alice.facts.retract(alice.facts.list("user", "lives_in")[0])
    assert import_history(alice, path).skipped == {"retracted since an earlier import": 1}
    assert alice.facts.history("user", "lives_in") == []


def test_a_neo4j_agent_memory_database(memory, server):
    server.query(OTHER_LIBRARY)
    theirs = server.count("(:!GraphMem)")
    report = import_history(memory, server.uri, source_auth=server.auth)
    assert (report.users, report.messages, report.facts, report.broken) == (("ann",), 4, 3, ())
    ann = memory.user("ann")
    assert texts(ann.session("monday").messages()) == ["I live in Ghent.", "A fine town."]
    assert ann.facts.list("Fennick", "based_in")[0].valid_from == utc("2020-01-01")
    assert objects(ann.facts.list("Odile", "works_at", as_of="2024-04-01")) == ["Fennick"]
    assert [fact.valid_to for fact in ann.facts.history(predicate="prefers")] == [utc("2024-06-01")]
    assert ann.tool_calls.lookup("tide", {"port": "Porto"}).result == {"metres": 3}

    nodes = server.count("(n)")
    assert import_history(memory, server.driver).added == 0
    assert (server.count("(n)"), server.count("(:!GraphMem)")) == (nodes, theirs)


def test_the_command(cli, server, tmp_path):
    path = saved(tmp_path, json_lines(openai(), "{oops"))
    assert "Nothing was written" in cli("import", path, "--dry-run").out
    assert server.count("(:Message)") == 0
    assert "history line 2: It is not valid JSON" in cli("import", path, "--user", "ann").out
    assert cli("import", path, "--user", "ann", "--json").json()["unchanged"] == 3
    missing = cli("import", tmp_path / "nothing.json")
    assert (missing.code, missing.err.count("\n")) == (1, 1)
