import io
import re
from datetime import timedelta
from itertools import product
from pathlib import Path

import pytest
from neomodel import RelationshipTo, StringProperty, StructuredNode, StructuredRel, db

from graphmem import InvalidInput, ogm
from tests.kinds.typed.crm import COMPANIES, TYPES, Company
from tests.scripted import scripted
from tests.support import utc

SCHEMA = (Path(__file__).parents[2] / "schema" / "README.md").read_text()
CLASSES = {cls.__name__: cls for cls in ogm.GraphMemNode.__subclasses__()}
COMMON = {"uid", "owner", "kind"}


class Considered(StructuredRel):
    note = StringProperty()


class User(StructuredNode):
    """A host's class, with a name, a label and a relationship type that graphmem uses too."""

    email = StringProperty()
    memory = RelationshipTo(ogm.User, "REMEMBERED_AS")
    candidates = RelationshipTo("User", "CONSIDERED", model=Considered)


@pytest.fixture(autouse=True)
def _connected(memory):
    ogm.connect(memory)


def documented_links():
    links = set()
    for line in re.search(r"graph LR\n(.*?)```", SCHEMA, re.DOTALL)[1].splitlines():
        parts = [re.findall(r"\w+", part) for part in re.split("-->?", line)]
        for place in range(0, len(parts) - 1, 2):
            links |= set(product(*parts[place : place + 3]))
    chained = re.findall(r"`(\w+)`", re.search(r"(.*) each point to their older version", SCHEMA)[1])
    return links | {(label, "PREVIOUS", label) for label in chained}


def documented_properties():
    table = SCHEMA.partition("## Properties")[2].partition("## Private")[0]
    rows = (re.findall(r"`(\w+)`", line) for line in table.splitlines() if line.startswith("| `"))
    return {label: COMMON | set(names) for label, *names in rows}


def test_the_classes_are_the_documented_graph():
    assert {
        name: set(dict(cls.__all_properties__)) for name, cls in CLASSES.items()
    } == documented_properties()
    assert set(ogm.__all__) == {*CLASSES, "GraphMemNode", "connect"}
    declared = {1: set(), -1: set()}
    for name, cls in CLASSES.items():
        for _, link in cls.__all_relationships__:
            link.lookup_node_class()
            kind, other, way = (link.definition[key] for key in ("relation_type", "node_class", "direction"))
            declared[way].add((name, kind, other.__name__)[::way])
    assert declared[1] == documented_links() >= declared[-1]


def fill(memory, alice, open_memory):
    design = alice.tasks.add("Design it", project="shed")
    alice.tasks.complete(alice.tasks.add("Draw it", parent=design))
    alice.tasks.add("Build it", depends_on=[design])
    turns = [{"content": "I live in Seoul.", "id": "1"}, {"content": "Hello", "name": "Mia", "id": "2"}]
    said = alice.add(turns, session="s", project="shed", at="2025-01-10", metadata={"a": 1}, task=design.id)
    alice.add("I moved to Busan.", at="2025-06-02")
    alice.mark_used(said.messages[0].id)
    alice.facts.add("shed", "is", "red", project="shed", valid_from="2025-01-01", valid_to="2025-02-01")
    alice.facts.retract(alice.facts.add("shed", "has", "moss").id)
    alice.session("s").summary()
    alice.add("I want a shed.", session="s")
    alice.session("s").summary()
    parts = {"reasoning": "Cheap", "chosen_because": "Near", "constraints": "Dry", "session": "s"}
    first = alice.decisions.record("Use pine", alternatives={"Oak": "dear"}, task=design, **parts)
    alice.decisions.add_outcome(alice.decisions.record("Use larch", supersedes=first), "Good", success=True)
    for error in (None, "Timeout"):
        alice.tool_calls.record("saw", {"cm": 2}, "ok", error=error, call_id="c", project="shed", session="s")
    for text in ("a", "b"):
        alice.blocks.set("persona", text, description="Tone")
        memory.prompts.set("guide", system_prompt=text, user_prompt=text)
    memory.prompts.feedback("guide", "No", "Rude", question="Well?", good=False, user="alice")
    alice.friends.add("bob", since="2020-01-01")
    alice.friends.end("bob")
    alice.add(["Always reply in French.", "From now on, reply in German."], project="shop")
    alice.statements.retract(alice.statements.add("I keep bees."))
    alice.events.add("a regatta", description="Wet")
    alice.examples.add("How many?", "RETURN 1", namespace="n", good=True)
    alice.examples.add("Which?", "MATCH (n", good=True)
    staff = alice.in_space("staff")
    staff.add_document(content="# Leave\nAsk in Paris.", name="rules.md", project="people")
    staff.decisions.revoke(staff.decisions.record("Meet on Mondays"), "Too early")
    for host in ("Fly.io", "Render"):
        staff.decisions.record(f"Host the shop on {host}")
    memory.types.declare(*TYPES)
    staff.records.upsert(Company, COMPANIES, project="sales")
    staff.facts.add("Globex", "employees", 40, metadata={"from": "a call"})
    alice.add(["I have a dentist appointment on Friday.", "I have a cold today."], at="2025-03-03")
    alice.add([{"content": "I play the oboe.", "name": "Mia"}, "My dog is called Rex.", "Forget my dog."])
    ruled = {"message": 1, "subject": "user", "predicate": "keeps", "object": "newts"}
    open_memory(extractor="llm", llm=scripted({"claims": [ruled]})).user("alice").add("Newts live with me.")
    memory.stats()


def test_the_documented_graph_is_the_one_that_is_written(memory, alice, server, open_memory):
    fill(memory, alice, open_memory)
    for name, cls in CLASSES.items():
        found = cls.nodes.all()
        assert found and {type(node) for node in found} == {cls}, name
        filled = {key for node in found for key, value in node.__properties__.items() if value is not None}
        assert documented_properties()[name] - filled == set(), name
    rows = server.query("MATCH (a)-[r]->(b) RETURN DISTINCT labels(a) AS a, type(r) AS type, labels(b) AS b")
    written = {(a, row["type"], b) for row in rows for a, b in product(row["a"], row["b"])}
    public = {link for link in written if {link[0], link[2]} <= CLASSES.keys() and link[1] != "NAMES"}
    assert public <= documented_links()
    assert {kind for _, kind, _ in documented_links()} - {kind for _, kind, _ in public} == {"LEARNED_FROM"}

    assert ogm.Entity.nodes.get(key="globex.example").fields()["employees"] == [40]
    assert ogm.DeclaredType.nodes.get(name="works_at").single
    home = ogm.Fact.nodes.get(owner="user:alice", predicate="lives_in", valid_to__isnull=True)
    before = home.previous.single()
    assert (home.object_entity.single().name, before.valid_to) == ("Busan", utc("2025-06-02"))
    assert before.supported_by.single().stated_in.single().metadata == {"a": 1}
    assert (
        ogm.Fact.nodes.get(predicate="lives_in", valid_from__gt=before.valid_to - timedelta(days=1)) == home
    )
    assert ogm.Fact.nodes.filter(object_entity__name="Seoul").first()[0] == before


def test_a_host_links_its_own_models_and_keeps_them_apart(alice, server):
    alice.decisions.record("Use pine", alternatives=["Oak"])
    host = User(email="a@example.org").save()
    host.candidates.connect(User(email="b@example.org").save(), {"note": "maybe"})
    [ours] = ogm.User.nodes.all()
    host.memory.connect(ours)
    again = User.nodes.get(email="a@example.org")
    assert (type(again), again.memory.single().decisions[0].alternatives[0].text) == (User, "Oak")
    assert again.candidates.relationship(again.candidates[0]).note == "maybe"

    indexes = server.query("SHOW INDEXES YIELD name")
    db.install_all_labels(stdout=io.StringIO())
    assert server.query("SHOW INDEXES YIELD name") == indexes
    alice.erase()
    assert server.count("(:User)") == 2


def test_graphmem_nodes_cannot_be_changed(alice, server):
    alice.decisions.record("Use pine")
    user, decision = ogm.User.nodes.get(), ogm.Decision.nodes.get()
    decision.text = "Use oak"
    for write in (
        decision.save,
        decision.delete,
        user.decisions.disconnect_all,
        lambda: decision.supersedes.connect(decision),
        lambda: ogm.Decision.nodes.bulk_save([decision]),
        lambda: ogm.Decision.nodes.bulk_create({"text": "Use oak"}),
    ):
        with pytest.raises(InvalidInput, match="read-only"):
            write()
    assert (server.count("(:User)-->(:Decision {text: 'Use pine'})"), server.holding("oak")) == (1, [])
